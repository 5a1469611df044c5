// The memory that the CPU sorts in, with the kernels that sort it or, where Wasm is refused, a plain loop.

import { createBucketSorter } from './buckets.ts';
import { createPlainSorter } from './plain.ts';

/** Fills `words` with the bits of the keys from index `first` on. */
export type GiveKeys = (words: Uint32Array<ArrayBuffer>, first: number) => void;
/** Takes the part of the order that starts at place `first`. It may change the array, which lasts until it returns. */
export type TakeOrder = (order: Uint32Array, first: number) => void;

export interface Sorter {
  /** The most keys that it has room for. */
  readonly capacity: number;
  /** What a sort of f64 keys needs besides, once there has been one. */
  spare?: Uint32Array;
  /** Asks `give` for all the keys, and then hands their stable order to `take`. `flip` is from `flipOf`. */
  sort(count: number, floats: boolean, flip: number, give: GiveKeys, take: TakeOrder): void;
}

/** Weak, so that a program which sorted once does not hold that memory for good. */
let kept: WeakRef<Sorter> | undefined;

/** A sorter with room for `count` keys. Later calls reuse it, and it has room to spare for counts that creep upward. */
export function sorterFor(count: number): Sorter {
  let sorter = kept?.deref();
  if (!sorter || sorter.capacity < count) {
    const capacity = 1024 * Math.ceil((1.25 * count) / 1024);
    sorter = createBucketSorter(capacity) ?? createPlainSorter(capacity);
    kept = new WeakRef(sorter);
  }
  return sorter;
}
