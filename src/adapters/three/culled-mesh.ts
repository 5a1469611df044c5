// One culled mesh: what is rendered in its place, or why nothing can be.

import type {
  BufferGeometry,
  Camera,
  GeometryGroup,
  InstancedMesh,
  Material,
  WebGPURenderer,
} from 'three/webgpu';
import { NAME, type StandInListener } from './draw.ts';
import { createStandIn, deviceOf, isRecordingBundle, isShadowPass } from './internals.ts';
import { InstanceLists, type LevelDraw, type RenderState } from './lists.ts';
import {
  blendsOutputs,
  obstacleInDraw,
  obstacleInGeometry,
  obstacleInMaterial,
  obstacleInMesh,
  obstacleInShader,
} from './obstacles.ts';
import type { ResolvedOptions } from './options.ts';
import { boundsOf, viewOf } from './views.ts';

export type RenderObjectCall = Parameters<WebGPURenderer['renderObject']>;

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

export class CulledMesh {
  private readonly renderer: WebGPURenderer;
  private readonly device: GPUDevice;
  private readonly mesh: InstancedMesh;
  private readonly options: ResolvedOptions;
  private readonly standIns: readonly InstancedMesh[];
  /** It is drawn if an obstacle shows only in a shader or a draw, by when the mesh's own hook has run. */
  private readonly whole: InstancedMesh;
  /** For each camera that last saw the mesh culled, the number drawn at each level. */
  private readonly counts = new WeakMap<Camera, GPUBuffer>();
  private readonly warned = new Set<string>();
  private lists: InstanceLists;
  /** That of the innermost render that is drawing the mesh. */
  private collected: Collected = { draws: [] };

  constructor(renderer: WebGPURenderer, mesh: InstancedMesh, options: ResolvedOptions) {
    this.renderer = renderer;
    this.device = deviceOf(renderer);
    this.mesh = mesh;
    this.options = options;
    this.standIns = options.geometries.map((geometry, level) =>
      createStandIn(mesh, geometry, this.listenerOf(level)),
    );
    this.whole = createStandIn(mesh);
    const obstacle = this.findObstacle([mesh.material].flat());
    if (obstacle) throw new Error(`${NAME}: ${obstacle}`);
    this.lists = this.createLists();
  }

  /**
   * Renders the stand-ins in the mesh's place, or the mesh itself if this render cannot be culled soundly.
   * `outer` is the camera of the render that this one is nested in.
   */
  render(
    call: RenderObjectCall,
    renderObject: (...call: RenderObjectCall) => void,
    outer: Camera | undefined,
  ): void {
    const { mesh, renderer } = this;
    const [, scene, camera, geometry, material, group, ...rest] = call;
    const known = this.obstacleIn(call);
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
      this.record(draws, this.stateOf(call, outer));
    }
    mesh.onAfterRender(...hookArguments);
  }

  async readCounts(camera: Camera): Promise<number[] | null> {
    const counts = this.counts.get(camera);
    return counts ? this.lists.readCounts(counts) : null;
  }

  destroy(): void {
    for (const standIn of [...this.standIns, this.whole]) standIn.dispatchEvent({ type: 'dispose' });
    this.lists.destroy();
  }

  private listenerOf(level: number): StandInListener {
    const { device, mesh, options } = this;
    const note = (obstacle: string | undefined): void => void (this.collected.obstacle ??= obstacle);
    return {
      accepts(shader) {
        const obstacle = obstacleInShader(shader, device.limits, options.maxDisplacement !== undefined);
        note(obstacle);
        return !obstacle;
      },
      onDraw: (draw) => {
        note(obstacleInDraw(draw, mesh, device.limits));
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

  private record(draws: readonly LevelDraw[], state: RenderState | undefined): void {
    if (!state) return;
    if (this.mesh.instanceMatrix.count > this.lists.capacity) {
      const grown = this.createLists();
      this.lists.destroy();
      this.lists = grown;
    }
    this.lists.record(draws, state);
  }

  private createLists(): InstanceLists {
    return new InstanceLists(this.device, Math.max(1, this.mesh.instanceMatrix.count), this.options.minSizes);
  }

  private findObstacle(materials: readonly (Material | null)[]): string | undefined {
    const bounded = this.options.maxDisplacement !== undefined;
    let obstacle = obstacleInMesh(this.mesh, this.device.limits, bounded);
    for (const { geometry } of this.standIns) obstacle ??= obstacleInGeometry(this.mesh, geometry, bounded);
    for (const material of materials) if (material) obstacle ??= obstacleInMaterial(material, bounded);
    return obstacle;
  }

  private obstacleIn([, scene, camera, , material]: RenderObjectCall): string | undefined {
    let obstacle = this.findObstacle([material, scene.overrideMaterial]);
    if ('isArrayCamera' in camera) obstacle ??= 'an ArrayCamera draws all of its views from one list';
    if (isRecordingBundle(this.renderer)) obstacle ??= 'a BundleGroup replays its draws without a cull';
    return obstacle;
  }

  private giveUp(camera: Camera, obstacle: string): void {
    this.counts.delete(camera);
    if (!this.warned.has(obstacle)) console.warn(`${NAME}: every instance is drawn, because ${obstacle}`);
    this.warned.add(obstacle);
  }

  /** There is none if the camera's matrix or the mesh's is not finite, and then nothing can be seen. */
  private stateOf([, scene, camera]: RenderObjectCall, outer: Camera | undefined): RenderState | undefined {
    const world = this.mesh.matrixWorld.elements;
    const view = viewOf(camera);
    if (!view || !world.every(Number.isFinite)) return undefined;
    let counts = this.counts.get(camera);
    if (!counts) this.counts.set(camera, (counts = this.lists.createCounts()));
    // A caster that had another level in the shadow map than on the screen would shade itself wrongly.
    const levelsFrom = outer && isShadowPass(scene) ? viewOf(outer) : undefined;
    const depth = this.renderer.reversedDepthBuffer ? 'ReverseZ' : 'WebGPU';
    const target = this.renderer.getRenderTarget();
    // A line or a point can cover pixels that are outside its bounds.
    const occludes =
      this.options.occlusion && this.mesh.isMesh && !isShadowPass(scene) && !blendsOutputs(this.renderer);
    const bounds = boundsOf(this.standIns.map(({ geometry }) => geometry));
    return {
      view: { ...view, levelsFrom },
      world,
      bounds,
      displacement: this.options.maxDisplacement ?? 0,
      counts,
      occlusion: occludes ? { camera, target, depth } : undefined,
    };
  }
}
