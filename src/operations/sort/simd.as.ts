// A stable radix sort whose time for each key does not grow with the count. One pass deals the keys into buckets that
// fit the cache, and each bucket is then sorted from its lowest digit up. A pair is a u64 with the key above the index.
//
// Every loop takes four keys at a time. What is short of four is padded with the greatest key, which stays last.

import { odds, zipHigh, zipLow } from '../../bulk/lanes.as';

/** The bins by which keys are dealt. Floats crowd into a few exponents, so there are many more bins than buckets. */
const BIN_BITS: u32 = 13;
const BIN_TABLE_BYTES: u32 = 4 << BIN_BITS;
const MOST_DIGIT_BITS: u32 = 11;
/** A bucket takes neighbouring bins until it would have more keys than this, and than a 512th of all. */
const BUCKET_KEYS: u32 = 8192;

/** This many keys fit the cache as they are, and are one bucket. */
const FEW_KEYS: u32 = 32768;

let least: u32 = 0;
let most: u32 = 0;

/** Turns keys into u32s of the same order, as `orderedKey` in sorter.ts does, and finds the least and the greatest. */
function orderKeys(keys: u32, end: u32, floats: bool, flip: u32): void {
  // Until the greatest is known, the padding is a key that is there already.
  v128.store(end, v128.load32_splat(keys));
  const flips = i32x4.splat(flip);
  let low = i32x4.splat(-1);
  let high = i32x4.splat(0);
  for (let at = keys; at < end; at += 16) {
    const bits = v128.load(at);
    let key = v128.xor(bits, flips);
    if (floats) {
      const sign = i32x4.shr_s(bits, 31);
      const signed = i32x4.sub(v128.xor(f32x4.abs(bits), sign), sign);
      key = v128.or(v128.xor(signed, flips), f32x4.ne(bits, bits));
    }
    v128.store(at, key);
    low = i32x4.min_u(low, key);
    high = i32x4.max_u(high, key);
  }
  low = i32x4.min_u(low, v128.shuffle<u32>(low, low, 2, 3, 0, 1));
  high = i32x4.max_u(high, v128.shuffle<u32>(high, high, 2, 3, 0, 1));
  least = min<u32>(i32x4.extract_lane(low, 0), i32x4.extract_lane(low, 1));
  most = max<u32>(i32x4.extract_lane(high, 0), i32x4.extract_lane(high, 1));
  v128.store(end, i32x4.splat(most));
}

/** The addresses of four digits' entries in a table of u32s. */
function entriesOf(table: u32, digits: v128): v128 {
  return i32x4.add(i32x4.splat(table), i32x4.shl(digits, 2));
}

/** Adds `step` to the u32 at `at`, and gives what it was. */
function advance(at: u32, step: u32): u32 {
  const value = load<u32>(at);
  store<u32>(at, value + step);
  return value;
}

/** Adds `step` to each of four entries. */
function tally(entries: v128, step: u32): void {
  advance(i32x4.extract_lane(entries, 0), step);
  advance(i32x4.extract_lane(entries, 1), step);
  advance(i32x4.extract_lane(entries, 2), step);
  advance(i32x4.extract_lane(entries, 3), step);
}

/** Appends each of four pairs where its cursor points. */
function append(a: u32, b: u32, c: u32, d: u32, first: v128, second: v128): void {
  store<f64>(advance(a, 8), f64x2.extract_lane(first, 0));
  store<f64>(advance(b, 8), f64x2.extract_lane(first, 1));
  store<f64>(advance(c, 8), f64x2.extract_lane(second, 0));
  store<f64>(advance(d, 8), f64x2.extract_lane(second, 1));
}

/** Replaces each digit's bytes by the address at which they start. */
function toAddresses(table: u32, bytes: u32, address: u32): void {
  const zero = i32x4.splat(0);
  let start = i32x4.splat(address);
  for (let at = table; at < table + bytes; at += 16) {
    const sizes = v128.load(at);
    const twos = i32x4.add(sizes, v128.shuffle<u32>(zero, sizes, 3, 4, 5, 6));
    const sums = i32x4.add(twos, v128.shuffle<u32>(zero, twos, 2, 3, 4, 5));
    v128.store(at, i32x4.add(start, i32x4.sub(sums, sizes)));
    start = i32x4.add(start, v128.shuffle<u32>(sums, sums, 3, 3, 3, 3));
  }
}

