// Sampling and composing a crowd. clip.ts and skeleton.ts describe the tables.

import { multiplyAdd, sumOfProducts } from '../../../bulk/lanes.as';
import { storeTriple } from '../../../bulk/streams.as';
import { applyParents } from '../../../operations/hierarchy/cpu/simd.as';
import { quatSlerpShortest } from '../../../operations/map/cpu/slerp.as';
import { dot, transformDirection } from './vector.as';

const STEP = 0;
const CUBIC = 2;

/** For each time, writes the last key that is not after it, and how far it is from there to the next. */
function findKeys(
  count: i32,
  times: usize,
  timeline: usize,
  length: i32,
  keys: usize,
  fractions: usize,
): void {
  for (let i = 0; i < count; i++) {
    const time = load<f32>(times + 4 * i);
    let key = 0;
    for (let remaining = length; remaining > 1; remaining -= remaining >> 1) {
      const middle = key + (remaining >> 1);
      key = select(middle, key, load<f32>(timeline + 4 * middle) <= time);
    }
    const start = load<f32>(timeline + 4 * key);
    const span = load<f32>(timeline + 4 * min(key + 1, length - 1)) - start;
    store<i32>(keys + 4 * i, key);
    store<f32>(fractions + 4 * i, span > 0 ? max<f32>(0, (time - start) / span) : 0);
  }
}

/** `a` and `b` are the addresses of two keys, each an in-tangent, a value and an out-tangent. */
function hermite(a: usize, b: usize, span: f32, t: f32): v128 {
  const s: f32 = 1 - t;
  const start = sumOfProducts(
    f32x4.splat(1 + 2 * t),
    v128.load(a, 16),
    f32x4.splat(t * span),
    v128.load(a, 32),
  );
  const end = sumOfProducts(f32x4.splat(1 + 2 * s), v128.load(b, 16), f32x4.splat(-s * span), v128.load(b));
  return sumOfProducts(f32x4.splat(s * s), start, f32x4.splat(t * t), end);
}

function normalize(q: v128): v128 {
  const squared = dot(q, q);
  return f32x4.extract_lane(squared, 0) == 0 ? f32x4(0, 0, 0, 1) : f32x4.div(q, f32x4.sqrt(squared));
}

function storeValue(isRotation: bool, at: usize, value: v128): void {
  if (isRotation) v128.store(at, value);
  else storeTriple(at, value);
}

/**
 * Samples one channel at a time for all the characters, whose count is a multiple of 4, so that each branch is taken
 * many times over and slerps go four to a vector. `work` has room for 10 floats a character. Channels that
 * never change are written only if `first` is 0, because a call's later pieces find them still in place.
 */
export function sampleClip(
  count: i32,
  first: i32,
  joints: i32,
  table: usize,
  times: usize,
  work: usize,
  rotations: usize,
  translations: usize,
  scales: usize,
): void {
  const starts = work;
  const ends = work + 16 * count;
  const keys = work + 32 * count;
  const fractions = work + 36 * count;
  let searched: usize = 0;
  for (let channel = 0; channel < 3 * joints; channel++) {
    const isRotation = channel < joints;
    const stride: usize = (isRotation ? 16 : 12) * joints;
    let out = rotations + 16 * channel;
    if (!isRotation)
      out =
        channel < 2 * joints ? translations + 12 * (channel - joints) : scales + 12 * (channel - 2 * joints);
    const header = table + 16 * channel;
    const length = load<i32>(header);
    const interpolation = load<i32>(header, 4);
    const timeline = table + 4 * load<u32>(header, 8);
    const values = table + 4 * load<u32>(header, 12);
    if (length == 1) {
      const fixed = v128.load(values);
      if (first == 0) for (let i = 0; i < count; i++, out += stride) storeValue(isRotation, out, fixed);
      continue;
    }
    if (timeline != searched) findKeys(count, times, timeline, length, keys, fractions);
    searched = timeline;
    if (isRotation && interpolation != STEP && interpolation != CUBIC) {
      for (let i = 0; i < count; i++) {
        const key = load<i32>(keys + 4 * i);
        v128.store(starts + 16 * i, v128.load(values + 16 * key));
        v128.store(ends + 16 * i, v128.load(values + 16 * min(key + 1, length - 1)));
      }
      quatSlerpShortest(count, out, stride, starts, 16, ends, 16, fractions, 4);
      continue;
    }
    for (let i = 0; i < count; i++, out += stride) {
      const key = load<i32>(keys + 4 * i);
      const next = min(key + 1, length - 1);
      const t = load<f32>(fractions + 4 * i);
      let value = v128.load(values + 16 * key);
      if (interpolation == CUBIC) {
        const span = load<f32>(timeline + 4 * next) - load<f32>(timeline + 4 * key);
        value = hermite(values + 48 * key, values + 48 * next, span, t);
        if (isRotation) value = normalize(value);
      } else if (interpolation != STEP)
        value = multiplyAdd(f32x4.sub(v128.load(values + 16 * next), value), f32x4.splat(t), value);
      storeValue(isRotation, out, value);
    }
  }
}

/** Turns each character's local matrices into its skin matrices, in place. */
export function skinMatrices(count: i32, joints: i32, table: usize, matrices: usize): void {
  const pairs = table + 64 * joints;
  for (; count > 0; count--) {
    applyParents(joints, pairs, -1, matrices, 64);
    for (let bind = table; bind < pairs; bind += 64, matrices += 64) {
      const x = v128.load(matrices);
      const y = v128.load(matrices, 16);
      const z = v128.load(matrices, 32);
      v128.store(
        matrices,
        f32x4.add(transformDirection(x, y, z, v128.load(bind, 48)), v128.load(matrices, 48)),
        48,
      );
      v128.store(matrices, transformDirection(x, y, z, v128.load(bind)));
      v128.store(matrices, transformDirection(x, y, z, v128.load(bind, 16)), 16);
      v128.store(matrices, transformDirection(x, y, z, v128.load(bind, 32)), 32);
    }
  }
}
