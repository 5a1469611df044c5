import { multiplyAdd, sumOfProducts, swapHalves, xs, ys, zs } from '../../../bulk/lanes.as';
import {
  AHEAD,
  BEHIND,
  CENTER,
  COLUMN_BYTES,
  DIRECTION_X,
  DIRECTION_Y,
  DIRECTION_Z,
  FIRST_SHARPNESS,
  IS_PAIR,
  LEAST_GAP,
  PAIRS,
  SPARE,
  STEPS,
} from './offsets';

/** While it runs, `extendAlong` has two vectors for each pair: the least along it in each lane, and the most. */
const RANGE_BYTES = 32;

function swapNeighbours(v: v128): v128 {
  return v128.shuffle<f32>(v, v, 1, 0, 3, 2);
}

/** The greatest lane, in all four. */
function greatestOf(v: v128): v128 {
  const halves = f32x4.pmax(v, swapHalves(v));
  return f32x4.pmax(halves, swapNeighbours(halves));
}

/** The sum of the lanes, in all four. */
function sumOf(v: v128): v128 {
  const halves = f32x4.add(v, swapHalves(v));
  return f32x4.add(halves, swapNeighbours(halves));
}

function extend(pair: i32, along: v128): void {
  const at = SPARE + RANGE_BYTES * pair;
  v128.store(at, f32x4.pmin(v128.load(at), along));
  v128.store(at, f32x4.pmax(v128.load(at, 16), along), 16);
}

/** The eleven forms of directions.ts, which are the pairs from `first` on. */
function extendForms(first: i32, a: v128, b: v128, c: v128): void {
  const sum = f32x4.add(b, c);
  const difference = f32x4.sub(b, c);
  extend(first, a);
  extend(first + 1, sum);
  extend(first + 2, difference);
  extend(first + 3, f32x4.add(f32x4.add(b, b), sum));
  extend(first + 4, f32x4.add(f32x4.add(b, b), difference));
  extend(first + 5, f32x4.add(sum, f32x4.add(c, c)));
  extend(first + 6, f32x4.sub(difference, f32x4.add(c, c)));
  extend(first + 7, f32x4.add(f32x4.add(a, a), sum));
  extend(first + 8, f32x4.sub(f32x4.add(a, a), sum));
  extend(first + 9, f32x4.add(f32x4.add(a, a), difference));
  extend(first + 10, f32x4.sub(f32x4.add(a, a), difference));
}

/** Grows the extents around any number of points, at a quarter of their scale so that no sum overflows. */
export function extendAlong(count: i32, points: usize, stride: usize): void {
  for (let pair = 0; pair < PAIRS; pair++) {
    v128.store(SPARE + RANGE_BYTES * pair, f32x4.neg(v128.load32_splat(BEHIND + 4 * pair)));
    v128.store(SPARE + RANGE_BYTES * pair, v128.load32_splat(AHEAD + 4 * pair), 16);
  }
  // The last point fills any lanes that are left over.
  const last = points + usize(count - 1) * stride;
  for (; count > 0; count -= 4, points += 4 * stride) {
    const a = v128.load(points);
    const b = v128.load(min(points + stride, last));
    const c = v128.load(min(points + 2 * stride, last));
    const d = v128.load(min(points + 3 * stride, last));
    const quarter = constant<f32>(0.25);
    let x = f32x4.mul(xs(a, b, c, d), quarter);
    let y = f32x4.mul(ys(a, b, c, d), quarter);
    let z = f32x4.mul(zs(a, b, c, d), quarter);
    // A bad point becomes NaN throughout, which pmin and pmax pass over as their second argument.
    const sum = f32x4.add(f32x4.add(x, y), z);
    const bad = f32x4.sub(sum, sum);
    x = f32x4.add(x, bad);
    y = f32x4.add(y, bad);
    z = f32x4.add(z, bad);
    extendForms(0, x, y, z);
    extendForms(PAIRS / 3, y, z, x);
    extendForms((2 * PAIRS) / 3, z, x, y);
  }
  for (let pair = 0; pair < PAIRS; pair++) {
    v128.store32_lane(BEHIND + 4 * pair, greatestOf(f32x4.neg(v128.load(SPARE + RANGE_BYTES * pair))), 0);
    v128.store32_lane(AHEAD + 4 * pair, greatestOf(v128.load(SPARE + RANGE_BYTES * pair, 16)), 0);
  }
}

