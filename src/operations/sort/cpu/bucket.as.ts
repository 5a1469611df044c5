// Sorts one bucket of pairs, from the lowest digit of their keys up. A pair is a u64 with the key above the index.
//
// Most buckets have two digits. The pass over the low digit packs the high digit and the index into one word, which
// halves what the last pass reads. A bucket with more digits first moves whole pairs by its lowest ones.

import { evens, odds, zipHigh, zipLow } from '../../../bulk/lanes.as';
import { advance, appendPairs, clear, entriesOf, tally, toCursors } from './digits.as';

const MOST_LOW_BITS: u32 = 11;
const MOST_HIGH_BITS: u32 = 12;
/** The addresses of the two digits' tables. */
const HIGHS: u32 = 0;
const LOWS: u32 = 4 << MOST_HIGH_BITS;
/** With a digit of fewer bits, neighbouring keys would often wait for the same cursor. */
const LEAST_BITS: u32 = 5;
/** With fewer keys for each low digit, the branches that end their runs cost more than counting them would. */
const LEAST_GUESSED_RUN: u32 = 24;

/** The keys of the four pairs at `at`, less `bases`. */
function keysAt(at: u32, bases: v128): v128 {
  return i32x4.sub(odds(v128.load(at), v128.load(at, 16)), bases);
}

/** Counts `step` bytes for each pair, by the lowest bits of its key. */
function countLow(from: u32, end: u32, bases: v128, bits: u32, step: u32): void {
  const masks = i32x4.splat((1 << bits) - 1);
  clear(LOWS, bits);
  for (let at = from; at < end; at += 64) {
    tally(entriesOf(LOWS, v128.and(keysAt(at, bases), masks)), step);
    tally(entriesOf(LOWS, v128.and(keysAt(at + 32, bases), masks)), step);
  }
}

/** Moves the pairs to `to`, in the order of the lowest bits of their keys, and shifts those bits out. */
function movePairs(from: u32, end: u32, bases: v128, bits: u32, to: u32): void {
  const masks = i32x4.splat((1 << bits) - 1);
  countLow(from, end, bases, bits, 8);
  toCursors(LOWS, bits, to);
  for (let at = from; at < end; at += 32) {
    const first = v128.load(at);
    const second = v128.load(at, 16);
    const keys = i32x4.sub(odds(first, second), bases);
    const indices = evens(first, second);
    const rest = i32x4.shr_u(keys, bits);
    appendPairs(entriesOf(LOWS, v128.and(keys, masks)), zipLow(indices, rest), zipHigh(indices, rest));
  }
}

/** Counts a key's high digit, and gives where its word goes. `entries` has the addresses of both its digits' entries. */
function takeBoth(entries: u32): u32 {
  advance(entries >> 16, 4);
  return advance(entries & 0xffff, 4);
}

/** Shifts are products here, since V8 takes four instructions to shift a vector by a variable. */
function packFour(first: v128, second: v128, bases: v128, low: u32, high: u32): void {
  const keys = i32x4.sub(odds(first, second), bases);
  const lows = v128.and(i32x4.shl(keys, 2), i32x4.splat((4 << low) - 4));
  const highs = v128.and(i32x4.mul(keys, i32x4.splat(1 << (18 - low))), constant<u32>(0xfffc0000));
  const entries = v128.or(v128.or(lows, constant<u32>(LOWS)), highs);
  const words = v128.or(i32x4.mul(highs, i32x4.splat(1 << (14 - high))), evens(first, second));
  store<u32>(takeBoth(i32x4.extract_lane(entries, 0)), i32x4.extract_lane(words, 0));
  store<u32>(takeBoth(i32x4.extract_lane(entries, 1)), i32x4.extract_lane(words, 1));
  store<u32>(takeBoth(i32x4.extract_lane(entries, 2)), i32x4.extract_lane(words, 2));
  store<u32>(takeBoth(i32x4.extract_lane(entries, 3)), i32x4.extract_lane(words, 3));
}

/** Appends a word for each pair at its low digit's cursor, and counts the high digits, which the words start with. */
function packPairs(from: u32, end: u32, bases: v128, low: u32, high: u32): void {
  clear(HIGHS, high);
  for (let at = from; at < end; at += 128) {
    packFour(v128.load(at), v128.load(at, 16), bases, low, high);
    packFour(v128.load(at, 32), v128.load(at, 48), bases, low, high);
    packFour(v128.load(at, 64), v128.load(at, 80), bases, low, high);
    packFour(v128.load(at, 96), v128.load(at, 112), bases, low, high);
  }
}

/** Where the next index goes, for a high digit that is in all but the lowest two bits of `shifted`. */
function placeOf(shifted: u32): u32 {
  return advance(HIGHS + (shifted & ~3), 4);
}

