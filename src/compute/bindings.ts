// Decides which bindings carry a dispatch's streams.
//
// WebGPU forbids binding a buffer for both reading and writing, and two writable bindings that overlap.
// So streams in one buffer share a binding, which is writable if any of them is written.

import { endOf } from '../arrays/strides.ts';
import type { BufferStream, InputStream } from './buffers.ts';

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

/** Adds the bindings for the streams of one buffer, which are in order of their starts. */
function bindBuffer(
  bindings: Binding[],
  streams: readonly BufferStream[],
  writable: boolean,
  bindingWords: number,
): void {
  let end = 0;
  for (const stream of streams) end = Math.max(end, endOf(stream, stream.count));
  const fitsOne = end - streams[0].start + ALIGNMENT_WORDS <= bindingWords;
  let binding: Binding | undefined;
  for (const stream of streams) {
    const start = stream.start - (stream.start % ALIGNMENT_WORDS);
    if (!binding || (!fitsOne && start >= binding.end)) {
      bindings.push(
        (binding = { buffer: stream.memory, start, end: start, writable, wide: true, streams: [] }),
      );
    }
    binding.end = Math.max(binding.end, endOf(stream, stream.count));
    binding.wide &&= (stream.start | stream.stride | stream.width) % 4 === 0;
    binding.streams.push(stream);
  }
}

/** The streams from `firstWritten` on are written. Those that are constants get no binding here. */
export function planBindings(
  streams: readonly InputStream[],
  firstWritten: number,
  bindingWords: number,
): Binding[] {
  const bindings: Binding[] = [];
  for (const { memory, constant } of streams) {
    if (constant || bindings.some(({ buffer }) => buffer === memory)) continue;
    const sharing: BufferStream[] = [];
    let writable = false;
    for (let i = 0; i < streams.length; i++) {
      const stream = streams[i];
      if (stream.constant || stream.memory !== memory) continue;
      writable ||= i >= firstWritten;
      // An insertion, since there are one or two, and `sort` takes microseconds to start.
      let at = sharing.length;
      for (; at > 0 && sharing[at - 1].start > stream.start; at--) sharing[at] = sharing[at - 1];
      sharing[at] = stream;
    }
    bindBuffer(bindings, sharing, writable, bindingWords);
  }
  return bindings;
}