/** 2^x, to within 8e-6 of itself, for x from −126 to 0. The last steps are so short that this moves no centre by 1e-6. */
function exp2(x: v128): v128 {
  // Floats near 1.5 × 2^23 are whole numbers, which count up in the low bits.
  const shifted = f32x4.add(x, constant<f32>(12582912));
  const rest = f32x4.sub(x, f32x4.sub(shifted, constant<f32>(12582912)));
  // The polynomial interpolates at Chebyshev nodes. Its two halves need not wait for each other.
  const low = multiplyAdd(rest, constant<f32>(0.240225301), constant<f32>(0.693136734));
  const high = multiplyAdd(rest, constant<f32>(0.00965671029), constant<f32>(0.0558382829));
  const power = multiplyAdd(rest, multiplyAdd(f32x4.mul(rest, rest), high, low), constant<f32>(1));
  return i32x4.add(power, i32x4.shl(shifted, 23));
}

/** The weight of a plane at that gap. The floor keeps subnormal numbers, which are slow on x86, out of the sums. */
function weightOf(gap: v128, top: v128, factor: v128): v128 {
  // Floats that are not positive have the opposite order of their bits.
  return exp2(i32x4.min_u(f32x4.mul(f32x4.sub(gap, top), factor), constant<f32>(-64)));
}

/** The descent of plain.ts, from the origin, for extents of which the greatest is 1. */
export function refineCenter(): void {
  const zero = f32x4.splat(0);
  let x = zero;
  let y = zero;
  let z = zero;
  for (let step = 0; step < STEPS; step++) {
    let top = f32x4.splat(f32(LEAST_GAP));
    for (let at = 0; at < COLUMN_BYTES; at += 16) {
      const xy = sumOfProducts(x, v128.load(at, DIRECTION_X), y, v128.load(at, DIRECTION_Y));
      const along = multiplyAdd(z, v128.load(at, DIRECTION_Z), xy);
      const ahead = f32x4.sub(v128.load(at, AHEAD), along);
      const behind = f32x4.add(v128.load(at, BEHIND), along);
      v128.store(at, ahead, SPARE);
      v128.store(at, behind, SPARE + COLUMN_BYTES);
      // Floats that are not negative have the order of their bits.
      top = i32x4.max_s(top, i32x4.max_s(f32x4.abs(ahead), f32x4.abs(behind)));
    }
    top = greatestOf(top);
    const sharpness = f32x4.splat(f32(FIRST_SHARPNESS + 2 * step));
    const factor = f32x4.div(f32x4.mul(sharpness, constant<f32>(1.44269504)), top);
    let pullX = zero;
    let pullY = zero;
    let pullZ = zero;
    let total = zero;
    for (let at = 0; at < COLUMN_BYTES; at += 16) {
      const ahead = weightOf(v128.load(at, SPARE), top, factor);
      const behind = weightOf(v128.load(at, SPARE + COLUMN_BYTES), top, factor);
      const net = f32x4.sub(ahead, behind);
      pullX = multiplyAdd(net, v128.load(at, DIRECTION_X), pullX);
      pullY = multiplyAdd(net, v128.load(at, DIRECTION_Y), pullY);
      pullZ = multiplyAdd(net, v128.load(at, DIRECTION_Z), pullZ);
      total = multiplyAdd(f32x4.add(ahead, behind), v128.load(at, IS_PAIR), total);
    }
    const stride = f32x4.div(f32x4.add(top, top), f32x4.mul(sharpness, sumOf(total)));
    x = multiplyAdd(stride, sumOf(pullX), x);
    y = multiplyAdd(stride, sumOf(pullY), y);
    z = multiplyAdd(stride, sumOf(pullZ), z);
  }
  v128.store32_lane(CENTER, x, 0);
  v128.store32_lane(CENTER, y, 0, 4);
  v128.store32_lane(CENTER, z, 0, 8);
}
