import { timesW, timesX, timesY, timesZ, ws } from '../../../bulk/lanes.as';
import { storeTriple } from '../../../bulk/streams.as';

/** The matrix with columns c0 to c3 times a point, before the division by w. */
function timesPoint(c0: v128, c1: v128, c2: v128, c3: v128, p: v128): v128 {
  return f32x4.add(f32x4.add(timesX(c0, p), timesY(c1, p)), f32x4.add(timesZ(c2, p), c3));
}

function timesVector(c0: v128, c1: v128, c2: v128, c3: v128, v: v128): v128 {
  return f32x4.add(f32x4.add(timesX(c0, v), timesY(c1, v)), f32x4.add(timesZ(c2, v), timesW(c3, v)));
}

/** An affine matrix gives an endless point a w of NaN, which counts as 1, as it does when the division is skipped. */
function divideByW(h: v128): v128 {
  const w = v128.shuffle<f32>(h, h, 3, 3, 3, 3);
  return f32x4.div(h, v128.bitselect(w, constant<f32>(1), f32x4.gt(f32x4.abs(w), constant<f32>(0))));
}

/** A point is a vector here, which needs no shuffles. */
export function mat4TransformPoint(
  count: i32,
  out: usize,
  outStride: usize,
  m: usize,
  mStride: usize,
  p: usize,
  pStride: usize,
): void {
  if (mStride != 0) {
    for (; count > 0; count--, out += outStride, m += mStride, p += pStride) {
      const h = timesPoint(v128.load(m), v128.load(m, 16), v128.load(m, 32), v128.load(m, 48), v128.load(p));
      storeTriple(out, divideByW(h));
    }
    return;
  }
  const c0 = v128.load(m);
  const c1 = v128.load(m, 16);
  const c2 = v128.load(m, 32);
  const c3 = v128.load(m, 48);
  const affine = i32x4.all_true(f32x4.eq(ws(c0, c1, c2, c3), f32x4(0, 0, 0, 1)));
  for (; count > 0; count -= 4, out += 4 * outStride, p += 4 * pStride) {
    let a = timesPoint(c0, c1, c2, c3, v128.load(p));
    let b = timesPoint(c0, c1, c2, c3, v128.load(p + pStride));
    let c = timesPoint(c0, c1, c2, c3, v128.load(p + 2 * pStride));
    let d = timesPoint(c0, c1, c2, c3, v128.load(p + 3 * pStride));
    if (!affine) {
      a = divideByW(a);
      b = divideByW(b);
      c = divideByW(c);
      d = divideByW(d);
    }
    if (outStride == 12) {
      // Each store covers the w of the one before.
      v128.store(out, a);
      v128.store(out, b, 12);
      v128.store(out, c, 24);
    } else {
      storeTriple(out, a);
      storeTriple(out + outStride, b);
      storeTriple(out + 2 * outStride, c);
    }
    storeTriple(out + 3 * outStride, d);
  }
}

export function mat4Multiply(
  count: i32,
  out: usize,
  outStride: usize,
  a: usize,
  aStride: usize,
  b: usize,
  bStride: usize,
): void {
  for (; count > 0; count--, out += outStride, a += aStride, b += bStride) {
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
