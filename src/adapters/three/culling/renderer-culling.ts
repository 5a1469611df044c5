// What the culled meshes of one renderer share: its hooks, its memory, and a batch for each render that is open.

import type { Camera, Material, Object3D, WebGPURenderer } from 'three/webgpu';
import { Context } from '../../../compute/context.ts';
import type { ResolvedView } from '../../../structures/scene/view.ts';
import { Batch } from './batch.ts';
import { CountPages } from './counts.ts';
import { NAME, type OpenRender, type RenderListener } from '../draw.ts';
import { deviceOf, supportStandIns } from '../internals.ts';
import { type DeviceLimits, orderOf } from './obstacles.ts';
import { SharedMemory } from './shared-memory.ts';
import { Uploads } from './uploads.ts';
import { viewOf } from './views.ts';

export type RenderObjectCall = Parameters<WebGPURenderer['renderObject']>;
export type RenderObject = (...call: RenderObjectCall) => void;

/** What is rendered in a mesh's place. `outer` is the camera of the render that this one is nested in. */
export interface Replacement {
  render(call: RenderObjectCall, renderObject: RenderObject, outer: Camera | undefined): void;
}

interface Culled {
  readonly batch: Batch;
  readonly views: Map<Camera, ResolvedView | undefined>;
}

export class RendererCulling implements RenderListener {
  readonly renderer: WebGPURenderer;
  /** Copied once, since each read of the device's own is a call into the implementation. */
  readonly limits: DeviceLimits;
  readonly countPages: CountPages;
  /** Those of the renders that are drawing an object, the innermost last. */
  private readonly cameras: Camera[] = [];
  private readonly meshes = new WeakMap<Object3D, Replacement>();
  private meshCount = 0;
  private held: SharedMemory | undefined;
  private readonly renders = new WeakMap<OpenRender, Culled>();
  /** While there are any, memory must stay where it is. Each has the depth of its nesting. */
  private readonly unsubmitted = new Map<OpenRender, number>();
  private readonly spareUploads: Uploads[] = [];
  private batchCount = 0;

  constructor(renderer: WebGPURenderer) {
    const device = deviceOf(renderer);
    const { maxStorageBufferBindingSize, maxVertexAttributes, maxVertexBuffers } = device.limits;
    this.renderer = renderer;
    this.limits = { maxStorageBufferBindingSize, maxVertexAttributes, maxVertexBuffers };
    this.countPages = new CountPages(device);
    supportStandIns(renderer, this);
    this.replaceRenderObject();
  }

  get memory(): SharedMemory {
    return (this.held ??= new SharedMemory(new Context(NAME, deviceOf(this.renderer))));
  }

  get isRendering(): boolean {
    return this.cameras.length > 0;
  }

  has(mesh: Object3D): boolean {
    return this.meshes.has(mesh);
  }

  add(mesh: Object3D, replacement: Replacement): void {
    this.meshes.set(mesh, replacement);
    this.meshCount++;
  }

  delete(mesh: Object3D): void {
    this.meshes.delete(mesh);
    this.meshCount--;
    this.tidy();
  }

  /** A camera's view, which all the meshes of a render share. Its levels are those of `levelsFrom`, if that is given. */
  viewIn(render: OpenRender, camera: Camera, levelsFrom: Camera | undefined): ResolvedView | undefined {
    const { views } = this.culled(render);
    if (!views.has(camera)) views.set(camera, viewOf(camera, levelsFrom));
    return views.get(camera);
  }

  batchOf(render: OpenRender): Batch {
    return this.culled(render).batch;
  }

  beforeDraw(render: OpenRender, object: Object3D, material: Material): void {
    const batch = this.renders.get(render)?.batch;
    if (batch?.isWaiting) batch.reach(orderOf(object, material));
  }

  beforeCopy(render: OpenRender): void {
    this.renders.get(render)?.batch.drawLate();
  }

  beforeSubmit(render: OpenRender): void {
    const batch = this.renders.get(render)?.batch;
    if (!batch) return;
    batch.submit();
    this.spareUploads.push(batch.uploads);
    this.memory.countRender();
  }

  afterSubmit(render: OpenRender): void {
    if (this.unsubmitted.delete(render)) this.tidy();
  }

  private culled(render: OpenRender): Culled {
    let culled = this.renders.get(render);
    if (!culled) {
      const { memory } = this;
      const uploads = this.spareUploads.pop() ?? new Uploads(memory.uploads);
      culled = { batch: new Batch(memory, render, uploads, this.batchCount++), views: new Map() };
      this.renders.set(render, culled);
      this.unsubmitted.set(render, this.cameras.length);
    }
    return culled;
  }

  private tidy(): void {
    if (this.unsubmitted.size > 0) return;
    if (this.meshCount > 0) return this.held?.tidy();
    this.held?.destroy();
    this.held = undefined;
    this.spareUploads.length = 0;
  }

  /** Every pass, a shadow map's included, draws through it. */
  private replaceRenderObject(): void {
    const { renderer, meshes, cameras, unsubmitted } = this;
    const renderObject = renderer.renderObject.bind(renderer);
    renderer.renderObject = (...call) => {
      const outer = cameras.at(-1);
      cameras.push(call[2]);
      try {
        const replacement = meshes.get(call[0]);
        if (replacement) replacement.render(call, renderObject, outer);
        else renderObject(...call);
      } catch (error) {
        // The renders that it passes through will never be submitted.
        for (const [render, depth] of unsubmitted) if (depth >= cameras.length) unsubmitted.delete(render);
        throw error;
      } finally {
        cameras.pop();
      }
    };
  }
}
