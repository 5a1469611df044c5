import type { FloatArray } from '../../../../src/arrays/packing.ts';
import type { Cell } from '../../matrix.ts';

/** Moves floats to the kind of array that a column is about. */
export type Store = (floats: Float32Array) => FloatArray;

/** Makes the data of one row for that many elements, and gives the contenders. */
export type Work = (count: number, store: Store) => Pick<Cell, 'twinmath' | 'peers' | 'tolerance'>;

/** Indices below `limit`, in no order. */
export function scattered(count: number, limit: number): Uint32Array {
  return new Uint32Array(count).map((_, i) => (Math.imul(i, 0x9e3779b1) >>> 8) % limit);
}