/** Sorts `size` bytes of pairs, whose keys are at most `range` above `base`, and writes their indices to `out`. */
function sortBucket(from: u32, size: u32, base: u32, range: u32, spare: u32, out: u32, table: u32): void {
  const keyBits = 32 - clz(range | 1);
  // A table with more digits than there are keys would take longer to sum than the keys take to move.
  const widest = min<u32>(MOST_DIGIT_BITS, 29 - clz(size | 128));
  let passes = (keyBits + widest - 1) / widest;
  const bits = max<u32>(2, (keyBits + passes - 1) / passes);
  const bytes: u32 = 4 << bits;
  const bases = i32x4.splat(base);
  const masks = i32x4.splat((1 << bits) - 1);
  let next = table + bytes;
  // Digits are counted in bytes: 8 for a pair, and 4 for the last pass, which writes only the index.
  let step: u32 = passes > 1 ? 8 : 4;
  memory.fill(table, 0, bytes);
  for (let at = from; at < from + size; at += 32)
    tally(entriesOf(table, v128.and(i32x4.sub(odds(v128.load(at), v128.load(at, 16)), bases), masks)), step);
  let shift: u32 = 0;
  for (; passes > 1; passes--, shift += bits) {
    toAddresses(table, bytes, spare);
    memory.fill(next, 0, bytes);
    step = passes > 2 ? 8 : 4;
    for (let at = from; at < from + size; at += 32) {
      const second = v128.load(at, 16);
      const first = v128.load(at);
      const keys = i32x4.shr_u(i32x4.sub(odds(first, second), bases), shift);
      const cursors = entriesOf(table, v128.and(keys, masks));
      append(
        i32x4.extract_lane(cursors, 0),
        i32x4.extract_lane(cursors, 1),
        i32x4.extract_lane(cursors, 2),
        i32x4.extract_lane(cursors, 3),
        first,
        second,
      );
      tally(entriesOf(next, v128.and(i32x4.shr_u(keys, bits), masks)), step);
    }
    const read = from;
    from = spare;
    spare = read;
    const used = table;
    table = next;
    next = used;
  }
  toAddresses(table, bytes, out);
  for (let at = from; at < from + size; at += 32) {
    const second = v128.load(at, 16);
    const first = v128.load(at);
    const cursors = entriesOf(table, i32x4.shr_u(i32x4.sub(odds(first, second), bases), shift));
    store<u32>(advance(i32x4.extract_lane(cursors, 0), 4), i32x4.extract_lane(first, 0));
    store<u32>(advance(i32x4.extract_lane(cursors, 1), 4), i32x4.extract_lane(first, 2));
    store<u32>(advance(i32x4.extract_lane(cursors, 2), 4), i32x4.extract_lane(second, 0));
    store<u32>(advance(i32x4.extract_lane(cursors, 3), 4), i32x4.extract_lane(second, 2));
  }
}

/**
 * Replaces the keys by their stable order, and may write 32 bytes past them. `pairs` and `spare` each have twice that
 * room, and `bins` has 128 KiB for the tables.
 */
export function sortKeys(
  count: u32,
  floats: bool,
  flip: u32,
  keys: u32,
  pairs: u32,
  spare: u32,
  bins: u32,
): void {
  const end = keys + 4 * count;
  orderKeys(keys, end, floats, flip);
  const bases = i32x4.splat(least);
  let indices = i32x4(0, 1, 2, 3);
  if (count <= FEW_KEYS) {
    let to = pairs;
    for (let at = keys; at < end; at += 16, to += 32, indices = i32x4.add(indices, constant<i32>(4))) {
      v128.store(to, zipLow(indices, v128.load(at)));
      v128.store(to, zipHigh(indices, v128.load(at)), 16);
    }
    sortBucket(pairs, to - pairs, least, most - least, spare, keys, bins);
    return;
  }
  const shift = max<i32>(0, 32 - clz(most - least) - BIN_BITS);
  const lastBin = (most - least) >> shift;
  memory.fill(bins, 0, 4 * lastBin + 4);
  for (let at = keys; at < end; at += 16)
    tally(entriesOf(bins, i32x4.shr_u(i32x4.sub(v128.load(at), bases), shift)), 8);

  // Each bin's size gives way to the address of its bucket's cursor, which is where the bucket's next pair goes.
  const cursors = bins + BIN_TABLE_BYTES;
  const firstBins = cursors + BIN_TABLE_BYTES;
  const room: u32 = 8 * max<u32>(BUCKET_KEYS, count >> 9);
  let buckets: u32 = 0;
  for (let bin: u32 = 0, filled: u32 = 0, address = pairs; bin <= lastBin; bin++) {
    const size = load<u32>(bins + 4 * bin);
    if (bin == 0 || filled + size > room) {
      store<u32>(cursors + 4 * buckets, address);
      store<u32>(firstBins + 4 * buckets++, bin);
      filled = 0;
    }
    store<u32>(bins + 4 * bin, cursors + 4 * buckets - 4);
    filled += size;
    address += size;
  }
  store<u32>(firstBins + 4 * buckets, lastBin + 1);
  for (let at = keys; at < end; at += 16, indices = i32x4.add(indices, constant<i32>(4))) {
    const four = i32x4.sub(v128.load(at), bases);
    const entries = entriesOf(bins, i32x4.shr_u(four, shift));
    append(
      load<u32>(i32x4.extract_lane(entries, 0)),
      load<u32>(i32x4.extract_lane(entries, 1)),
      load<u32>(i32x4.extract_lane(entries, 2)),
      load<u32>(i32x4.extract_lane(entries, 3)),
      zipLow(indices, four),
      zipHigh(indices, four),
    );
  }

  const table = firstBins + BIN_TABLE_BYTES + 64;
  for (let bucket: u32 = 0, from = pairs; bucket < buckets; bucket++) {
    const to = load<u32>(cursors + 4 * bucket);
    if (to == from) continue;
    const low = load<u32>(firstBins + 4 * bucket) << shift;
    const high = (load<u32>(firstBins + 4 * bucket, 4) << shift) - 1;
    // The padding borrows the place of the next bucket's first pairs, and that bucket's indices replace its own.
    const first = v128.load(to);
    const second = v128.load(to, 16);
    v128.store(to, i32x4.splat(high));
    v128.store(to, i32x4.splat(high), 16);
    sortBucket(from, (to - from + 31) & ~31, low, high - low, spare, keys + ((from - pairs) >> 1), table);
    v128.store(to, first);
    v128.store(to, second, 16);
    from = to;
  }
}
