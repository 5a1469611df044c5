import { timesW, timesX, timesY, timesZ, ws } from '../../../bulk/lanes.as';
import { elementAt, storeTriple } from '../../../bulk/streams.as';

const MATRIX_BYTES: usize = 64;

/** The matrix with columns c0 to c3 times a point, before the division by w. */
function timesPoint(c0: v128, c1: v128, c2: v128, c3: v128, p: v128): v128 {
  return f32x4.add(f32x4.add(timesX(c0, p), timesY(c1, p)), f32x4.add(timesZ(c2, p), c3));
}

/** The same for the matrix at `m` and the point at `p`. */
function timesPointAt(m: usize, p: usize): v128 {
  return timesPoint(v128.load(m), v128.load(m, 16), v128.load(m, 32), v128.load(m, 48), v128.load(p));
}

function timesVector(c0: v128, c1: v128, c2: v128, c3: v128, v: v128): v128 {
  return f32x4.add(f32x4.add(timesX(c0, v), timesY(c1, v)), f32x4.add(timesZ(c2, v), timesW(c3, v)));
}

/** An affine matrix gives an endless point a w of NaN, which counts as 1, as it does when the division is skipped. */
function divideByW(h: v128): v128 {
  const w = v128.shuffle<f32>(h, h, 3, 3, 3, 3);
  return f32x4.div(h, v128.bitselect(w, constant<f32>(1), f32x4.gt(f32x4.abs(w), constant<f32>(0))));
}

/** Stores four points, divided by their w unless `isUnit` says that it is 1. */
function storePoints(out: usize, stride: usize, isUnit: bool, a: v128, b: v128, c: v128, d: v128): void {
  if (!isUnit) {
    a = divideByW(a);
    b = divideByW(b);
    c = divideByW(c);
    d = divideByW(d);
  }
  if (stride == 12) {
    // Each store covers the w of the one before.
    v128.store(out, a);
    v128.store(out, b, 12);
    v128.store(out, c, 24);
  } else {
    storeTriple(out, a);
    storeTriple(out + stride, b);
    storeTriple(out + 2 * stride, c);
  }
  storeTriple(out + 3 * stride, d);
}

/** A point is a vector here, which needs no shuffles. */
export function mat4TransformPoint(
  count: i32,
  out: usize,
  outStride: usize,
  m: usize,
  mStride: i32,
  p: usize,
  pStride: usize,
): void {
  if (mStride != 0) {
    for (let i = 0; i < count; i += 4, out += 4 * outStride, p += 4 * pStride) {
      const a = timesPointAt(elementAt(m, mStride, i, MATRIX_BYTES), p);
      const b = timesPointAt(elementAt(m, mStride, i + 1, MATRIX_BYTES), p + pStride);
      const c = timesPointAt(elementAt(m, mStride, i + 2, MATRIX_BYTES), p + 2 * pStride);
      const d = timesPointAt(elementAt(m, mStride, i + 3, MATRIX_BYTES), p + 3 * pStride);
      storePoints(out, outStride, i32x4.all_true(f32x4.eq(ws(a, b, c, d), constant<f32>(1))), a, b, c, d);
    }
    return;
  }
  const c0 = v128.load(m);
  const c1 = v128.load(m, 16);
  const c2 = v128.load(m, 32);
  const c3 = v128.load(m, 48);
  const affine = i32x4.all_true(f32x4.eq(ws(c0, c1, c2, c3), f32x4(0, 0, 0, 1)));
  for (; count > 0; count -= 4, out += 4 * outStride, p += 4 * pStride) {
    const a = timesPoint(c0, c1, c2, c3, v128.load(p));
    const b = timesPoint(c0, c1, c2, c3, v128.load(p + pStride));
    const c = timesPoint(c0, c1, c2, c3, v128.load(p + 2 * pStride));
    const d = timesPoint(c0, c1, c2, c3, v128.load(p + 3 * pStride));
    storePoints(out, outStride, affine, a, b, c, d);
  }
}

export function mat4Multiply(
  count: i32,
  out: usize,
  outStride: usize,
  lefts: usize,
  leftStride: i32,
  rights: usize,
  rightStride: i32,
): void {
  for (let i = 0; i < count; i++, out += outStride) {
    const a = elementAt(lefts, leftStride, i, MATRIX_BYTES);
    const b = elementAt(rights, rightStride, i, MATRIX_BYTES);
    const a0 = v128.load(a);
    const a1 = v128.load(a, 16);
    const a2 = v128.load(a, 32);
    const a3 = v128.load(a, 48);
    const c0 = timesVector(a0, a1, a2, a3, v128.load(b));
    const c1 = timesVector(a0, a1, a2, a3, v128.load(b, 16));
    const c2 = timesVector(a0, a1, a2, a3, v128.load(b, 32));
    const c3 = timesVector(a0, a1, a2, a3, v128.load(b, 48));
    v128.store(out, c0);
    v128.store(out, c1, 16);
    v128.store(out, c2, 32);
    v128.store(out, c3, 48);
  }
}