function placeFour(words: v128, shift: u32, mask: u32): void {
  const indices = v128.and(words, i32x4.splat(mask));
  const first: u64 = i64x2.extract_lane(words, 0);
  const second: u64 = i64x2.extract_lane(words, 1);
  store<u32>(placeOf(u32(first) >> shift), i32x4.extract_lane(indices, 0));
  store<u32>(placeOf(u32(first >> u64(32 + shift))), i32x4.extract_lane(indices, 1));
  store<u32>(placeOf(u32(second) >> shift), i32x4.extract_lane(indices, 2));
  store<u32>(placeOf(u32(second >> u64(32 + shift))), i32x4.extract_lane(indices, 3));
}

/** Appends the index in each word at its high digit's cursor. */
function placeIndices(from: u32, end: u32, high: u32): void {
  const shift = 30 - high;
  const mask: u32 = (4 << shift) - 1;
  let at = from;
  for (; at + 32 <= end; at += 32) {
    placeFour(v128.load(at), shift, mask);
    placeFour(v128.load(at, 16), shift, mask);
  }
  for (; at < end; at += 4) {
    const word = load<u32>(at);
    store<u32>(placeOf(word >> shift), word & mask);
  }
}

/** Turns cursors that started `room` bytes apart, from `to` on, into counts. Gives whether each stayed in its room. */
function toCounts(bits: u32, to: u32, room: u32): bool {
  let most: u32 = 0;
  for (let at = LOWS, end = LOWS + (4 << bits); at < end; at += 4, to += room) {
    const size = load<u32>(at) - to;
    store<u32>(at, size);
    most = max(most, size);
  }
  return most <= room;
}

/**
 * Sorts by the last two digits, and leaves the indices at `from`. Low digits are usually even, so with a `room` each
 * gets that many bytes at `to` without being counted. If one overruns, that pass has counted them for a second try.
 */
function sortByTwo(from: u32, end: u32, bases: v128, low: u32, high: u32, to: u32, room: u32): void {
  if (room > 0)
    for (let digit: u32 = 0; digit < 1 << low; digit++) store<u32>(LOWS + 4 * digit, to + digit * room);
  else countLow(from, end, bases, low, 4);
  while (true) {
    if (room == 0) toCursors(LOWS, low, to);
    packPairs(from, end, bases, low, high);
    if (room == 0 || toCounts(low, to, room)) break;
    room = 0;
  }
  toCursors(HIGHS, high, from);
  // Digits that were counted have no gaps between them, and are one run.
  if (room == 0) placeIndices(to, to + ((end - from) >> 1), high);
  else
    for (let digit: u32 = 0; digit < 1 << low; digit++, to += room)
      placeIndices(to, to + load<u32>(LOWS + 4 * digit), high);
}

/** The bytes to give each low digit of `count` keys without counting, or 0 if that would not pay or not fit. */
function guessRoom(count: u32, low: u32, spareBytes: u32): u32 {
  const run = count >> low;
  // It is half as much again and a little more, in an odd number of cache lines so that runs fall in different sets.
  const room: u32 = ((6 * run + 128) & ~63) | 64;
  // At worst, every key overruns the last digit's room.
  return run >= LEAST_GUESSED_RUN && (room << low) + 4 * count <= spareBytes ? room : 0;
}

/**
 * Sorts `count` pairs, whose keys are at most `range` above `base` and whose indices have `indexBits`, and gives the
 * address of the indices in their order. It pads the pairs to a multiple of 16, and needs as much room again at `spare`.
 * Its tables take the first 24 KiB of memory.
 */
export function sortBucket(
  count: u32,
  from: u32,
  base: u32,
  range: u32,
  indexBits: u32,
  spare: u32,
  spareBytes: u32,
): u32 {
  const bytes: u32 = (8 * count + 127) & ~127;
  // The padding has the greatest key, so it stays last.
  for (let at: u32 = 8 * count; at < bytes; at += 8) store<u64>(from + at, u64(base + range) << 32);
  const keyBits: u32 = 32 - clz(range);
  // A table with more digits than there are keys would take longer to sum than the keys take to move.
  const widest = max<u32>(LEAST_BITS, 32 - clz(count));
  const widestLow = min(widest, MOST_LOW_BITS);
  const high: u32 =
    keyBits > widestLow ? min(min(widest, MOST_HIGH_BITS), min(32 - indexBits, keyBits - LEAST_BITS)) : 0;
  let low = keyBits - high;
  const room = low <= widestLow ? guessRoom(count, low, spareBytes) : 0;
  let bases = i32x4.splat(base);
  while (low > (high > 0 ? widestLow : 0)) {
    const bits = low / ((low + widestLow - 1) / widestLow);
    movePairs(from, from + bytes, bases, bits, spare);
    const read = from;
    from = spare;
    spare = read;
    low -= bits;
    bases = i32x4.splat(0);
  }
  if (high > 0) sortByTwo(from, from + bytes, bases, low, high, spare, room);
  else
    for (let at: u32 = 0; at < bytes; at += 32)
      v128.store(from + (at >> 1), evens(v128.load(from + at), v128.load(from + at, 16)));
  return from;
}
