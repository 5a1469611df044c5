// Inverses by cofactors. Each says whether the matrix is invertible, and writes `out` only if it is.

import type {
  ReadonlyMat2,
  ReadonlyMat3,
  ReadonlyMat4,
  WritableMat2,
  WritableMat3,
  WritableMat4,
} from '../types.ts';

/**
 * A determinant is zero when it is within rounding of zero, given the size of the terms that it was
 * summed from. Scaling a row or a column scales both alike, so units and translation do not matter.
 * Testing its reciprocal also refuses one that is too small to divide by.
 */
function isNonZero(reciprocal: number, terms: number): boolean {
  return Math.abs(reciprocal) * terms < 1e14;
}

export function invert2(m: ReadonlyMat2, out: WritableMat2 | null): boolean {
  const { 0: a0, 1: a1, 2: b0, 3: b1 } = m;
  const determinant = a0 * b1 - a1 * b0;
  const k = 1 / determinant;
  if (!isNonZero(k, Math.abs(a0 * b1) + Math.abs(a1 * b0))) return false;
  if (out === null) return true;
  out[0] = b1 * k;
  out[1] = -a1 * k;
  out[2] = -b0 * k;
  out[3] = a0 * k;
  return true;
}

/** Inverts the upper left 3×3 of a matrix whose columns are `stride` apart. */
export function invert3(m: ReadonlyMat3 | ReadonlyMat4, stride: number, out: WritableMat3 | null): boolean {
  const { 0: a0, 1: a1, 2: a2 } = m;
  const b0 = m[stride];
  const b1 = m[stride + 1];
  const b2 = m[stride + 2];
  const c0 = m[2 * stride];
  const c1 = m[2 * stride + 1];
  const c2 = m[2 * stride + 2];
  const bc0 = b1 * c2 - b2 * c1;
  const bc1 = b2 * c0 - b0 * c2;
  const bc2 = b0 * c1 - b1 * c0;
  const determinant = a0 * bc0 + a1 * bc1 + a2 * bc2;
  const k = 1 / determinant;
  if (!isNonZero(k, Math.abs(a0 * bc0) + Math.abs(a1 * bc1) + Math.abs(a2 * bc2))) return false;
  if (out === null) return true;
  out[0] = bc0 * k;
  out[1] = (c1 * a2 - c2 * a1) * k;
  out[2] = (a1 * b2 - a2 * b1) * k;
  out[3] = bc1 * k;
  out[4] = (c2 * a0 - c0 * a2) * k;
  out[5] = (a2 * b0 - a0 * b2) * k;
  out[6] = bc2 * k;
  out[7] = (c0 * a1 - c1 * a0) * k;
  out[8] = (a0 * b1 - a1 * b0) * k;
  return true;
}

/** Takes the bottom row to be (0, 0, 0, 1). It does not call `invert3`, since the translation needs the f64 entries. */
export function invertAffine(m: ReadonlyMat4, out: WritableMat4 | null): boolean {
  const { 0: a0, 1: a1, 2: a2, 4: b0, 5: b1, 6: b2, 8: c0, 9: c1, 10: c2, 12: x, 13: y, 14: z } = m;
  const bc0 = b1 * c2 - b2 * c1;
  const bc1 = b2 * c0 - b0 * c2;
  const bc2 = b0 * c1 - b1 * c0;
  const determinant = a0 * bc0 + a1 * bc1 + a2 * bc2;
  const k = 1 / determinant;
  if (!isNonZero(k, Math.abs(a0 * bc0) + Math.abs(a1 * bc1) + Math.abs(a2 * bc2))) return false;
  if (!Number.isFinite(x + y + z)) return false;
  if (out === null) return true;
  const ca0 = c1 * a2 - c2 * a1;
  const ca1 = c2 * a0 - c0 * a2;
  const ca2 = c0 * a1 - c1 * a0;
  const ab0 = a1 * b2 - a2 * b1;
  const ab1 = a2 * b0 - a0 * b2;
  const ab2 = a0 * b1 - a1 * b0;
  // The sums do not wait for the division.
  const backX = bc0 * x + bc1 * y + bc2 * z;
  const backY = ca0 * x + ca1 * y + ca2 * z;
  const backZ = ab0 * x + ab1 * y + ab2 * z;
  out[3] = out[7] = out[11] = 0;
  out[15] = 1;
  out[0] = bc0 * k;
  out[1] = ca0 * k;
  out[2] = ab0 * k;
  out[4] = bc1 * k;
  out[5] = ca1 * k;
  out[6] = ab1 * k;
  out[8] = bc2 * k;
  out[9] = ca2 * k;
  out[10] = ab2 * k;
  out[12] = backX * -k;
  out[13] = backY * -k;
  out[14] = backZ * -k;
  return true;
}

