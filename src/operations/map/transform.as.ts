import {
  differenceOfProducts,
  sumOfProducts,
  timesW,
  timesX,
  timesY,
  timesZ,
  ws,
  xs,
  ys,
  zs,
} from '../../bulk/lanes.as';
import { storeTriple, storeVec3s, storeVec4s } from '../../bulk/streams.as';

/** The matrix with columns c0 to c3 times a point, before the division by w. */
function timesPoint(c0: v128, c1: v128, c2: v128, c3: v128, p: v128): v128 {
  return f32x4.add(f32x4.add(timesX(c0, p), timesY(c1, p)), f32x4.add(timesZ(c2, p), c3));
}

function timesVector(c0: v128, c1: v128, c2: v128, c3: v128, v: v128): v128 {
  return f32x4.add(f32x4.add(timesX(c0, v), timesY(c1, v)), f32x4.add(timesZ(c2, v), timesW(c3, v)));
}

function divideByW(h: v128): v128 {
  const w = v128.shuffle<f32>(h, h, 3, 3, 3, 3);
  return f32x4.div(h, v128.bitselect(constant<f32>(1), w, f32x4.eq(w, constant<f32>(0))));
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

/** Stores one column of each of four matrices, with 0 in its last row. */
function storeColumns(at: usize, stride: usize, x: v128, y: v128, z: v128, scale: v128): void {
  storeVec4s(at, stride, f32x4.mul(x, scale), f32x4.mul(y, scale), f32x4.mul(z, scale), constant<f32>(0));
}

export function mat4FromRotationTranslationScale(
  count: i32,
  out: usize,
  outStride: usize,
  q: usize,
  qStride: usize,
  t: usize,
  tStride: usize,
  s: usize,
  sStride: usize,
): void {
  for (; count > 0; count -= 4, out += 4 * outStride, q += 4 * qStride, t += 4 * tStride, s += 4 * sStride) {
    const q0 = v128.load(q);
    const q1 = v128.load(q + qStride);
    const q2 = v128.load(q + 2 * qStride);
    const q3 = v128.load(q + 3 * qStride);
    const s0 = v128.load(s);
    const s1 = v128.load(s + sStride);
    const s2 = v128.load(s + 2 * sStride);
    const s3 = v128.load(s + 3 * sStride);
    const t0 = v128.load(t);
    const t1 = v128.load(t + tStride);
    const t2 = v128.load(t + 2 * tStride);
    const t3 = v128.load(t + 3 * tStride);
    v128.store(out, f32x4.replace_lane(t0, 3, 1), 48);
    v128.store(out + outStride, f32x4.replace_lane(t1, 3, 1), 48);
    v128.store(out + 2 * outStride, f32x4.replace_lane(t2, 3, 1), 48);
    v128.store(out + 3 * outStride, f32x4.replace_lane(t3, 3, 1), 48);

    const x = xs(q0, q1, q2, q3);
    const y = ys(q0, q1, q2, q3);
    const z = zs(q0, q1, q2, q3);
    const w = ws(q0, q1, q2, q3);
    const x2 = f32x4.add(x, x);
    const y2 = f32x4.add(y, y);
    const z2 = f32x4.add(z, z);
    const one = constant<f32>(1);
    storeColumns(
      out,
      outStride,
      f32x4.sub(one, sumOfProducts(y, y2, z, z2)),
      sumOfProducts(x, y2, w, z2),
      differenceOfProducts(x, z2, w, y2),
      xs(s0, s1, s2, s3),
    );
    storeColumns(
      out + 16,
      outStride,
      differenceOfProducts(x, y2, w, z2),
      f32x4.sub(one, sumOfProducts(x, x2, z, z2)),
      sumOfProducts(y, z2, w, x2),
      ys(s0, s1, s2, s3),
    );
    storeColumns(
      out + 32,
      outStride,
      sumOfProducts(x, z2, w, y2),
      differenceOfProducts(y, z2, w, x2),
      f32x4.sub(one, sumOfProducts(x, x2, y, y2)),
      zs(s0, s1, s2, s3),
    );
  }
}

/** v + 2 × (w × t + turn) */
function addTwice(v: v128, w: v128, t: v128, turn: v128): v128 {
  const half = f32x4.add(f32x4.mul(w, t), turn);
  return f32x4.add(v, f32x4.add(half, half));
}

export function quatRotateVec3(
  count: i32,
  out: usize,
  outStride: usize,
  q: usize,
  qStride: usize,
  v: usize,
  vStride: usize,
): void {
  for (; count > 0; count -= 4, out += 4 * outStride, q += 4 * qStride, v += 4 * vStride) {
    const q0 = v128.load(q);
    const q1 = v128.load(q + qStride);
    const q2 = v128.load(q + 2 * qStride);
    const q3 = v128.load(q + 3 * qStride);
    const v0 = v128.load(v);
    const v1 = v128.load(v + vStride);
    const v2 = v128.load(v + 2 * vStride);
    const v3 = v128.load(v + 3 * vStride);
    const qx = xs(q0, q1, q2, q3);
    const qy = ys(q0, q1, q2, q3);
    const qz = zs(q0, q1, q2, q3);
    const qw = ws(q0, q1, q2, q3);
    const x = xs(v0, v1, v2, v3);
    const y = ys(v0, v1, v2, v3);
    const z = zs(v0, v1, v2, v3);
    const tx = differenceOfProducts(qy, z, qz, y);
    const ty = differenceOfProducts(qz, x, qx, z);
    const tz = differenceOfProducts(qx, y, qy, x);
    storeVec3s(
      out,
      outStride,
      addTwice(x, qw, tx, differenceOfProducts(qy, tz, qz, ty)),
      addTwice(y, qw, ty, differenceOfProducts(qz, tx, qx, tz)),
      addTwice(z, qw, tz, differenceOfProducts(qx, ty, qy, tx)),
    );
  }
}
