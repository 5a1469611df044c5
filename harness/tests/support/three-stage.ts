// What the tests of cullInstancedMesh share. Each draws a mesh and its culled twin in turn, in one scene, and holds them
// to the same pixels, on the newest three.js and on the oldest that we support.

import type * as Tsl from 'three/tsl';
import type * as Three from 'three/webgpu';
import type { cullInstancedMesh, InstancedCulling, InstancedCullingOptions } from 'twinmath/three';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, vi } from 'vitest';
import { device } from './gpu.ts';
import { countDifferent, createStage, look, readPixels, scatter, type ThreeModule } from './three-field.ts';
import { createRenderer, nextFrame, stubPage } from './three-renderer.ts';

/** More than fit three.js's uniform buffer, so that their matrices are vertex attributes. */
export const MANY = 1080;

/** What was warned of, or went wrong on the device. A test fails unless it takes out those that it expects. */
export const complaints: string[] = [];

/** One version of three.js, with a lit floor. A test may replace the scene, the camera or the target for itself. */
export class Stage {
  readonly version: 'newest' | 'oldest';
  readonly three: ThreeModule;
  readonly tsl: typeof Tsl;
  readonly cullInstancedMesh: typeof cullInstancedMesh;
  readonly lambert: Three.MeshLambertMaterial;
  readonly box: Three.BoxGeometry;
  readonly sun: Three.DirectionalLight;
  /** 0.185 uploads edited matrices a frame late, with culling or without. */
  readonly framesToSettle: number;
  renderer!: Three.WebGPURenderer;
  scene!: Three.Scene;
  camera!: Three.PerspectiveCamera;
  target!: Three.RenderTarget;
  private readonly usual: Pick<Stage, 'scene' | 'target'>;

  constructor(
    version: Stage['version'],
    three: ThreeModule,
    tsl: typeof Tsl,
    cull: typeof cullInstancedMesh,
  ) {
    this.version = version;
    this.three = three;
    this.tsl = tsl;
    this.cullInstancedMesh = cull;
    this.lambert = new three.MeshLambertMaterial();
    this.box = new three.BoxGeometry();
    const { scene, sun } = createStage(three, 20, 128);
    this.sun = sun;
    this.framesToSettle = version === 'oldest' ? 2 : 1;
    this.usual = { scene, target: new three.RenderTarget(64, 64) };
  }

  /** Sets the stage for a test, and gives the function that takes out what the test has added. */
  async reset(): Promise<() => void> {
    this.renderer ??= await createRenderer(this.three, { device });
    Object.assign(this, this.usual);
    // Shadows are slow to compile and to draw, so only the tests that are about them turn them on.
    this.sun.castShadow = false;
    this.camera = look(new this.three.PerspectiveCamera(50, 1, 0.5, 40), [0, 7, 12], [0, 0, 0]);
    const kept = [...this.scene.children];
    return () => {
      for (const object of this.scene.children.filter((child) => !kept.includes(child))) {
        object.traverse((part) => part instanceof this.three.InstancedMesh && part.dispose());
        this.scene.remove(object);
      }
    };
  }

  readonly skyLit = (): Three.Scene =>
    new this.three.Scene().add(new this.three.HemisphereLight(0xffffff, 0, 3));

  readonly field = (
    geometry: Three.BufferGeometry = this.box,
    material: Three.Material | Three.Material[] = this.lambert,
    count = MANY,
  ): Three.InstancedMesh => scatter(this.three, new this.three.InstancedMesh(geometry, material, count));

  readonly twins = (make = this.field, options: InstancedCullingOptions = {}, by = this.renderer): Twins =>
    new Twins(this, make, options, by);

  readonly shoot = (
    eye: Three.Camera = this.camera,
    by = this.renderer,
    frames = 1,
  ): Promise<Uint32Array> => {
    for (let frame = 0; frame < frames; frame++) {
      nextFrame();
      by.setRenderTarget(this.target);
      by.render(this.scene, eye);
    }
    return readPixels(by, this.target);
  };

