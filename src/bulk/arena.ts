import { describe } from '../core/describe.ts';
import { ARENA_START, createWorkspace, MAX_ARENA_BYTES } from './workspace.ts';

/** Memory that the SIMD kernels use in place. It is freed when the arena and all its arrays are collected. */
export interface Arena {
  /** A new array of zeros. It takes its length in bytes, rounded up to 16, from the arena. */
  float32(length: number): Float32Array<ArrayBuffer>;
  /** Like `float32`, for indices and other unsigned integers. */
  uint32(length: number): Uint32Array<ArrayBuffer>;
  /** For the codes of half floats. */
  uint16(length: number): Uint16Array<ArrayBuffer>;
  /** The bytes that are left. */
  readonly available: number;
}

/**
 * An arena of a fixed size, just under 2 GiB at most. A function or a cull copies nothing if its arrays are all in one
 * arena. Sorts, trees and animation work in memory of their own, and copy to and from it.
 */
export function createArena(bytes: number): Arena {
  if (!Number.isInteger(bytes) || bytes < 0 || bytes > MAX_ARENA_BYTES) {
    throw new RangeError(
      `createArena: bytes is ${describe(bytes)}; it must be a whole number from 0 to ${MAX_ARENA_BYTES}`,
    );
  }
  const end = ARENA_START + 16 * Math.ceil(bytes / 16);
  const buffer = createWorkspace(end - ARENA_START)?.buffer ?? new ArrayBuffer(end);
  let next = ARENA_START;

  function take(length: number, itemBytes: number): number {
    if (!Number.isInteger(length) || length < 0 || itemBytes * length > end - next) {
      throw new RangeError(
        `arena: length is ${describe(length)}; it must be a whole number of at most ${(end - next) / itemBytes}, which is what is left`,
      );
    }
    const start = next;
    next += 16 * Math.ceil((itemBytes * length) / 16);
    return start;
  }

  return {
    float32: (length) => new Float32Array(buffer, take(length, 4), length),
    uint32: (length) => new Uint32Array(buffer, take(length, 4), length),
    uint16: (length) => new Uint16Array(buffer, take(length, 2), length),
    get available() {
      return end - next;
    },
  };
}
