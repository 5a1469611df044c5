// The cut of a quick build: where the highest bit of the items' Morton codes changes, as in Lauterbach and others (2009).
//
// The codes are short. A run whose codes are all the same gets new ones, on a grid around its own centers. So an outlier,
// which puts all the other items in one cell, costs only one more sort.

import { LANES } from '../../offsets';
import { VECTOR } from '../layout.as';
import {
  centerOf,
  CODE,
  copy,
  countOf,
  halve,
  LEAST_AT,
  LEAST_SPREAD,
  measure,
  MOST_TO_ROUND,
  NORMAL_FLOAT,
  partition,
  RECORD_BYTES,
  moveCut,
  SPREAD_AT,
  TABLE_AT,
} from './records.as';

/** The cells on each axis. Their six bits make a code of two digits. */
const CELLS: f32 = 64;
const DIGIT_BITS = 9;
const DIGITS = 1 << DIGIT_BITS;
const LOW_COUNTS = TABLE_AT;
const HIGH_COUNTS = TABLE_AT + 4 * DIGITS;

function codeOf(record: usize): i32 {
  return load<i32>(record, CODE);
}

/** Puts two zeros between the bits of each lane. */
function spreadBits(bits: v128): v128 {
  bits = v128.and(v128.or(bits, i32x4.shl(bits, 8)), constant<i32>(0x300f));
  bits = v128.and(v128.or(bits, i32x4.shl(bits, 4)), constant<i32>(0x30c3));
  return v128.and(v128.or(bits, i32x4.shl(bits, 2)), constant<i32>(0x9249));
}

function counterOf(counts: usize, code: i32, shift: i32): usize {
  return counts + 4 * ((code >> shift) & (DIGITS - 1));
}

/** One pass of a radix sort. The counts are in bytes of records. */
function scatter(from: usize, to: usize, bytes: usize, counts: usize, shift: i32): void {
  for (let at = counts; at < counts + 4 * DIGITS; at += 4) {
    const size = load<usize>(at);
    store<usize>(at, to);
    to += size;
  }
  for (let at = from; at < from + bytes; at += RECORD_BYTES) {
    const counter = counterOf(counts, codeOf(at), shift);
    const place = load<usize>(counter);
    store<usize>(counter, place + RECORD_BYTES);
    copy(place, at);
  }
}

function tally(counter: usize): void {
  store<usize>(counter, load<usize>(counter) + RECORD_BYTES);
}

/** Gives the measured run new codes, on a grid of cubes, and sorts it by them. */
function sortByCode(start: usize, end: usize, spread: f32, spare: usize): void {
  const least = v128.load(LEAST_AT);
  const scale = f32x4.splat((CELLS - 0.01) / spread);
  for (let at = TABLE_AT; at < TABLE_AT + 8 * DIGITS; at += VECTOR) v128.store(at, i32x4.splat(0));
  for (let at = start; at < end; at += RECORD_BYTES) {
    const bits = spreadBits(i32x4.trunc_sat_f32x4_s(f32x4.mul(f32x4.sub(centerOf(at), least), scale)));
    const code =
      (i32x4.extract_lane(bits, 0) << 2) | (i32x4.extract_lane(bits, 2) << 1) | i32x4.extract_lane(bits, 1);
    store<i32>(at, code | NORMAL_FLOAT, CODE);
    tally(counterOf(LOW_COUNTS, code, 0));
    tally(counterOf(HIGH_COUNTS, code, DIGIT_BITS));
  }
  scatter(start, spare, end - start, LOW_COUNTS, 0);
  scatter(spare, start, end - start, HIGH_COUNTS, DIGIT_BITS);
}

/** The first record of a sorted run that has the highest bit in which its codes differ. */
function firstChange(start: usize, end: usize): usize {
  const bit = 1 << (31 - clz(codeOf(start) ^ codeOf(end - RECORD_BYTES)));
  for (let count = countOf(start, end); count > 1; count -= count >> 1) {
    const middle = start + RECORD_BYTES * (count >> 1);
    start = select(start, middle, codeOf(middle) & bit);
  }
  return start + RECORD_BYTES;
}

/** Cells would leave the leaves of a short run part empty. So it is cut near its middle, after a whole number of them. */
function cutAcross(start: usize, end: usize, axis: usize, spread: f32): usize {
  const cut = partition(start, end, axis, 2, spread);
  const before = countOf(start, cut);
  const leaves = min(max((before + LANES / 2) / LANES, 1), (countOf(start, end) - 1) / LANES);
  return moveCut(start, cut, end, axis, LANES * leaves - before);
}

/** As `cutByArea` does. `spare` has room for the run. */
// @noinline
export function cutByCode(start: usize, end: usize, spare: usize): usize {
  const isShort = countOf(start, end) <= MOST_TO_ROUND;
  if (isShort || codeOf(start) == codeOf(end - RECORD_BYTES)) {
    const axis = measure(start, end);
    const spread = load<f32>(axis, SPREAD_AT);
    if (!(spread > LEAST_SPREAD)) return halve(start, end);
    if (isShort) return cutAcross(start, end, axis, spread);
    sortByCode(start, end, spread, spare);
  }
  return firstChange(start, end);
}
