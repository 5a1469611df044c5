// A launch is a kernel over some number of elements. It is how an operation describes its work on the GPU.

import { inputOf, isSelected, type Part } from '../arrays/forms.ts';
import { rangeOf } from '../arrays/strides.ts';
import { ALIGNMENT_WORDS } from './bindings.ts';
import type { BufferArgument, BufferStream } from './buffers.ts';
import type { Context } from './context.ts';
import type { Kernel } from './kernel.ts';

/** A part that repeats is always bound whole. A range of it keeps its first element's index as `shift`. */
export type ShiftedPart = Part<BufferStream> & { readonly shift?: number };

export interface Launch<
  Streams extends string = string,
  Params extends string = string,
  Textures extends string = string,
> {
  readonly kernel: Kernel<Streams, Params, Textures>;
  readonly count: number;
  /** The index of its first element in the whole call. The default is 0. */
  readonly first?: number;
  /**
   * A u32 on the GPU: the index in the whole call at which to stop. Workgroups that are wholly past it may
   * never run, so what they would have written is stale.
   */
  readonly limit?: BufferStream;
  /**
   * `limit` is divided by this, rounding up. It is for a launch whose elements each stand for many of the things that
   * `limit` counts, as one total stands for a tile of items. The default is 1.
   */
  readonly limitUnit?: number;
  /**
   * The invocations that each element takes, from which the GPU works out how many workgroups `limit` leaves. With 0,
   * all of them run. The default is 1, or 0 if the launch gives its own `workgroups`.
   */
  readonly invocationsEach?: number;
  /** The stores to a stream that is undefined, or that is in no buffer, do nothing. */
  readonly streams: Readonly<Record<NoInfer<Streams>, BufferStream | BufferArgument | undefined>>;
  readonly params?: Readonly<Record<NoInfer<Params>, number | ArrayLike<number>>>;
  readonly textures?: Readonly<Record<NoInfer<Textures>, GPUTextureView>>;
  /** The default is the context's. */
  readonly workgroupSize?: number;
  /** How many elements each invocation takes. The default is 1. */
  readonly perInvocation?: number;
  /**
   * A number, a grid, or the three u32 of an indirect dispatch. The launch is then one dispatch. The default is
   * as many as `count` needs, in as many dispatches as that takes.
   */
  readonly workgroups?: number | readonly [x: number, y: number] | BufferStream;
  /** Gives the launches to run in its place, where the work is too large for one. */
  readonly expand?: ((context: Context) => readonly Launch[]) | undefined;
}

/** Holds a launch to the names that its kernel declares. */
export function launch<
  Streams extends string,
  Params extends string = never,
  Textures extends string = never,
>(described: Launch<Streams, Params, Textures>): Launch {
  return described;
}

export function asArgument(stream: BufferStream | BufferArgument): BufferArgument {
  return 'parts' in stream ? stream : inputOf(stream);
}

/** `count` elements of an argument, from `first` on. */
export function rangeOfArgument(argument: BufferArgument, first: number, count: number): BufferArgument {
  const parts = argument.parts.map((part: ShiftedPart): ShiftedPart => {
    if (!isSelected(part)) return { ...part, stream: rangeOf(part.stream, first, count) };
    if (part.each > 1 || part.period > 0) return { ...part, shift: (part.shift ?? 0) + first };
    return { ...part, indices: rangeOf(part.indices!, first, count) };
  });
  return { ...argument, count, parts };
}

/** How many elements of the arguments fit bindings of `words`. Streams in one buffer may have to share a binding. */
export function elementsIn(
  words: number,
  args: readonly (BufferStream | BufferArgument | undefined)[],
): number {
  const streams: BufferStream[] = [];
  for (const argument of args)
    for (const part of argument ? asArgument(argument).parts : []) streams.push(part.indices ?? part.stream);
  let most = Infinity;
  for (const { memory } of streams) {
    let room = words;
    let strides = 0;
    for (const other of streams) {
      if (other.memory !== memory) continue;
      room -= other.width + ALIGNMENT_WORDS;
      strides += other.stride;
    }
    most = Math.min(most, Math.floor(room / strides));
  }
  return most;
}
