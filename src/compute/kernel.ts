// A kernel is a WGSL function in shaders/operations, whose comment declares what it reads, writes and is told.
// `npm run generate` turns those comments into the objects of kernels.generated.ts.

import type { Schema } from '../layout/types.ts';
import type { Snippet } from '../wgsl/snippet.ts';

export type Access = 'read' | 'write' | 'atomic';

export interface StreamDeclaration {
  readonly access: Access;
  /** What the kernel sees each element as. The default is the type of the stream that it is given. */
  readonly type?: Schema;
  /** What there is one element for. Such a stream is split with the work; any other is bound whole. */
  readonly per?: 'element' | 'invocation' | 'workgroup';
}

export interface ParamDeclaration {
  /** In WGSL. */
  readonly type: string;
  /** Its first word in `_params`. */
  readonly word: number;
  /** The type of its words. */
  readonly scalar: 'f32' | 'u32' | 'i32';
}

export interface Kernel<
  Streams extends string = string,
  Params extends string = string,
  Textures extends string = string,
> {
  /** A function of the workgroup's index and the invocation's index in it. */
  readonly entry: Snippet;
  /** Whether the workgroup's index is a vec2u, for a dispatch in two dimensions. */
  readonly grid?: boolean;
  /** More declarations that the entry needs. */
  readonly uses?: readonly Snippet[];
  /** The functions named `…InSubgroups` that take the place of its own where subgroups are used. */
  readonly subgroups?: readonly Snippet[];
  /** The binding of the first is always `_binding0`, so a kernel may index a buffer of its own directly. */
  readonly streams: Readonly<Record<Streams, StreamDeclaration>>;
  /** The kernel's own members of `_params`. */
  readonly params?: Readonly<Record<Params, ParamDeclaration>>;
  /** The word after them. */
  readonly paramWords?: number;
  readonly textures?: Readonly<
    Record<
      Textures,
      readonly [type: string, layout: Pick<GPUBindGroupLayoutEntry, 'texture' | 'storageTexture'>]
    >
  >;
}

/** The kernel with a function that its code leaves to the operation, such as the test of one item. */
export function specialize<K extends Kernel>(kernel: K, code: string, dependencies: readonly Snippet[]): K {
  return {
    ...kernel,
    uses: [...(kernel.uses ?? []), { name: `${kernel.entry.name}Own`, code, dependencies }],
  };
}
