// One culled mesh: what is rendered in its place, or why nothing can be.

import type {
  BufferGeometry,
  Camera,
  GeometryGroup,
  InstancedMesh,
  Material,
  WebGPURenderer,
} from 'three/webgpu';
import { type InstanceDraw, NAME } from './draw.ts';
import { createStandIn, isRecordingBundle, isShadowPass } from './internals.ts';
import { InstanceLists, type RenderState } from './lists.ts';
import { obstacleInGeometry, obstacleInMaterial } from './obstacles.ts';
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

export class CulledMesh {
  private readonly renderer: WebGPURenderer;
  private readonly device: GPUDevice;
  private readonly mesh: InstancedMesh;
  private readonly options: ResolvedOptions;
  private readonly standIns: readonly InstancedMesh[];
  /** For each camera that last saw the mesh culled, the number drawn at each level. */
  private readonly counts = new WeakMap<Camera, GPUBuffer>();
  private readonly warned = new Set<string>();
  private lists: InstanceLists;
  /** The state of the innermost render that is drawing the mesh. */
  private state: RenderState | undefined;

  constructor(renderer: WebGPURenderer, device: GPUDevice, mesh: InstancedMesh, options: ResolvedOptions) {
    this.renderer = renderer;
    this.device = device;
    this.mesh = mesh;
    this.options = options;
    this.standIns = options.geometries.map((geometry, level) =>
      createStandIn(mesh, geometry, (draw) => this.draw(draw, level)),
    );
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
    const { mesh, renderer, state: interrupted } = this;
    const [, scene, camera, geometry, material, group, ...rest] = call;
    if (this.isObstructed(call)) {
      this.counts.delete(camera);
      return renderObject(...call);
    }
    // The hooks' types name only WebGLRenderer.
    const hookArguments = [renderer, scene, camera, geometry, material, group] as unknown as Parameters<
      InstancedMesh['onBeforeRender']
    >;
    mesh.onBeforeRender(...hookArguments);
    this.state = this.stateOf(call, outer);
    try {
      for (const standIn of this.state ? this.standIns : [])
        for (const part of groupsOf(standIn.geometry, mesh.geometry, group))
          renderObject(standIn, scene, camera, standIn.geometry, material, part, ...rest);
      if (this.state) this.lists.finish(this.state);
    } finally {
      this.state = interrupted;
    }
    mesh.onAfterRender(...hookArguments);
  }

  async readCounts(camera: Camera): Promise<number[] | null> {
    const counts = this.counts.get(camera);
    return counts ? this.lists.readCounts(counts) : null;
  }

  destroy(): void {
    for (const standIn of this.standIns) standIn.dispatchEvent({ type: 'dispose' });
    this.lists.destroy();
  }

  private draw(draw: InstanceDraw, level: number): void {
    if (this.mesh.instanceMatrix.count > this.lists.capacity) {
      const grown = this.createLists();
      this.lists.destroy();
      this.lists = grown;
    }
    this.lists.draw(draw, level, this.state!);
  }

  private createLists(): InstanceLists {
    return new InstanceLists(this.device, Math.max(1, this.mesh.instanceMatrix.count), this.options.minSizes);
  }

  private findObstacle(materials: readonly (Material | null)[]): string | undefined {
    const bounded = this.options.maxDisplacement !== undefined;
    let obstacle = Reflect.get(this.mesh, 'occlusionTest')
      ? 'the mesh has an occlusionTest, which three.js answers only for a mesh that it draws itself'
      : undefined;
    for (const { geometry } of this.standIns) obstacle ??= obstacleInGeometry(this.mesh, geometry, bounded);
    for (const material of materials) if (material) obstacle ??= obstacleInMaterial(material, bounded);
    return obstacle;
  }

  private isObstructed([, scene, camera, , material]: RenderObjectCall): boolean {
    let obstacle = this.findObstacle([material, scene.overrideMaterial]);
    if ('isArrayCamera' in camera) obstacle ??= 'an ArrayCamera draws all of its views from one list';
    if (isRecordingBundle(this.renderer)) obstacle ??= 'a BundleGroup replays its draws without a cull';
    if (!obstacle) return false;
    if (!this.warned.has(obstacle)) console.warn(`${NAME}: every instance is drawn, because ${obstacle}`);
    this.warned.add(obstacle);
    return true;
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
    const bounds = boundsOf(this.standIns.map(({ geometry }) => geometry));
    return {
      view: { ...view, levelsFrom },
      world,
      bounds,
      displacement: this.options.maxDisplacement ?? 0,
      counts,
      occlusion: this.options.occlusion && !isShadowPass(scene) ? { camera, depth } : undefined,
      unfinished: [],
    };
  }
}
