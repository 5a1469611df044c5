// Samples one path of a piece of a crowd. It takes one channel at a time for all the characters, so that each branch
// is taken many times over. offsets.ts describes the clip's table and the working space.

import { multiplyAdd, sumOfProducts } from '../../../bulk/lanes.as';
import { storeTriple } from '../../../bulk/streams.as';
import { quatSlerpShortest } from '../../../operations/map/cpu/slerp.as';
import {
  CELLS_PER_KEY,
  CHANNEL_INTERPOLATION,
  CHANNEL_TIMELINE,
  CHANNEL_VALUE,
  CHANNEL_WORDS,
  CONSTANT,
  CUBIC,
  LINEAR,
  SAMPLE_ENDS,
  SAMPLE_FRACTIONS,
  SAMPLE_NEXT_ROWS,
  SAMPLE_ROWS,
  SAMPLE_SPANS,
  SAMPLE_STARTS,
  SAMPLE_TIMES,
  SAMPLE_VALUES,
  STEP,
  TIMELINE_CELLS_PER_SECOND,
  TIMELINE_KEYS,
  TIMELINE_ROW_WORDS,
  TIMELINE_SEARCH_KEYS,
  TIMELINE_TIMES,
  VECTOR_WORDS,
} from '../offsets';
import { dot } from './vector.as';

const VECTOR_BYTES = 4 * VECTOR_WORDS;
const QUAT_BYTES = 16;
const VEC3_BYTES = 12;
const WEIGHT_BYTES = 4;

/** The word at each of four indices of an array. */
function gatherWords(array: usize, indices: v128): v128 {
  const at = i32x4.add(i32x4.splat(i32(array)), i32x4.shl(indices, 2));
  const two = v128.load32_lane(i32x4.extract_lane(at, 1), v128.load32_zero(i32x4.extract_lane(at, 0)), 1);
  return v128.load32_lane(i32x4.extract_lane(at, 3), v128.load32_lane(i32x4.extract_lane(at, 2), two, 2), 3);
}

/** Finds where each character's time is, four at once. Its key is the last that is not after it, or else the first. */
function findKeys(count: i32, timeline: usize, work: usize): void {
  const keyCount = load<i32>(timeline, 4 * TIMELINE_KEYS);
  const searchKeys = load<i32>(timeline, 4 * TIMELINE_SEARCH_KEYS);
  const rowBytes = i32x4.splat(4 * load<i32>(timeline, 4 * TIMELINE_ROW_WORDS));
  const cellsPerSecond = v128.load32_splat(timeline, 4 * TIMELINE_CELLS_PER_SECOND);
  const times = timeline + 4 * TIMELINE_TIMES;
  const firstTime = v128.load32_splat(times);
  const lastKey = i32x4.splat(keyCount - 1);
  const lastCell = i32x4.splat(CELLS_PER_KEY * keyCount - 1);
  const zero = f32x4.splat(0);
  const end = work + 4 * count;
  // Each step is taken for all the characters before the next, so that their loads wait for memory together.
  for (let at = work; at < end; at += VECTOR_BYTES) {
    const elapsed = f32x4.sub(v128.load(at, 4 * SAMPLE_TIMES), firstTime);
    // The conversion saturates, so NaN and every time before the first key are in cell 0.
    const cell = i32x4.min_u(i32x4.trunc_sat_f32x4_u(f32x4.mul(elapsed, cellsPerSecond)), lastCell);
    v128.store(at, gatherWords(times + 4 * keyCount, cell), 4 * SAMPLE_ROWS);
  }
  for (let remaining = searchKeys; remaining > 1; remaining -= remaining >> 1) {
    for (let at = work; at < end; at += VECTOR_BYTES) {
      const key = v128.load(at, 4 * SAMPLE_ROWS);
      const middle = i32x4.add(key, i32x4.splat(remaining >> 1));
      const isReached = f32x4.le(gatherWords(times, middle), v128.load(at, 4 * SAMPLE_TIMES));
      v128.store(at, v128.bitselect(middle, key, isReached), 4 * SAMPLE_ROWS);
    }
  }
  for (; work < end; work += VECTOR_BYTES) {
    const time = v128.load(work, 4 * SAMPLE_TIMES);
    const key = v128.load(work, 4 * SAMPLE_ROWS);
    const next = i32x4.min_s(i32x4.add(key, constant<i32>(1)), lastKey);
    const before = gatherWords(times, key);
    const span = f32x4.sub(gatherWords(times, next), before);
    const fraction = f32x4.max(zero, f32x4.div(f32x4.sub(time, before), span));
    v128.store(work, i32x4.mul(key, rowBytes), 4 * SAMPLE_ROWS);
    v128.store(work, i32x4.mul(next, rowBytes), 4 * SAMPLE_NEXT_ROWS);
    v128.store(work, span, 4 * SAMPLE_SPANS);
    v128.store(work, v128.and(fraction, f32x4.gt(span, zero)), 4 * SAMPLE_FRACTIONS);
  }
}

