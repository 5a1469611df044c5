// What the tests of createCrowd share. Most draw a crowd and its clones in turn, and compare the pixels.

import { clone } from 'three/addons/utils/SkeletonUtils.js';
import type * as Three from 'three/webgpu';
import type { createCrowd, Crowd, CrowdOptions, CrowdPlayOptions } from 'twinmath/three';
import { afterAll, beforeEach, expect } from 'vitest';
import { Clones, countUnlike } from './three-clones.ts';
import { createStage, look } from './three-field.ts';
import { createFigure, type Figure } from './three-figure.ts';
import { describeOnEachThree, type Stage } from './three-stage.ts';

const load = async (query: string): Promise<typeof createCrowd> =>
  (await import(/* @vite-ignore */ `../../../src/adapters/three/crowd/index.ts${query}`)).createCrowd;
const factories = { newest: await load(''), oldest: await load('?oldest') };

/** A crowd and its clones, in rows of five on the stage's floor. What is done to one is done to the other. */
export class Doubles {
  readonly crowd: Crowd;
  readonly clones: Clones;
  readonly group: Three.Group;
  private readonly stage: Stage;

  constructor(stage: Stage, crowd: Crowd, { model, clips }: Figure) {
    this.stage = stage;
    this.crowd = crowd;
    this.clones = new Clones(stage.three, model, clips, crowd.count);
    // three.js would cull a clone by the sphere of its first pose.
    this.clones.group.traverse((node) => (node.frustumCulled = false));
    this.group = new stage.three.Group().add(crowd, this.clones.group);
    stage.scene.add(this.group);
    for (let i = 0; i < crowd.count; i++) this.place(i, [2 * (i % 5) - 4, 0, 2 - 2 * Math.floor(i / 5)]);
  }

  place(index: number, [x, y, z]: number[], scale = [1, 1, 1]): void {
    const { Matrix4, Vector3 } = this.stage.three;
    const matrix = new Matrix4()
      .makeRotationY(index)
      .scale(new Vector3(...scale))
      .setPosition(x, y, z);
    for (const either of [this.crowd, this.clones]) either.setMatrixAt(index, matrix);
  }

  play(index: number, clip: number, options?: CrowdPlayOptions): void {
    for (const either of [this.crowd, this.clones]) either.play(index, clip, options);
  }

  update(seconds: number): void {
    for (const either of [this.crowd, this.clones]) either.update(seconds);
  }

  shoot(shown: Three.Object3D | null = this.crowd): Promise<Uint32Array> {
    for (const child of this.group.children) child.visible = child === shown;
    return this.stage.shoot();
  }

  /** The two round differently, so a few pixels on the edges of triangles, shadows and cut-outs may differ. */
  async expectSame(steps?: number): Promise<void> {
    const [empty, expected, actual] = [
      await this.shoot(null),
      await this.shoot(this.clones.group),
      await this.shoot(),
    ];
    const covered = countUnlike(empty, expected);
    expect(covered, 'pixels of characters').toBeGreaterThan(40);
    expect(countUnlike(expected, actual, steps), `pixels that differ, of ${covered}`).toBeLessThanOrEqual(
      1 + covered / 500,
    );
  }
}

export interface CrowdStage {
  readonly stage: Stage;
  /** Its one material shows the normals, and is quick to compile. A test must not change it. */
  readonly figure: Figure;
  /** The crowds that it makes are disposed of after the file's tests. */
  readonly createCrowd: typeof createCrowd;
  /** Gives the test a scene of its own with shadows, since three.js 0.185 fails if a sun's are turned off and on. */
  readonly castShadows: () => Three.Camera;
  /** Each mesh costs a software adapter a second to compile, so by default only the figure's body shows. */
  readonly doubles: (options: CrowdOptions, figure?: Figure) => Doubles;
}

export function describeCrowds(declareTests: (crowdStage: CrowdStage) => void): void {
  describeOnEachThree((stage) => {
    const { three } = stage;
    const figure = createFigure(three);
    const normals = new three.MeshNormalMaterial();
    figure.model.traverse((node) => 'material' in node && (node.material = normals));
    const body = { ...figure, model: clone(figure.model) };
    for (const name of ['hat', 'cape']) body.model.getObjectByName(name)!.visible = false;
    const target = new three.RenderTarget(128, 128);
    const made: Crowd[] = [];
    const create: typeof createCrowd = (...given) => made[made.push(factories[stage.version](...given)) - 1];
    beforeEach(() => {
      stage.target = target;
      stage.camera = look(new three.PerspectiveCamera(50, 1, 0.5, 60), [0, 6, 10], [0, 0, -1]);
    });
    // While one is alive, three.js keeps its pipelines for the next test's.
    afterAll(() => made.splice(0).forEach((crowd) => crowd.dispose()));
    declareTests({
      stage,
      figure,
      createCrowd: create,
      castShadows() {
        const { scene, sun } = createStage(three, 20, 128);
        stage.scene = scene;
        return sun.shadow.camera;
      },
      doubles: (options, given = body) =>
        new Doubles(stage, create(stage.renderer, given.model, given.clips, options), given),
    });
  });
}
