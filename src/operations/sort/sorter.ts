// The memory that the CPU sorts in, with the kernels that sort it or, where Wasm is refused, a plain loop.

import { createBucketSorter } from './buckets.ts';
import { createPlainSorter } from './plain.ts';

/** Takes the part of the order that starts at place `first`. The array is its own until it returns. */
export type TakeOrder = (order: Uint32Array, first: number) => void;

export interface Sorter {
  /** Room for the bits of the keys. */
  readonly words: Uint32Array;
  /** What a sort of f64 keys needs besides, once there has been one. */
  spare?: Uint32Array;
  /** Hands the stable order of the first `count` words to `take`, and spoils the words. `flip` is from `flipOf`. */
  sort(count: number, floats: boolean, flip: number, take: TakeOrder): void;
}

/** Weak, so that a program which sorted once does not hold that memory for good. */
let kept: WeakRef<Sorter> | undefined;

/** A sorter with room for `count` keys. Later calls reuse it, and it has room to spare for counts that creep upward. */
export function sorterFor(count: number): Sorter {
  let sorter = kept?.deref();
  if (!sorter || sorter.words.length < count) {
    const capacity = 1024 * Math.ceil((1.25 * count) / 1024);
    sorter = createBucketSorter(capacity) ?? createPlainSorter(capacity);
    kept = new WeakRef(sorter);
  }
  return sorter;
}
