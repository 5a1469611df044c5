// Arvo's method, with a corner in a vector. The mirror guards each product against overflow, and this only looks for it.

import { timesX, timesY, timesZ } from '../../../bulk/lanes.as';
import { elementAt, storeTriple } from '../../../bulk/streams.as';

const MATRIX_BYTES: usize = 64;
const BOX_BYTES: usize = 24;
const LARGEST: f64 = f32.MAX_VALUE;

/** One row of the matrix at `m`, times whichever corner makes the least of it, or with `sign` −1 the most. */
function extent(m: usize, sign: f64, low: v128, high: v128): f32 {
  const x = sign * load<f32>(m);
  const y = sign * load<f32>(m, 16);
  const z = sign * load<f32>(m, 32);
  const sum =
    min(x * f32x4.extract_lane(low, 0), x * f32x4.extract_lane(high, 0)) +
    min(y * f32x4.extract_lane(low, 1), y * f32x4.extract_lane(high, 1)) +
    min(z * f32x4.extract_lane(low, 2), z * f32x4.extract_lane(high, 2));
  return f32(min(max(sign * sum + load<f32>(m, 48), -LARGEST), LARGEST));
}

/** A box that is empty or endless, by the reference's own steps in f64. */
function storeWithCare(lows: usize, highs: usize, m: usize, low: v128, high: v128, isEmpty: bool): void {
  const from = f32x4.max(low, constant<f32>(-f32.MAX_VALUE));
  const to = f32x4.min(high, constant<f32>(f32.MAX_VALUE));
  for (let row: usize = 0; row < 12; row += 4) {
    store<f32>(lows + row, isEmpty ? f32(LARGEST) : extent(m + row, 1, from, to));
    store<f32>(highs + row, isEmpty ? f32(-LARGEST) : extent(m + row, -1, from, to));
  }
}

export function aabbTransform(
  count: i32,
  lows: usize,
  lowStride: usize,
  highs: usize,
  highStride: usize,
  matrices: usize,
  matrixStride: i32,
  boxes: usize,
  boxStride: i32,
): void {
  for (let i = 0; i < count; i++, lows += lowStride, highs += highStride) {
    const m = elementAt(matrices, matrixStride, i, MATRIX_BYTES);
    const box = elementAt(boxes, boxStride, i, BOX_BYTES);
    const low = v128.load(box);
    const high = v128.load(box, 12);
    const x = v128.load(m);
    const y = v128.load(m, 16);
    const z = v128.load(m, 32);
    const origin = v128.load(m, 48);
    const xLow = timesX(x, low);
    const xHigh = timesX(x, high);
    const yLow = timesY(y, low);
    const yHigh = timesY(y, high);
    const zLow = timesZ(z, low);
    const zHigh = timesZ(z, high);
    // With the arguments in opposite orders, a NaN in either reaches one of the two sums.
    const least = f32x4.add(
      f32x4.add(f32x4.pmin(xLow, xHigh), f32x4.pmin(yLow, yHigh)),
      f32x4.add(f32x4.pmin(zLow, zHigh), origin),
    );
    const most = f32x4.add(
      f32x4.add(f32x4.pmax(xHigh, xLow), f32x4.pmax(yHigh, yLow)),
      f32x4.add(f32x4.pmax(zHigh, zLow), origin),
    );
    const empty = v128.and(f32x4.gt(low, high), i32x4(-1, -1, -1, 0));
    const finite = f32x4.lt(f32x4.sub(most, least), constant<f32>(Infinity));
    if (i32x4.all_true(v128.andnot(finite, empty))) {
      storeTriple(lows, least);
      storeTriple(highs, most);
    } else storeWithCare(lows, highs, m, low, high, v128.any_true(empty));
  }
}
