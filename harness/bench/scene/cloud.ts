// The scenes and views that the scene suites share.

import { computeViewProjMatrix, type Vec3, vec3Add } from 'twinmath';
import {
  createScene,
  createSceneCuller,
  type Scene,
  type SceneCuller,
  type SceneOutput,
  type SceneView,
} from 'twinmath/compute';
import { Random } from '../../../parity/runner/random.ts';

export const LEVELS = [0.05, 0.01, 0].map((minSize) => ({ indexCount: 3, minSize }));
export const FOV_DEG = 60;

export interface CloudOptions {
  /** It is also the shared capacity. */
  readonly count: number;
  readonly meshes?: number;
  /** How many times over the instances have been replaced, each by one of any mesh. */
  readonly turnover?: number;
  /** The share of the instances that is left after removals. */
  readonly kept?: number;
  readonly center?: Vec3;
}

/** A scene of small instances in a cube 200 across, in no order. */
export class Cloud {
  readonly scene: Scene;
  readonly ids: number[];
  readonly center: Vec3;
  readonly #meshes: number;
  readonly #random = new Random(1);

  constructor({ count, meshes = 1, turnover = 0, kept = 1, center = [0, 0, 0] }: CloudOptions) {
    const mesh = { bounds: [0, 0, 0, 1], levels: LEVELS } as const;
    this.scene = createScene(Array(meshes).fill(mesh), { capacity: count });
    this.center = center;
    this.#meshes = meshes;
    this.ids = Array.from({ length: count }, (_, i) => this.#add(Math.floor((i * meshes) / count)));
    this.replace(turnover * count);
    const stays = this.ids.map(() => this.#random.between(0, 1) < kept);
    this.scene.removeMany(this.ids.filter((_, i) => !stays[i]));
    this.ids = this.ids.filter((_, i) => stays[i]).sort((a, b) => a - b);
  }

  /** Replaces that many instances, each by one of any mesh. */
  replace(count: number): void {
    for (let i = 0; i < count; i++) {
      const at = this.#random.integer(0, this.ids.length - 1);
      this.scene.remove(this.ids[at]);
      this.ids[at] = this.#add(this.#random.integer(0, this.#meshes - 1));
    }
  }

  /** From the middle, it sees about a tenth. From 400 back, it sees all. */
  viewFrom(back: number): SceneView & { readonly origin: Vec3 } {
    const origin = vec3Add(this.center, [0, 0, back]);
    const target = vec3Add(this.center, [1, 0.2, -2]);
    const camera = { position: origin, target, fovYDeg: FOV_DEG, aspect: 16 / 9, near: 0.1, far: 1000 };
    return { viewProj: computeViewProjMatrix(camera, origin), origin };
  }

  #add(mesh: number): number {
    const near = (x: number): number => x + this.#random.between(-100, 100);
    const [x, y, z] = this.center;
    return this.scene.add(mesh, {
      position: [near(x), near(y), near(z)],
      scale: this.#random.between(0.1, 0.6),
    });
  }
}

export function cullerOf(device: GPUDevice, scene: Scene): [SceneCuller, SceneOutput] {
  const culler = createSceneCuller(device, scene);
  const { lists, draws } = culler.outputDescriptors();
  return [culler, { lists: device.createBuffer(lists), draws: device.createBuffer(draws) }];
}
