// The polynomials interpolate at Chebyshev nodes, and each is within 1e-7 before rounding.

import { multiplyAdd, negateWhere, pairSums, timesW, timesX, timesY, timesZ } from '../../../bulk/lanes.as';
import { storeUnitQuats } from './normalize.as';
import { loadWords } from '../../../bulk/streams.as';

/** c0 + c1 x + c2 x², as two parts that need not wait for each other. */
function quadratic(x: v128, c0: v128, c1: v128, c2: v128): v128 {
  return multiplyAdd(f32x4.mul(x, x), c2, multiplyAdd(x, c1, c0));
}

/** 1 + x (low + x³ high) */
function series(x: v128, low: v128, high: v128): v128 {
  return multiplyAdd(x, multiplyAdd(f32x4.mul(f32x4.mul(x, x), x), high, low), constant<f32>(1));
}

/** θ / sin θ, for u = 1 − cos θ in [0, 1]. */
function angleOverSine(u: v128): v128 {
  const low = quadratic(
    u,
    constant<f32>(0.333333373),
    constant<f32>(0.133328438),
    constant<f32>(0.0572714843),
  );
  const middle = quadratic(
    u,
    constant<f32>(0.0241141003),
    constant<f32>(0.01784092),
    constant<f32>(-0.0116120689),
  );
  const high = quadratic(
    u,
    constant<f32>(0.0282145832),
    constant<f32>(-0.0199459549),
    constant<f32>(0.00825140532),
  );
  return series(u, low, multiplyAdd(f32x4.mul(f32x4.mul(u, u), u), high, middle));
}

/** sin x / x, for x² up to π². */
function sinc(squared: v128): v128 {
  return series(
    squared,
    quadratic(
      squared,
      constant<f32>(-0.166666672),
      constant<f32>(0.00833333097),
      constant<f32>(-0.000198410024),
    ),
    quadratic(
      squared,
      constant<f32>(0.00000275456796),
      constant<f32>(-2.48222545e-8),
      constant<f32>(1.39422654e-10),
    ),
  );
}

/** cos x, for x² up to π². */
function cos(squared: v128): v128 {
  return series(
    squared,
    quadratic(squared, constant<f32>(-0.5), constant<f32>(0.0416666344), constant<f32>(-0.00138884934)),
    quadratic(
      squared,
      constant<f32>(0.00002478436),
      constant<f32>(-2.72166488e-7),
      constant<f32>(1.77298365e-9),
    ),
  );
}

/** The same angle within [−π, π]. One too large to have a fraction of a turn becomes 0. */
function wrap(angle: v128): v128 {
  const finite = f32x4.pmin(f32x4.pmax(angle, constant<f32>(-1e30)), constant<f32>(1e30));
  const turns = f32x4.mul(finite, constant<f32>(0.159154943));
  return f32x4.mul(f32x4.sub(turns, f32x4.nearest(turns)), constant<f32>(6.28318531));
}

/** Blends four pairs of quaternions the short way round, along the arc if `spherical`, or else the chord. */
function blend(
  spherical: bool,
  count: i32,
  out: usize,
  outStride: usize,
  a: usize,
  aStride: usize,
  b: usize,
  bStride: usize,
  t: usize,
  tStride: usize,
): void {
  for (; count > 0; count -= 4, out += 4 * outStride, a += 4 * aStride, b += 4 * bStride, t += 4 * tStride) {
    const a0 = v128.load(a);
    const a1 = v128.load(a + aStride);
    const a2 = v128.load(a + 2 * aStride);
    const a3 = v128.load(a + 3 * aStride);
    const b0 = v128.load(b);
    const b1 = v128.load(b + bStride);
    const b2 = v128.load(b + 2 * bStride);
    const b3 = v128.load(b + 3 * bStride);
    const dot = pairSums(
      pairSums(f32x4.mul(a0, b0), f32x4.mul(a1, b1)),
      pairSums(f32x4.mul(a2, b2), f32x4.mul(a3, b3)),
    );
    const one = constant<f32>(1);
    let bWeight = loadWords(t, tStride);
    let aWeight = f32x4.sub(one, bWeight);
    if (spherical) {
      // Positive floats are in the same order as their bits.
      const cosine = i32x4.min_s(f32x4.abs(dot), one);
      const sineSquared = f32x4.mul(f32x4.sub(one, cosine), f32x4.add(one, cosine));
      // The angle t θ, over sin θ. In these terms nothing is divided by a small number.
      let ratio = f32x4.mul(bWeight, angleOverSine(f32x4.sub(one, cosine)));
      let angleSquared = f32x4.mul(f32x4.mul(ratio, sineSquared), ratio);
      const beyond = f32x4.gt(angleSquared, constant<f32>(9.87));
      if (v128.any_true(beyond)) {
        const sine = f32x4.sqrt(sineSquared);
        const angle = wrap(f32x4.mul(ratio, sine));
        ratio = v128.bitselect(f32x4.div(angle, sine), ratio, beyond);
        angleSquared = v128.bitselect(f32x4.mul(angle, angle), angleSquared, beyond);
      }
      bWeight = f32x4.mul(ratio, sinc(angleSquared));
      aWeight = f32x4.sub(cos(angleSquared), f32x4.mul(cosine, bWeight));
    }
    bWeight = negateWhere(f32x4.lt(dot, constant<f32>(0)), bWeight);
    const q0 = f32x4.add(timesX(a0, aWeight), timesX(b0, bWeight));
    const q1 = f32x4.add(timesY(a1, aWeight), timesY(b1, bWeight));
    const q2 = f32x4.add(timesZ(a2, aWeight), timesZ(b2, bWeight));
    const q3 = f32x4.add(timesW(a3, aWeight), timesW(b3, bWeight));
    if (spherical) {
      v128.store(out, q0);
      v128.store(out + outStride, q1);
      v128.store(out + 2 * outStride, q2);
      v128.store(out + 3 * outStride, q3);
    } else storeUnitQuats(out, outStride, q0, q1, q2, q3);
  }
}

export function quatSlerpShortest(
  count: i32,
  out: usize,
  outStride: usize,
  a: usize,
  aStride: usize,
  b: usize,
  bStride: usize,
  t: usize,
  tStride: usize,
): void {
  blend(true, count, out, outStride, a, aStride, b, bStride, t, tStride);
}

export function quatNlerpShortest(
  count: i32,
  out: usize,
  outStride: usize,
  a: usize,
  aStride: usize,
  b: usize,
  bStride: usize,
  t: usize,
  tStride: usize,
): void {
  blend(false, count, out, outStride, a, aStride, b, bStride, t, tStride);
}
