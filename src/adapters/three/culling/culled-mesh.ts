// One culled mesh: what is rendered in its place, or why nothing can be.

import type { BufferGeometry, Camera, GeometryGroup, InstancedMesh, Material } from 'three/webgpu';
import type { LevelDraw, Subject } from './batch.ts';
import type { Counts } from './counts.ts';
import type { InstanceSet, StandInListener } from '../draw.ts';
import { createStandIn, isRecordingBundle, isShadowPass } from '../internals.ts';
import {
  allowsOcclusion,
  blendsOutputs,
  obstacleInCamera,
  obstacleInDraw,
  obstacleInEye,
  obstacleInGeometry,
  obstacleInMaterial,
  obstacleInMesh,
  obstacleInShader,
  orderOf,
} from './obstacles.ts';
import type { ResolvedOptions } from './options.ts';
import type { RendererCulling, RenderObject, RenderObjectCall, Replacement } from './renderer-culling.ts';
import type { Lifetime } from './shared-memory.ts';
import { boundsOf } from './views.ts';

/** The groups of a level's geometry that are drawn when three.js comes to one of the mesh's own. */
function groupsOf(
  level: BufferGeometry,
  own: BufferGeometry,
  group: GeometryGroup | null,
): (GeometryGroup | null)[] {
  if (!group || level === own) return [group];
  const matches = ({ materialIndex }: GeometryGroup): boolean => materialIndex === group.materialIndex;
  return own.groups.find(matches) === group ? level.groups.filter(matches) : [];
}

/** What the stand-ins would draw in one render. None of it is recorded unless all of it can be. */
interface Collected {
  readonly draws: LevelDraw[];
  obstacle?: string;
}

/** Stands for the canvas among render targets. */
const CANVAS = {};

/** For each set, camera and target, the key under which its history of occlusion is kept. */
const histories = /* @__PURE__ */ new WeakMap<object, object>();

function historyOf(...path: readonly object[]): object {
  return path.reduce<WeakMap<object, object>>((keys, step) => {
    if (!keys.has(step)) keys.set(step, new WeakMap());
    return keys.get(step) as WeakMap<object, object>;
  }, histories);
}

export class CulledMesh implements Replacement {
  private readonly shared: RendererCulling;
  private readonly mesh: InstancedMesh;
  private readonly options: ResolvedOptions;
  private readonly set: InstanceSet;
  /** Whether it is known how far vertices can move. */
  private readonly bounded: boolean;
  private readonly standIns: readonly InstancedMesh[];
  /** It is drawn if an obstacle shows only in a shader or a draw, by when the mesh's own hook has run. */
  private readonly whole: InstancedMesh;
  /** For each camera that last saw the mesh culled, the number drawn at each level. */
  private readonly counts = new WeakMap<Camera, Counts>();
  private readonly warned = new Set<string>();
  private readonly lifetime: Lifetime = { ended: false };
  /** That of the innermost render that is drawing the mesh. */
  private collected: Collected = { draws: [] };

  constructor(shared: RendererCulling, mesh: InstancedMesh, options: ResolvedOptions, set: InstanceSet) {
    this.shared = shared;
    this.mesh = mesh;
    this.options = options;
    this.set = set;
    this.bounded = options.maxDisplacement !== undefined;
    this.standIns = options.geometries.map((geometry, level) =>
      createStandIn(mesh, geometry, this.listenerOf(level)),
    );
    this.whole = createStandIn(mesh);
    const obstacle = this.findObstacle([mesh.material].flat());
    if (obstacle) throw new Error(`${this.options.name}: ${obstacle}`);
  }

  /** Renders the stand-ins in the mesh's place, or the mesh itself if this render cannot be culled soundly. */
  render(call: RenderObjectCall, renderObject: RenderObject, outer: Camera | undefined): void {
    const { mesh } = this;
    const { renderer } = this.shared;
    const [, scene, camera, geometry, material, group, ...rest] = call;
    const known = this.obstacleIn(call, outer);
    if (known) {
      this.giveUp(camera, known);
      return renderObject(...call);
    }
    // The hooks' types name only WebGLRenderer.
    const hookArguments = [renderer, scene, camera, geometry, material, group] as unknown as Parameters<
      InstancedMesh['onBeforeRender']
    >;
    mesh.onBeforeRender(...hookArguments);
    const { draws, obstacle } = this.collect(() => {
      for (const standIn of this.standIns)
        for (const part of groupsOf(standIn.geometry, mesh.geometry, group))
          renderObject(standIn, scene, camera, standIn.geometry, material, part, ...rest);
    });
    if (obstacle) {
      this.giveUp(camera, obstacle);
      renderObject(this.whole, scene, camera, geometry, material, group, ...rest);
    } else {
      this.record(draws, call, outer);
    }
    mesh.onAfterRender(...hookArguments);
  }

