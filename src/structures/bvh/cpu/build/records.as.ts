// The records of items that a build reorders, and what its ways of cutting them share. A run of records is given by the
// addresses of its start and its end, and an axis by the offset of its float in a record.

import { LANES } from '../../offsets';
import { RECORD_WORDS } from '../exchange';
import { SPARE_AT, VECTOR } from '../layout.as';

export const RECORD_BYTES: usize = 4 * RECORD_WORDS;
/** The records of one full leaf. */
export const LEAF_RECORDS: usize = RECORD_BYTES * LANES;
export const ID: usize = 12;
export const CODE: usize = VECTOR + 12;
/** An id and a code have this bit set. They pass through float arithmetic beside a corner, where a subnormal is slow. */
export const NORMAL_FLOAT: i32 = 1 << 30;

/** What `measure` finds: the least of a run's doubled centers on each axis, and how far they spread from there. */
export const LEAST_AT: usize = SPARE_AT;
export const SPREAD_AT: usize = LEAST_AT + VECTOR;
/** Centers that spread less than this are taken to be in one place. */
export const LEAST_SPREAD: f32 = 1e-30;
/** The state of the build, and then room for the bins or counts of one cut. */
export const BUILD_AT: usize = SPREAD_AT + VECTOR;
export const TABLE_AT: usize = BUILD_AT + 1024;

export function countOf(start: usize, end: usize): i32 {
  return i32((end - start) / RECORD_BYTES);
}

/** Twice the center of a record's box. */
export function centerOf(record: usize): v128 {
  return f32x4.add(v128.load(record), v128.load(record, VECTOR));
}

export function centerOn(axis: usize, record: usize): f32 {
  return load<f32>(record + axis) + load<f32>(record + axis, VECTOR);
}

export function copy(to: usize, from: usize): void {
  v128.store(to, v128.load(from));
  v128.store(to, v128.load(from, VECTOR), VECTOR);
}

function swap(a: usize, b: usize): void {
  const low = v128.load(a);
  const high = v128.load(a, VECTOR);
  copy(a, b);
  v128.store(b, low);
  v128.store(b, high, VECTOR);
}

/** A cut in the middle, with whole leaves before it. */
export function halve(start: usize, end: usize): usize {
  return start + ((end - start + 2 * LEAF_RECORDS - RECORD_BYTES) / (2 * LEAF_RECORDS)) * LEAF_RECORDS;
}

/** Measures a run's centers, and gives the axis on which they spread most. */
export function measure(start: usize, end: usize): usize {
  let low = constant<f32>(Infinity);
  let high = constant<f32>(-Infinity);
  for (let at = start; at < end; at += RECORD_BYTES) {
    const center = centerOf(at);
    low = f32x4.pmin(low, center);
    high = f32x4.pmax(high, center);
  }
  v128.store(LEAST_AT, low);
  v128.store(SPREAD_AT, f32x4.sub(high, low));
  const axis = select<usize>(4, 0, load<f32>(SPREAD_AT, 4) > load<f32>(SPREAD_AT));
  return select<usize>(8, axis, load<f32>(SPREAD_AT, 8) > load<f32>(axis, SPREAD_AT));
}

/**
 * Puts first the records whose center is less than `limit` past the least, when scaled, and gives where the rest start.
 * It is Lomuto's partition, which swaps every record so that it needs no branch.
 */
export function partition(start: usize, end: usize, axis: usize, scale: f32, limit: f32): usize {
  const least = load<f32>(axis, LEAST_AT);
  let cut = start;
  for (let at = start; at < end; at += RECORD_BYTES) {
    const isBefore = (centerOn(axis, at) - least) * scale < limit;
    swap(at, cut);
    cut += usize(isBefore) * RECORD_BYTES;
  }
  return cut;
}

/** The record that is farthest along the axis, in the direction of `sign`. */
function farthest(start: usize, end: usize, axis: usize, sign: f32): usize {
  let best = start;
  let most = f32(-Infinity);
  for (let at = start; at < end; at += RECORD_BYTES) {
    const center = sign * centerOn(axis, at);
    best = select(at, best, center > most);
    most = max(most, center);
  }
  return best;
}

/** Moves a cut forward or back by some items, which are those nearest to it along the axis. */
export function moveCut(start: usize, cut: usize, end: usize, axis: usize, items: i32): usize {
  for (; items < 0; items++, cut -= RECORD_BYTES) swap(farthest(start, cut, axis, 1), cut - RECORD_BYTES);
  for (; items > 0; items--, cut += RECORD_BYTES) swap(farthest(cut, end, axis, -1), cut);
  return cut;
}

/** Up to this many items, a cut is moved to where it leaves no leaf part empty. */
export const MOST_TO_ROUND: i32 = 32;