/** `a` and `b` are the addresses of two values, which have their tangents beside them. */
function hermite(a: usize, b: usize, span: f32, t: f32): v128 {
  const s: f32 = 1 - t;
  const aTangent = v128.load(a + VECTOR_BYTES);
  const bTangent = v128.load(b - VECTOR_BYTES);
  const start = sumOfProducts(f32x4.splat(1 + 2 * t), v128.load(a), f32x4.splat(t * span), aTangent);
  const end = sumOfProducts(f32x4.splat(1 + 2 * s), v128.load(b), f32x4.splat(-s * span), bTangent);
  return sumOfProducts(f32x4.splat(s * s), start, f32x4.splat(t * t), end);
}

function normalize(q: v128): v128 {
  const squared = dot(q, q);
  return f32x4.extract_lane(squared, 0) == 0 ? f32x4(0, 0, 0, 1) : f32x4.div(q, f32x4.sqrt(squared));
}

/** Writes one channel's value, of `bytes`, for every character, `stride` bytes apart. */
function sampleChannel(
  bytes: i32,
  interpolation: i32,
  count: i32,
  column: usize,
  work: usize,
  out: usize,
  stride: usize,
): void {
  for (; count > 0; count--, work += 4, out += stride) {
    const a = interpolation == CONSTANT ? column : column + load<u32>(work, 4 * SAMPLE_ROWS);
    let value = v128.load(a);
    if (interpolation == LINEAR || interpolation == CUBIC) {
      const b = column + load<u32>(work, 4 * SAMPLE_NEXT_ROWS);
      const t = load<f32>(work, 4 * SAMPLE_FRACTIONS);
      if (interpolation == LINEAR) value = multiplyAdd(f32x4.sub(v128.load(b), value), f32x4.splat(t), value);
      else {
        value = hermite(a, b, load<f32>(work, 4 * SAMPLE_SPANS), t);
        if (bytes == QUAT_BYTES) value = normalize(value);
      }
    }
    if (bytes == QUAT_BYTES) v128.store(out, value);
    else if (bytes == VEC3_BYTES) storeTriple(out, value);
    else v128.store32_lane(out, value, 0);
  }
}

/** The same for a linear rotation. Slerps go four to a vector, so it may write up to three characters past the last. */
function slerpChannel(count: i32, column: usize, work: usize, out: usize, stride: usize): void {
  const starts = work + 4 * SAMPLE_STARTS;
  const ends = work + 4 * SAMPLE_ENDS;
  for (let i = 0; i < count; i++) {
    v128.store(starts + VECTOR_BYTES * i, v128.load(column + load<u32>(work + 4 * i, 4 * SAMPLE_ROWS)));
    v128.store(ends + VECTOR_BYTES * i, v128.load(column + load<u32>(work + 4 * i, 4 * SAMPLE_NEXT_ROWS)));
  }
  quatSlerpShortest(
    (count + 3) & ~3,
    out,
    stride,
    starts,
    VECTOR_BYTES,
    ends,
    VECTOR_BYTES,
    work + 4 * SAMPLE_FRACTIONS,
    4,
  );
}

/**
 * Samples `joints` channels, from the one at `channel`. Constant ones are written only for the first piece, because
 * later pieces find them still in place.
 */
function samplePath(
  bytes: i32,
  count: i32,
  joints: i32,
  table: usize,
  channel: usize,
  work: usize,
  isFirst: bool,
): void {
  const stride = bytes * joints;
  let searched: usize = 0;
  for (let out = work + 4 * SAMPLE_VALUES; joints > 0; joints--, channel += 4 * CHANNEL_WORDS, out += bytes) {
    const interpolation = load<i32>(channel, 4 * CHANNEL_INTERPOLATION);
    const column = table + 4 * load<u32>(channel, 4 * CHANNEL_VALUE);
    if (interpolation == CONSTANT) {
      if (isFirst) sampleChannel(bytes, CONSTANT, count, column, work, out, stride);
      continue;
    }
    const timeline = table + 4 * load<u32>(channel, 4 * CHANNEL_TIMELINE);
    if (timeline != searched) findKeys(count, timeline, work);
    searched = timeline;
    // Each call is inlined with its own constant, so the loops have no tests in them.
    if (interpolation == STEP) sampleChannel(bytes, STEP, count, column, work, out, stride);
    else if (interpolation == CUBIC) sampleChannel(bytes, CUBIC, count, column, work, out, stride);
    else if (bytes == QUAT_BYTES) slerpChannel(count, column, work, out, stride);
    else sampleChannel(bytes, LINEAR, count, column, work, out, stride);
  }
}

export function sampleVectors(
  count: i32,
  joints: i32,
  table: usize,
  channel: usize,
  work: usize,
  isFirst: bool,
): void {
  samplePath(VEC3_BYTES, count, joints, table, channel, work, isFirst);
}

export function sampleRotations(
  count: i32,
  joints: i32,
  table: usize,
  channel: usize,
  work: usize,
  isFirst: bool,
): void {
  samplePath(QUAT_BYTES, count, joints, table, channel, work, isFirst);
}

export function sampleWeights(
  count: i32,
  weights: i32,
  table: usize,
  channel: usize,
  work: usize,
  isFirst: bool,
): void {
  samplePath(WEIGHT_BYTES, count, weights, table, channel, work, isFirst);
}
