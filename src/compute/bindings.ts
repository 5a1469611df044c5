// Decides which bindings carry a dispatch's streams.
//
// WebGPU forbids binding a buffer for both reading and writing, and two writable bindings that overlap.
// So streams in one buffer share a binding, which is writable if any of them is written.

import { endOf } from '../arrays/strides.ts';
import type { Place } from './accessors.ts';
import type { BufferStream } from './buffers.ts';
import type { Access } from './kernel.ts';

/** A binding starts on a multiple of 256 bytes. */
export const ALIGNMENT_WORDS = 64;

export function alignWords(words: number): number {
  return Math.ceil(words / ALIGNMENT_WORDS) * ALIGNMENT_WORDS;
}

export interface Binding {
  readonly buffer: GPUBuffer;
  /** In words. */
  readonly start: number;
  end: number;
  readonly writable: boolean;
  /** It is vec4u, which hardware moves fastest, if every stream is wide. */
  element: Place['element'];
}

/** A stream as one dispatch uses it. */
export interface Bound {
  readonly stream: BufferStream;
  readonly access: Access;
  /** The index of its binding, once that is planned. A single value from the CPU has none. */
  binding?: number;
}

/** Whether a stream is made of whole, aligned vec4u. */
function isWide({ start, stride, width }: BufferStream): boolean {
  return (start | stride | width) % 4 === 0;
}

/** Adds the bindings for the streams of one buffer, which are in order of their starts. */
function bindBuffer(
  bindings: Binding[],
  buffer: GPUBuffer,
  sharing: readonly Bound[],
  mostWords: number,
): void {
  let end = 0;
  let writable = false;
  for (const { stream, access } of sharing) {
    end = Math.max(end, endOf(stream, stream.count));
    writable ||= access !== 'read';
  }
  const fitsOne = end - sharing[0].stream.start + ALIGNMENT_WORDS <= mostWords;
  let binding: Binding | undefined;
  for (const bound of sharing) {
    const { stream } = bound;
    const start = stream.start - (stream.start % ALIGNMENT_WORDS);
    if (!binding || (!fitsOne && start >= binding.end))
      bindings.push((binding = { buffer, start, end: start, writable, element: 'vec4u' }));
    binding.end = Math.max(binding.end, endOf(stream, stream.count));
    if (binding.end - binding.start > mostWords)
      throw new RangeError(`${stream.label} must fit one binding, which holds ${4 * mostWords} bytes`);
    if (bound.access === 'atomic') binding.element = 'atomic<u32>';
    else if (binding.element === 'vec4u' && !isWide(stream)) binding.element = 'u32';
    bound.binding = bindings.length - 1;
  }
}

/**
 * One narrow stream would have all that share its binding read a word at a time. Memory that is only read may be bound
 * twice, so the wide streams get a twin of the binding, for as long as the device has bindings to spare.
 */
function addWideTwins(bindings: Binding[], streams: readonly Bound[], mostBindings: number): void {
  const twins: number[] = [];
  for (const bound of streams) {
    const { binding: index, stream } = bound;
    if (index === undefined || !isWide(stream)) continue;
    const binding = bindings[index];
    if (binding.writable || binding.element === 'vec4u') continue;
    if (bindings.length < mostBindings) twins[index] ??= bindings.push({ ...binding, element: 'vec4u' }) - 1;
    bound.binding = twins[index] ?? index;
  }
}

/** Gives each stream that is in a buffer its binding. */
export function planBindings(
  streams: readonly Bound[],
  limits: { readonly bindingWords: number; readonly storageBuffers: number },
): Binding[] {
  const bindings: Binding[] = [];
  for (const { stream, binding } of streams) {
    const { memory } = stream;
    if (binding !== undefined || ArrayBuffer.isView(memory)) continue;
    const sharing: Bound[] = [];
    for (const bound of streams) {
      if (bound.stream.memory !== memory) continue;
      // An insertion, since there are one or two, and `sort` takes microseconds to start.
      let at = sharing.length;
      for (; at > 0 && sharing[at - 1].stream.start > bound.stream.start; at--) sharing[at] = sharing[at - 1];
      sharing[at] = bound;
    }
    bindBuffer(bindings, memory, sharing, limits.bindingWords);
  }
  addWideTwins(bindings, streams, limits.storageBuffers);
  return bindings;
}
