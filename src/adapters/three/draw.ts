// A draw of three.js's, as the rest of the adapter sees it.

import type { Material } from 'three/webgpu';

export const NAME = 'cullInstancedMesh';

/** A vertex buffer that has `width` words for each instance, or the instances' own indices. */
export type InstanceInput = { readonly buffer: GPUBuffer; readonly width: number } | 'ids';

export interface InstanceMatrices {
  readonly data: GPUBuffer | Float32Array<ArrayBuffer>;
  /** It changes whenever the data do. Without it, they may change at any time. */
  readonly version?: number;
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

/** A draw of all of a mesh's instances, which three.js would have recorded. */
export interface InstanceDraw {
  /** The encoder of the render. It is submitted when the render ends, so after any that we submit now. */
  readonly render: GPUCommandEncoder;
  /** How many renders this one is nested in, as that of a shadow map is in the one that needs it. */
  readonly nesting: number;
  readonly instanceCount: number;
  readonly vertexCount: number;
  readonly firstVertex: number;
  /** The one that is drawn with, which may override the mesh's own. */
  readonly material: Material;
  readonly matrices: InstanceMatrices;
  readonly inputs: readonly InstanceInput[];
  /** Records it as an indirect draw, with these buffers in place of its inputs. */
  record(inputs: readonly GPUBuffer[], drawArguments: GPUBuffer): void;
  /** The pass's depth, if the pass can be interrupted, fills that texture, and gets this draw's depth from its vertices. */
  depthTexture(): GPUTexture | undefined;
  /** Ends the render pass, lets `work` record on `render`, and begins a pass that carries on. */
  interrupt<Result>(work: () => Result): Result;
}
