import { sumOfProducts, ws, xs, ys, zs } from '../../../bulk/lanes.as';
import { storeVec3s, storeVec4s } from '../../../bulk/streams.as';

// Outside these bounds a sum of squares may have underflowed or overflowed.

function isTiny(squared: v128): v128 {
  return f32x4.lt(squared, constant<f32>(1e-30));
}

function isHuge(squared: v128): v128 {
  return f32x4.gt(squared, constant<f32>(1e30));
}

/** A factor that brings each vector within the bounds. It is a power of two, and 1 for those already there. */
function rescaling(squared: v128): v128 {
  const down = v128.bitselect(constant<f32>(2.0 ** -70), constant<f32>(1), isHuge(squared));
  return v128.bitselect(constant<f32>(2.0 ** 90), down, isTiny(squared));
}

/** 1 in the lanes that are zero, and 0 in the others. */
function oneWhereZero(squared: v128): v128 {
  return v128.and(constant<f32>(1), f32x4.eq(squared, constant<f32>(0)));
}

export function vec3Normalize(count: i32, out: usize, outStride: usize, v: usize, vStride: usize): void {
  for (; count > 0; count -= 4, out += 4 * outStride, v += 4 * vStride) {
    const v0 = v128.load(v);
    const v1 = v128.load(v + vStride);
    const v2 = v128.load(v + 2 * vStride);
    const v3 = v128.load(v + 3 * vStride);
    let x = xs(v0, v1, v2, v3);
    let y = ys(v0, v1, v2, v3);
    let z = zs(v0, v1, v2, v3);
    let squared = f32x4.add(sumOfProducts(x, x, y, y), f32x4.mul(z, z));
    if (v128.any_true(v128.or(isTiny(squared), isHuge(squared)))) {
      const factor = rescaling(squared);
      x = f32x4.mul(x, factor);
      y = f32x4.mul(y, factor);
      z = f32x4.mul(z, factor);
      squared = f32x4.add(sumOfProducts(x, x, y, y), f32x4.mul(z, z));
      squared = f32x4.add(squared, oneWhereZero(squared));
    }
    // Dividing, unlike a product with the inverse, gives exactly 1 for a vector along an axis.
    const length = f32x4.sqrt(squared);
    storeVec3s(out, outStride, f32x4.div(x, length), f32x4.div(y, length), f32x4.div(z, length));
  }
}

/** Normalises four quaternions and stores them. */
export function storeUnitQuats(out: usize, stride: usize, q0: v128, q1: v128, q2: v128, q3: v128): void {
  let x = xs(q0, q1, q2, q3);
  let y = ys(q0, q1, q2, q3);
  let z = zs(q0, q1, q2, q3);
  let w = ws(q0, q1, q2, q3);
  let squared = f32x4.add(sumOfProducts(x, x, y, y), sumOfProducts(z, z, w, w));
  if (v128.any_true(v128.or(isTiny(squared), isHuge(squared)))) {
    const factor = rescaling(squared);
    x = f32x4.mul(x, factor);
    y = f32x4.mul(y, factor);
    z = f32x4.mul(z, factor);
    w = f32x4.mul(w, factor);
    squared = f32x4.add(sumOfProducts(x, x, y, y), sumOfProducts(z, z, w, w));
    w = v128.bitselect(constant<f32>(1), w, f32x4.eq(squared, constant<f32>(0)));
    squared = f32x4.add(squared, oneWhereZero(squared));
  }
  const length = f32x4.sqrt(squared);
  storeVec4s(
    out,
    stride,
    f32x4.div(x, length),
    f32x4.div(y, length),
    f32x4.div(z, length),
    f32x4.div(w, length),
  );
}

export function quatNormalize(count: i32, out: usize, outStride: usize, q: usize, qStride: usize): void {
  for (; count > 0; count -= 4, out += 4 * outStride, q += 4 * qStride)
    storeUnitQuats(
      out,
      outStride,
      v128.load(q),
      v128.load(q + qStride),
      v128.load(q + 2 * qStride),
      v128.load(q + 3 * qStride),
    );
}