  async readCounts(camera: Camera): Promise<number[] | null> {
    const counts = this.counts.get(camera);
    try {
      return counts ? await counts.read(this.shared.memory.context) : null;
    } catch (error) {
      // The memory that it is read through goes with the last culled mesh.
      if (this.lifetime.ended) return null;
      throw error;
    }
  }

  destroy(): void {
    for (const standIn of [...this.standIns, this.whole]) standIn.dispatchEvent({ type: 'dispose' });
    this.lifetime.ended = true;
  }

  private listenerOf(level: number): StandInListener {
    const { mesh, bounded } = this;
    const { limits } = this.shared;
    const note = (obstacle: string | undefined): void => void (this.collected.obstacle ??= obstacle);
    return {
      accepts(shader) {
        const obstacle = obstacleInShader(shader, limits, bounded);
        note(obstacle);
        return !obstacle;
      },
      onDraw: (draw) => {
        note(obstacleInDraw(draw, mesh, limits));
        this.collected.draws.push({ draw, level });
      },
      onFault: note,
    };
  }

  private collect(renderStandIns: () => void): Collected {
    const interrupted = this.collected;
    this.collected = { draws: [] };
    try {
      renderStandIns();
      return this.collected;
    } finally {
      this.collected = interrupted;
    }
  }

  private record(
    draws: readonly LevelDraw[],
    [, scene, camera]: RenderObjectCall,
    outer: Camera | undefined,
  ): void {
    const { shared, mesh, options, set } = this;
    let counts = this.counts.get(camera);
    if (!counts)
      this.counts.set(camera, (counts = shared.countPages.create(camera, options.minSizes.length)));
    const world = mesh.matrixWorld.elements;
    const capacity = mesh.instanceMatrix.count;
    if (Math.min(mesh.count, capacity) <= 0 || !world.every(Number.isFinite)) return counts.clear();
    if (draws.length === 0) return;
    const { render, material } = draws[0].draw;
    const isShadow = isShadowPass(scene);
    // A caster that had another level in the shadow map than on the screen would shade itself wrongly.
    const view = shared.viewIn(render, camera, isShadow ? outer : undefined);
    if (!view) return counts.clear();
    shared.batchOf(render).add(draws, {
      set,
      lifetime: this.lifetime,
      view,
      world,
      bounds: set.spheres ?? boundsOf(this.standIns),
      displacement: options.maxDisplacement ?? 0,
      minSizes: options.minSizes,
      capacity,
      counts,
      order: orderOf(mesh, material),
      occlusion: options.occlusion && !isShadow ? this.occlusionOf(draws, camera) : undefined,
    });
  }

  /** There is none where dropping hidden instances could change the image, or where the pass cannot be split. */
  private occlusionOf(draws: readonly LevelDraw[], camera: Camera): Subject['occlusion'] {
    const { renderer, memory } = this.shared;
    // A line or a point can cover pixels that are outside its bounds.
    if (!this.mesh.isMesh || !draws.every(({ draw }) => allowsOcclusion(draw))) return undefined;
    if (blendsOutputs(renderer) || !draws[0].draw.render.depthTexture()) return undefined;
    const target = renderer.getRenderTarget() ?? CANVAS;
    const pyramid = memory.pyramidOf(target, renderer.reversedDepthBuffer ? 'ReverseZ' : 'WebGPU');
    return pyramid && { pyramid, history: historyOf(this.set, camera, target) };
  }

  private findObstacle(materials: readonly (Material | null)[]): string | undefined {
    const { bounded } = this;
    let obstacle = obstacleInMesh(this.mesh, this.shared.limits, bounded);
    for (const { geometry } of this.standIns) obstacle ??= obstacleInGeometry(this.mesh, geometry, bounded);
    for (const material of materials) if (material) obstacle ??= obstacleInMaterial(material, bounded);
    return obstacle;
  }

  private obstacleIn(
    [, scene, camera, , material]: RenderObjectCall,
    outer: Camera | undefined,
  ): string | undefined {
    let obstacle = this.findObstacle([material, scene.overrideMaterial]);
    obstacle ??= obstacleInCamera(camera);
    if (outer && isShadowPass(scene)) obstacle ??= obstacleInEye(outer);
    if (isRecordingBundle(this.shared.renderer))
      obstacle ??= 'a BundleGroup replays its draws without a cull';
    return obstacle;
  }

  private giveUp(camera: Camera, obstacle: string): void {
    this.counts.delete(camera);
    if (!this.warned.has(obstacle))
      console.warn(`${this.options.name}: every instance is drawn, because ${obstacle}`);
    this.warned.add(obstacle);
  }
}
