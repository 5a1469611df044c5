import type { Snippet } from 'twinmath/wgsl';

/** Where a column keeps its floats. */
export type Store = (floats: Float32Array) => Float32Array;

/** A user's function, and the other ways in which they could do its work. Each writes a vec3 for each element to `out`. */
export interface Job {
  readonly snippet: Snippet;
  prepare(
    count: number,
    store: Store,
    out: Float32Array,
  ): {
    readonly args: readonly unknown[];
    readonly peers: {
      readonly single: () => void;
      readonly chained?: () => void;
      readonly inlined: () => void;
    };
  };
}

export function read(from: Float32Array, i: number, to: number[]): void {
  to[0] = from[3 * i];
  to[1] = from[3 * i + 1];
  to[2] = from[3 * i + 2];
}

export function write(from: readonly number[], to: Float32Array, i: number): void {
  to[3 * i] = from[0];
  to[3 * i + 1] = from[1];
  to[3 * i + 2] = from[2];
}
