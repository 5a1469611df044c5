// Pairs of indices, which come in any order and leave in ascending order.

import { borrow } from '../../../../bulk/allocator.ts';
import { checkIndexList } from '../lists.ts';

const FIRST_WORDS = 2 ** 16;
/** A sort's counters for a digit of this many bits still fit the cache. */
const MOST_DIGIT_BITS = 18;

/** Working space, which is ordinary memory where Wasm has none. */
interface Space {
  readonly words: Uint32Array;
  release(): void;
}

function spaceFor(length: number): Space {
  const block = borrow(4 * length);
  const words = block ? new Uint32Array(block.buffer, block.start, length) : new Uint32Array(length);
  return { words, release: () => block?.release() };
}

function bitsOf(value: number): number {
  return 32 - Math.clz32(value);
}

/** One stable pass of a radix sort, by a digit of each pair's index 0 or 1. There is a counter for each digit. */
function scatter(
  from: Uint32Array,
  to: Uint32Array,
  side: number,
  shift: number,
  counters: Uint32Array,
): void {
  const mask = counters.length - 1;
  const { length } = from;
  counters.fill(0);
  for (let at = side; at < length; at += 2) counters[(from[at] >> shift) & mask] += 2;
  for (let digit = 0, start = 0; digit <= mask; digit++) {
    const size = counters[digit] | 0;
    counters[digit] = start;
    start = (start + size) | 0;
  }
  for (let at = 0; at < length; at += 2) {
    const digit = (from[at + side] >> shift) & mask;
    const place = counters[digit] | 0;
    counters[digit] = place + 2;
    to[place] = from[at];
    to[place + 1] = from[at + 1];
  }
}

/** Sorts pairs of indices below `count`. A short list gets short digits, so that the time does not follow `count`. */
function sortPairs(pairs: Uint32Array, spare: Uint32Array, count: number): void {
  const passes = Math.ceil(bitsOf(count) / Math.min(bitsOf(pairs.length), MOST_DIGIT_BITS));
  const digitBits = Math.ceil(bitsOf(count) / passes);
  const counters = spaceFor(2 ** digitBits);
  // Two indices make an even number of passes, so the pairs end where they began.
  for (let side = 1; side >= 0; side--) {
    for (let pass = 0; pass < passes; pass++) {
      scatter(pairs, spare, side, digitBits * pass, counters.words);
      [pairs, spare] = [spare, pairs];
    }
  }
  counters.release();
}

export interface PairSink {
  add(first: number, second: number): void;
  addAll(pairs: Uint32Array): void;
}

class PairList implements PairSink {
  readonly #operation: string;
  readonly #limit: number;
  space = spaceFor(FIRST_WORDS);
  /** In words. */
  length = 0;

  constructor(operation: string, limit: number) {
    this.#operation = operation;
    this.#limit = limit;
  }

  add(first: number, second: number): void {
    const at = this.#extend(2);
    this.space.words[at] = first;
    this.space.words[at + 1] = second;
  }

  addAll(pairs: Uint32Array): void {
    const at = this.#extend(pairs.length);
    this.space.words.set(pairs, at);
  }

  /** Gives where the new words go. */
  #extend(words: number): number {
    const { length, space } = this;
    this.length += words;
    if (this.length > 2 * this.#limit)
      throw new RangeError(
        `${this.#operation}: more than ${this.#limit} pairs touch, which is the most that it lists`,
      );
    if (this.length > space.words.length) {
      this.space = spaceFor(Math.min(4 * this.length, 2 * this.#limit));
      this.space.words.set(space.words.subarray(0, length));
      space.release();
    }
    return length;
  }
}

interface PairRequest {
  readonly operation: string;
  /** The most pairs that it lists. */
  readonly limit: number;
  /** Every index is below this. */
  readonly count: number;
  readonly out: Uint32Array | undefined;
}

/** The pairs that `find` adds, in ascending order. `out` is not written until all are found, and it has room. */
export function sortedPairs(
  { operation, limit, count, out }: PairRequest,
  find: (pairs: PairSink) => void,
): Uint32Array {
  checkIndexList(`${operation}: out`, out);
  const list = new PairList(operation, limit);
  try {
    find(list);
    const { length, space } = list;
    if (out && out.length < length)
      throw new RangeError(
        `${operation}: out has room for ${out.length} indices; it must have room for ${length}, two for each pair`,
      );
    const result = out ? out.subarray(0, length) : new Uint32Array(length);
    const pairs = space.words.subarray(0, length);
    if (length > 0) sortPairs(pairs, result, count);
    result.set(pairs);
    return result;
  } finally {
    list.space.release();
  }
}