  /** How many instances have spheres that three.js's own frustum keeps. */
  readonly inFrustum = (mesh: Three.InstancedMesh, eye: Three.Camera = this.camera): number => {
    const matrix = new this.three.Matrix4().multiplyMatrices(eye.projectionMatrix, eye.matrixWorldInverse);
    const frustum = new this.three.Frustum().setFromProjectionMatrix(
      matrix,
      eye.coordinateSystem,
      eye.reversedDepth,
    );
    return Array.from({ length: mesh.count }, (_, i) =>
      mesh.geometry.boundingSphere!.clone().applyMatrix4(mesh.getMatrixAt(i, matrix)),
    ).filter((sphere) => frustum.intersectsSphere(sphere)).length;
  };
}

/** Two meshes that are alike, in the stage's scene. The second is culled. */
class Twins {
  readonly plain: Three.InstancedMesh;
  readonly mesh: Three.InstancedMesh;
  readonly group: Three.Group;
  readonly culling: InstancedCulling;
  private readonly stage: Stage;
  private readonly renderer: Three.WebGPURenderer;
  private frames = 1;

  constructor(
    stage: Stage,
    make: () => Three.InstancedMesh,
    options: InstancedCullingOptions,
    renderer: Three.WebGPURenderer,
  ) {
    this.stage = stage;
    this.renderer = renderer;
    this.plain = make();
    this.mesh = make();
    this.group = new stage.three.Group().add(this.plain, this.mesh);
    stage.scene.add(this.group);
    this.culling = stage.cullInstancedMesh(renderer, this.mesh, options);
  }

  show(shown: Three.InstancedMesh | null): void {
    for (const twin of [this.plain, this.mesh]) twin.visible = twin === shown;
  }

  edit(change: (twin: Three.InstancedMesh) => void): void {
    this.frames = this.stage.framesToSettle;
    for (const twin of [this.plain, this.mesh]) {
      change(twin);
      twin.boundingSphere = null;
    }
  }

  /** Gives the number of instances that the camera drew, or null if it drew them all. */
  async expectSame(eye: Three.Camera = this.stage.camera): Promise<number | null> {
    const images = [];
    for (const shown of [null, this.plain, this.mesh]) {
      this.show(shown);
      images.push(await this.stage.shoot(eye, this.renderer, shown ? this.frames : 1));
    }
    this.frames = 1;
    expect(countDifferent(images[0], images[1]), 'pixels of instances').toBeGreaterThan(15);
    expect(countDifferent(images[1], images[2]), 'pixels that differ').toBe(0);
    return (await this.culling.readCounts(eye))?.reduce((sum, count) => sum + count) ?? null;
  }

  async expectCulled(eye: Three.Camera = this.stage.camera): Promise<void> {
    const drawn = await this.expectSame(eye);
    expect(drawn).toBeGreaterThan(0);
    expect(drawn).toBeLessThan(this.mesh.count / 2);
  }
}

async function loadStage(version: Stage['version'], name: string, query: string): Promise<Stage> {
  const three = (await import(`${name}/webgpu`)) as ThreeModule;
  const tsl = (await import(`${name}/tsl`)) as typeof Tsl;
  const adapter = (await import(
    /* @vite-ignore */ `../../../src/adapters/three/culling/cull.ts${query}`
  )) as Pick<Stage, 'cullInstancedMesh'>;
  return new Stage(version, three, tsl, adapter.cullInstancedMesh);
}

/** The test files of one process share these, and with them the pipelines that their renderers have compiled. */
const stages = [await loadStage('newest', 'three', ''), await loadStage('oldest', 'three-oldest', '?oldest')];

/** Declares the tests once for each version. */
export function describeOnEachThree(declareTests: (stage: Stage) => void): void {
  const onError = (event: GPUUncapturedErrorEvent): void => void complaints.push(event.error.message);
  beforeAll(() => {
    stubPage();
    device.addEventListener('uncapturederror', onError);
    for (const level of ['warn', 'error'] as const)
      vi.spyOn(console, level).mockImplementation((...args) => void complaints.push(args.join(' ')));
  });
  afterEach(() => expect(complaints.splice(0)).toEqual([]));
  afterAll(() => {
    device.removeEventListener('uncapturederror', onError);
    vi.unstubAllGlobals();
    vi.restoreAllMocks();
  });
  for (const stage of stages)
    describe(`on the ${stage.version} three.js`, () => {
      beforeEach(() => stage.reset());
      declareTests(stage);
    });
}