/** Laplace's expansion by the 2 × 2 minors of the first two columns (s) and of the last two (t). */
export function invert4(m: ReadonlyMat4, out: WritableMat4 | null): boolean {
  const { 15: d3, 11: c3, 7: b3, 3: a3 } = m;
  // This keeps the inverse of an affine matrix exactly affine.
  if (c3 === 0 && b3 === 0 && a3 === 0 && d3 === 1) return invertAffine(m, out);
  const { 0: a0, 1: a1, 2: a2, 4: b0, 5: b1, 6: b2, 8: c0, 9: c1, 10: c2, 12: d0, 13: d1, 14: d2 } = m;
  const s01 = a0 * b1 - a1 * b0;
  const s02 = a0 * b2 - a2 * b0;
  const s03 = a0 * b3 - a3 * b0;
  const s12 = a1 * b2 - a2 * b1;
  const s13 = a1 * b3 - a3 * b1;
  const s23 = a2 * b3 - a3 * b2;
  const t01 = c0 * d1 - c1 * d0;
  const t02 = c0 * d2 - c2 * d0;
  const t03 = c0 * d3 - c3 * d0;
  const t12 = c1 * d2 - c2 * d1;
  const t13 = c1 * d3 - c3 * d1;
  const t23 = c2 * d3 - c3 * d2;
  const determinant = s01 * t23 - s02 * t13 + (s03 * t12 + s12 * t03) + (s23 * t01 - s13 * t02);
  // The sixth term is left out: where the sum cancels, it is no larger than the other five together.
  const terms =
    Math.abs(s01 * t23) +
    Math.abs(s02 * t13) +
    (Math.abs(s03 * t12) + Math.abs(s12 * t03)) +
    Math.abs(s23 * t01);
  const k = 1 / determinant;
  if (!isNonZero(k, terms)) return false;
  if (out === null) return true;
  out[15] = (c0 * s12 - c1 * s02 + c2 * s01) * k;
  out[0] = (b1 * t23 - b2 * t13 + b3 * t12) * k;
  out[1] = (a2 * t13 - a1 * t23 - a3 * t12) * k;
  out[2] = (d1 * s23 - d2 * s13 + d3 * s12) * k;
  out[3] = (c2 * s13 - c1 * s23 - c3 * s12) * k;
  out[4] = (b2 * t03 - b0 * t23 - b3 * t02) * k;
  out[5] = (a0 * t23 - a2 * t03 + a3 * t02) * k;
  out[6] = (d2 * s03 - d0 * s23 - d3 * s02) * k;
  out[7] = (c0 * s23 - c2 * s03 + c3 * s02) * k;
  out[8] = (b0 * t13 - b1 * t03 + b3 * t01) * k;
  out[9] = (a1 * t03 - a0 * t13 - a3 * t01) * k;
  out[10] = (d0 * s13 - d1 * s03 + d3 * s01) * k;
  out[11] = (c1 * s03 - c0 * s13 - c3 * s01) * k;
  out[12] = (b1 * t02 - b0 * t12 - b2 * t01) * k;
  out[13] = (a0 * t12 - a1 * t02 + a2 * t01) * k;
  out[14] = (d1 * s02 - d0 * s12 - d2 * s01) * k;
  return true;
}
