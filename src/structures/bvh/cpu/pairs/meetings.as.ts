// The meetings of meetings.ts, as kernels find them.

import { HIGH, X, Y, Z } from '../layout.as';

function evenBytes(a: v128, b: v128): v128 {
  return v128.shuffle<u8>(a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
}

/** A byte for each lane of four comparisons. */
function bytesOf(a: v128, b: v128, c: v128, d: v128): v128 {
  return evenBytes(evenBytes(a, b), evenBytes(c, d));
}

/** Four comparisons as the four rows. */
export function rowsOf(a: v128, b: v128, c: v128, d: v128): i32 {
  return i8x16.bitmask(bytesOf(a, b, c, d));
}

/** Makes rows of the columns, by swapping single bits across the diagonal and then blocks of four. */
export function transposed(bits: i32): i32 {
  const singles = (bits ^ (bits >> 3)) & 0x0a0a;
  bits ^= singles | (singles << 3);
  const blocks = (bits ^ (bits >> 6)) & 0x00cc;
  return bits ^ (blocks | (blocks << 6));
}

/** One lane, in all four. It is quicker than a load, which may have to check its address. */
export function laneOf(v: v128, lane: i32): v128 {
  if (lane == 0) return v128.shuffle<f32>(v, v, 0, 0, 0, 0);
  if (lane == 1) return v128.shuffle<f32>(v, v, 1, 1, 1, 1);
  return lane == 2 ? v128.shuffle<f32>(v, v, 2, 2, 2, 2) : v128.shuffle<f32>(v, v, 3, 3, 3, 3);
}

function overlaps(row: i32, rowLow: v128, rowHigh: v128, low: v128, high: v128): v128 {
  return v128.and(f32x4.le(laneOf(rowLow, row), high), f32x4.le(low, laneOf(rowHigh, row)));
}

function meetOn(axis: usize, rows: usize, columns: usize): v128 {
  const rowLow = v128.load(rows + axis);
  const rowHigh = v128.load(rows + axis, HIGH);
  const low = v128.load(columns + axis);
  const high = v128.load(columns + axis, HIGH);
  return bytesOf(
    overlaps(0, rowLow, rowHigh, low, high),
    overlaps(1, rowLow, rowHigh, low, high),
    overlaps(2, rowLow, rowHigh, low, high),
    overlaps(3, rowLow, rowHigh, low, high),
  );
}

/** Which boxes touch. Each four are laid out as in a node, and one with a NaN touches nothing. */
export function meetBoxes(rows: usize, columns: usize): i32 {
  return i8x16.bitmask(
    v128.and(v128.and(meetOn(Z, rows, columns), meetOn(Y, rows, columns)), meetOn(X, rows, columns)),
  );
}
