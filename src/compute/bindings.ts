// Decides which bindings carry a dispatch's streams.
//
// WebGPU forbids binding a buffer for both reading and writing, and two writable bindings that overlap.
// So streams in one buffer share a binding, which is writable if any of them is written.

import { endOf } from '../layout/packed/strides.ts';
import type { BufferStream } from './buffers.ts';

/** A binding starts on a multiple of 256 bytes. */
export const ALIGNMENT_WORDS = 64;

export interface Binding {
  readonly buffer: GPUBuffer;
  /** In words. */
  readonly start: number;
  end: number;
  readonly writable: boolean;
  /** Whether all its elements are made of whole, aligned vec4s, which hardware moves fastest. */
  wide: boolean;
  readonly streams: BufferStream[];
}

export function planBindings(
  reads: readonly BufferStream[],
  writes: readonly BufferStream[],
  bindingWords: number,
): Binding[] {
  const all = [...reads, ...writes];
  const bindings: Binding[] = [];
  for (const buffer of new Set(all.map(({ memory }) => memory))) {
    const streams = all.filter(({ memory }) => memory === buffer).sort((a, b) => a.start - b.start);
    const writable = writes.some(({ memory }) => memory === buffer);
    const fitsOne = streams.every(
      (stream) => endOf(stream, stream.count) - streams[0].start + ALIGNMENT_WORDS <= bindingWords,
    );
    let binding: Binding | undefined;
    for (const stream of streams) {
      const start = stream.start - (stream.start % ALIGNMENT_WORDS);
      if (!binding || (!fitsOne && start >= binding.end)) {
        bindings.push((binding = { buffer, start, end: start, writable, wide: true, streams: [] }));
      }
      binding.end = Math.max(binding.end, endOf(stream, stream.count));
      binding.wide &&= (stream.start | stream.stride | stream.width) % 4 === 0;
      binding.streams.push(stream);
    }
  }
  return bindings;
}
