// A stable radix sort with SIMD, whose time for each key does not grow with the count. One pass deals the keys into
// buckets that fit the cache, and each bucket is then sorted and handed over while it is there.
//
// Keys are dealt by their bin, which is their place in the range of all keys. Floats crowd into a few exponents, so
// there are many more bins than buckets, and a bucket takes as many neighbouring bins as fill it.

import { ARENA_START, createWorkspace, type Workspace } from '../../bulk/workspace.ts';
import { countBins, dealKeys, orderKeys, pairKeys, sortBucket } from './simd.generated.ts';
import type { Sorter, TakeOrder } from './sorter.ts';

const BIN_BITS = 13;
/** A bucket takes bins until it would have more keys than this, and than a 512th of all. */
const BUCKET_KEYS = 16_384;
/** This many keys fit the cache as they are, and are one bucket. */
const FEW_KEYS = 32_768;
/** The sizes of the buckets are judged from one key in this many. It is prime, so that it misses few patterns. */
const SAMPLE_STEP = 31;
/** A bucket has room for a quarter more keys than were judged, and for these, which is over five standard deviations. */
const SPARE_KEYS = 1024;
/** The kernels take keys in groups of this many. */
const GROUP = 16;

// The tables are in the workspace's window. The bins come first, and `sortBucket` reuses their place. There are at
// most about 1,024 cursors, since any two neighbouring buckets hold a 512th of the keys.
const BOUNDS = 4 << BIN_BITS;
const CURSORS = BOUNDS + 8;

// The arena has the pairs, and then the keys. The buckets take under 12 of the 16 bytes that each key has for pairs.
// The rest lets a bucket overrun while it is dealt and, with the place of the keys, is where a bucket is sorted.
const PAIRS = ARENA_START;
const PAIR_BYTES = 16;
/** The kernels' addresses are signed 32-bit numbers. */
const MOST_KEYS = 100_000_000;

interface Bucket {
  /** The address of its pairs, and the one that they must not pass. */
  readonly start: number;
  readonly limit: number;
  /** The least key that its bins could hold, and the greatest. */
  readonly least: number;
  readonly most: number;
}

class BucketSorter implements Sorter {
  readonly words: Uint32Array;
  readonly #workspace: Workspace;
  readonly #keys: number;

  constructor(workspace: Workspace, capacity: number) {
    this.#workspace = workspace;
    this.#keys = PAIRS + PAIR_BYTES * capacity;
    this.words = new Uint32Array(workspace.buffer, this.#keys, capacity);
  }

  sort(count: number, floats: boolean, flip: number, take: TakeOrder): void {
    const { load, buffer, words: tables } = this.#workspace;
    const padded = GROUP * Math.ceil(count / GROUP);
    // The padding is first a key that is there already, and then the greatest, so that it comes last.
    this.words.fill(this.words[0], count, padded);
    load(orderKeys)(this.#keys, this.#keys + 4 * padded, +floats, flip, BOUNDS);
    const least = tables[BOUNDS / 4];
    const most = tables[BOUNDS / 4 + 1];
    this.words.fill(most, count, padded);

    // If the sample misleads, every key is counted, and then no bucket can overrun.
    const buckets =
      count <= FEW_KEYS || least === most
        ? this.#keepTogether(padded, least, most)
        : (this.#deal(padded, least, most, SAMPLE_STEP) ?? this.#deal(padded, least, most, 1)!);
    const spare = buckets.at(-1)!.limit;
    const spareBytes = buffer.byteLength - spare;
    const indexBits = 32 - Math.clz32(count - 1);
    let first = 0;
    buckets.forEach(({ start, least: base, most: last }, i) => {
      const size = Math.min((tables[CURSORS / 4 + i] - start) / 8, count - first);
      if (size === 0) return;
      const order = load(sortBucket)(size, start, base, last - base, indexBits, spare, spareBytes);
      take(new Uint32Array(buffer, order, size), first);
      first += size;
    });
  }

  /** Makes one bucket of all the keys. */
  #keepTogether(count: number, least: number, most: number): Bucket[] {
    const { load, words: tables } = this.#workspace;
    const limit = PAIRS + 8 * count;
    load(pairKeys)(this.#keys, this.#keys + 4 * count, PAIRS);
    tables[CURSORS / 4] = limit;
    return [{ start: PAIRS, limit, least, most }];
  }

  /** Deals the keys into buckets that are sized by one key in `step`. Gives nothing if one of them overruns. */
  #deal(count: number, least: number, most: number, step: number): Bucket[] | undefined {
    const { load, words: tables } = this.#workspace;
    const keys = this.#keys;
    const shift = Math.max(0, 32 - Math.clz32(most - least) - BIN_BITS);
    const bins = tables.subarray(0, ((most - least) >>> shift) + 1).fill(0);
    load(countBins)(keys, keys + 4 * count, least, shift, step);
    const buckets = planBuckets(bins, Math.max(BUCKET_KEYS, count / 512), least, most, 2 ** shift);
    buckets.forEach(({ start }, i) => (tables[CURSORS / 4 + i] = start));
    // The kernel does not test its cursors, so it is given only as many keys at once as cannot overrun into the keys.
    const part = GROUP * Math.ceil(count / (4 * GROUP));
    for (let first = 0; first < count; first += part) {
      load(dealKeys)(keys + 4 * first, keys + 4 * Math.min(first + part, count), least, shift, first);
      if (buckets.some(({ limit }, i) => tables[CURSORS / 4 + i] > limit)) return undefined;
    }
    return buckets;
  }
}

/** Groups bins of `width` into buckets of about `size` keys, and replaces each bin's count by its cursor's address. */
function planBuckets(bins: Uint32Array, size: number, least: number, most: number, width: number): Bucket[] {
  const buckets: Bucket[] = [];
  for (let bin = 0, start = PAIRS; bin < bins.length;) {
    const firstBin = bin;
    let filled = 0;
    do {
      filled += bins[bin];
      bins[bin++] = CURSORS + 4 * buckets.length;
    } while (bin < bins.length && filled + bins[bin] <= size);
    const limit = start + 8 * GROUP * Math.ceil((1.25 * filled + SPARE_KEYS) / GROUP);
    buckets.push({
      start,
      limit,
      least: least + firstBin * width,
      most: Math.min(least + bin * width - 1, most),
    });
    start = limit;
  }
  return buckets;
}

/** `capacity` is a multiple of 16. There is no such sorter where Wasm is refused, or for too many keys. */
export function createBucketSorter(capacity: number): Sorter | undefined {
  const workspace = capacity <= MOST_KEYS && createWorkspace((PAIR_BYTES + 4) * capacity);
  return workspace ? new BucketSorter(workspace, capacity) : undefined;
}
