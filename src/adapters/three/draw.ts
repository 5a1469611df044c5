// A render and a draw of three.js's, as the rest of the adapter sees them.

import type { Material, Object3D } from 'three/webgpu';

export const NAME = 'cullInstancedMesh';

/** A buffer of data for each instance. The culling reads a copy of it, so it needs `COPY_SRC`. */
export interface InstanceSource {
  readonly buffer: GPUBuffer;
  readonly words: number;
  /** It changes whenever the data do. It is NaN if they may change at any time. */
  version: number;
}

/**
 * The instances of one mesh, or of several that have the same matrices, count, `matrixWorld` and sizes of levels. Those
 * then share their lists.
 */
export interface InstanceSet {
  /** A sphere for each instance, in the space that its matrix maps from. It replaces that of the geometry. */
  readonly spheres?: InstanceSource;
}

/** A vertex buffer that has `width` words for each instance. With no source, it is the instances' own indices. */
export interface InstanceInput {
  readonly source: InstanceSource | undefined;
  readonly width: number;
}

/** Where something is in a buffer, in words. */
export interface BufferPlace {
  readonly page: { readonly buffer: GPUBuffer };
  readonly start: number;
}

/** What a stand-in's shader asks of its pipeline, known before three.js makes one. */
export interface InstanceShader {
  readonly vertexBufferCount: number;
  readonly attributeCount: number;
  /** Whether anything but the instance's matrix changes a vertex's position. */
  readonly movesVertices: boolean;
}

/** What is told of a stand-in's progress through the renderer. */
export interface StandInListener {
  /** If this is false, three.js makes no pipeline for the shader. */
  accepts(shader: InstanceShader): boolean;
  /** It takes the place of three.js's own draw. */
  onDraw(draw: InstanceDraw): void;
  /** It is called in place of the others if three.js lacks something that they need. */
  onFault(fault: string): void;
}

/** What is told of the rest of a render, once a stand-in has been drawn in it. */
export interface RenderListener {
  /** three.js is about to record a draw of its own. */
  beforeDraw(render: OpenRender, object: Object3D, material: Material): void;
  /** three.js is about to copy what the render has drawn so far. */
  beforeCopy(render: OpenRender): void;
  /** three.js is about to end the pass and submit the render. */
  beforeSubmit(render: OpenRender): void;
  afterSubmit(render: OpenRender): void;
}

/** A render that three.js is recording. */
export interface OpenRender {
  readonly encoder: GPUCommandEncoder;
  /** The pass's depth, if the pass can be interrupted and fills that texture. */
  depthTexture(): GPUTexture | undefined;
  /** Ends the render pass, lets `work` record on the encoder, and begins a pass that carries on. */
  interrupt(work: () => void): void;
}

/** A draw of all of a mesh's instances, which three.js would have recorded. */
export interface InstanceDraw {
  readonly render: OpenRender;
  readonly instanceCount: number;
  readonly vertexCount: number;
  readonly firstVertex: number;
  /** The one that is drawn with, which may override the mesh's own. */
  readonly material: Material;
  /** Whether its fragments write their own depth, or leave a mark outside the render's targets. */
  readonly hasFragmentEffect: boolean;
  readonly matrices: InstanceSource | Float32Array;
  readonly inputs: readonly InstanceInput[];
  /** Records it as an indirect draw, with these in place of its inputs. */
  record(inputs: readonly BufferPlace[], drawArguments: BufferPlace): void;
}
