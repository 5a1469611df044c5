// A stable radix sort with SIMD, whose time for each key does not grow with the count. One pass deals the keys into
// buckets that fit the cache, and each bucket is then sorted and handed over while it is there.
//
// Keys are dealt by their bin, which is their place in the range of all keys. Floats crowd into a few exponents, so
// there are many more bins than buckets, and a bucket takes as many neighbouring bins as fill it.

import type { WasmBlock } from '../../../bulk/allocator.ts';
import type { Workspace } from '../../../bulk/workspace.ts';
import type { TakeOrder } from './ordering.ts';
import { countBins, dealKeys, pairKeys, sortBucket } from './simd.generated.ts';

const BIN_BITS = 13;
/** A bucket takes bins until it would have more keys than this, and than a 512th of all. */
const BUCKET_KEYS = 16_384;
/** This many keys fit the cache as they are, and are one bucket. */
const FEW_KEYS = 32_768;
/** The sizes of the buckets are judged from one key in this many. It is prime, so that it misses few patterns. */
const SAMPLE_STEP = 31;
/** A bucket has room for a quarter more keys than were judged, and for these, which is over five standard deviations. */
const SPARE_KEYS = 1024;

/** The kernels take keys in groups of 16. */
export const toGroups = (count: number): number => 16 * Math.ceil(count / 16);

// The workspace's window starts with the bins, and later with the tables of `sortBucket`. The cursors come after them.
// There are at most about 1,024, since any two neighbouring buckets hold a 512th of the keys.
const CURSORS = 4 << BIN_BITS;

// The block has the pairs, and then the keys. The buckets take under 12 of the 16 bytes that each key has for pairs.
// The rest lets a bucket overrun while it is dealt and, with the place of the keys, is where a bucket is sorted.
const PAIR_BYTES = 16;
const KEY_BYTES = 4;

interface Bucket {
  /** The address of its pairs, and the one that they must not pass. */
  readonly start: number;
  readonly limit: number;
  /** Its bins hold the keys from `base` to `base + range`, counted from the least of all keys. */
  readonly base: number;
  readonly range: number;
}

/** One sort of u32 keys, at the start of a block. */
export class BucketSorter {
  /** The address at which it expects the keys. */
  readonly keys: number;
  /** The address after all that it uses. */
  readonly end: number;
  readonly #workspace: Workspace;
  readonly #pairs: number;
  readonly #count: number;

  static bytesFor(count: number): number {
    return (PAIR_BYTES + KEY_BYTES) * toGroups(count);
  }

  constructor({ workspace, start }: WasmBlock, count: number) {
    this.#workspace = workspace;
    this.#pairs = start;
    this.#count = count;
    this.keys = start + PAIR_BYTES * toGroups(count);
    this.end = start + BucketSorter.bytesFor(count);
  }

  /** Hands the stable order of the keys, which are from `least` to `most`, to `take`. */
  sort(least: number, most: number, take: TakeOrder): void {
    const { load, buffer, words: tables } = this.#workspace;
    const count = this.#count;
    const padded = toGroups(count);
    // The padding is the greatest key, so that it comes last.
    new Uint32Array(buffer, this.keys + KEY_BYTES * count, padded - count).fill(most);
    // If the sample misleads, every key is counted, and then no bucket can overrun.
    const buckets =
      count <= FEW_KEYS || least === most
        ? this.#keepTogether(padded, least, most)
        : (this.#deal(padded, least, most, SAMPLE_STEP) ?? this.#deal(padded, least, most, 1)!);
    const spare = buckets.at(-1)!.limit;
    const indexBits = 32 - Math.clz32(count - 1);
    let first = 0;
    buckets.forEach(({ start, base, range }, i) => {
      const size = Math.min((tables[CURSORS / 4 + i] - start) / 8, count - first);
      if (size === 0) return;
      const order = load(sortBucket)(size, start, base, range, indexBits, spare, this.end - spare);
      take(new Uint32Array(buffer, order, size), first);
      first += size;
    });
  }

  /** Makes one bucket of all the keys. */
  #keepTogether(count: number, least: number, most: number): Bucket[] {
    const { load, words: tables } = this.#workspace;
    const limit = this.#pairs + 8 * count;
    load(pairKeys)(this.keys, this.keys + 4 * count, least, this.#pairs);
    tables[CURSORS / 4] = limit;
    return [{ start: this.#pairs, limit, base: 0, range: most - least }];
  }

  /** Deals the keys into buckets that are sized by one key in `step`. Gives nothing if one of them overruns. */
  #deal(count: number, least: number, most: number, step: number): Bucket[] | undefined {
    const { load, words: tables } = this.#workspace;
    const { keys } = this;
    const shift = Math.max(2, 32 - Math.clz32(most - least) - BIN_BITS);
    const bins = tables.subarray(0, ((most - least) >>> shift) + 1).fill(0);
    load(countBins)(keys, keys + 4 * count, least, shift, step);
    const buckets = planBuckets(
      bins,
      Math.max(BUCKET_KEYS, count / 512),
      most - least,
      2 ** shift,
      this.#pairs,
    );
    buckets.forEach(({ start }, i) => (tables[CURSORS / 4 + i] = start));
    // The kernel does not test its cursors, so it is given only as many keys at once as cannot overrun into the keys.
    const part = toGroups(count / 4);
    for (let first = 0; first < count; first += part) {
      load(dealKeys)(keys + 4 * first, keys + 4 * Math.min(first + part, count), least, shift, first);
      if (buckets.some(({ limit }, i) => tables[CURSORS / 4 + i] > limit)) return undefined;
    }
    return buckets;
  }
}

/** Groups bins of `width` into buckets of about `size` keys from `pairs` on, and replaces each bin's count by its cursor's address. */
function planBuckets(bins: Uint32Array, size: number, range: number, width: number, pairs: number): Bucket[] {
  const buckets: Bucket[] = [];
  for (let bin = 0, start = pairs; bin < bins.length;) {
    const base = bin * width;
    let filled = 0;
    do {
      filled += bins[bin];
      bins[bin++] = CURSORS + 4 * buckets.length;
    } while (bin < bins.length && filled + bins[bin] <= size);
    const limit = start + 8 * toGroups(1.25 * filled + SPARE_KEYS);
    buckets.push({ start, limit, base, range: Math.min(bin * width - 1, range) - base });
    start = limit;
  }
  return buckets;
}
