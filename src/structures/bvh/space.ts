// The way between world space and an instance's own. `at` is where its matrix starts.

import { isMirror } from '../../math/internal/matrix.ts';

/** A matrix whose inverse magnifies rounding by more than this is applied to its mesh, and not to the ray. */
const WORST_CONDITION = 2 ** 16;

/** The rows of the adjugate, then the determinant, then the size of its terms. */
const inverse = /* @__PURE__ */ new Float64Array(11);
const matrix = /* @__PURE__ */ new Float64Array(16);

function invert(m: Float64Array, at: number): void {
  let size = 0;
  let adjugateSize = 0;
  for (let row = 0; row < 3; row++) {
    // A row is the cross product of the other two columns.
    const b = at + 4 * ((row + 1) % 3);
    const c = at + 4 * ((row + 2) % 3);
    const x = (inverse[3 * row] = m[b + 1] * m[c + 2] - m[b + 2] * m[c + 1]);
    const y = (inverse[3 * row + 1] = m[b + 2] * m[c] - m[b] * m[c + 2]);
    const z = (inverse[3 * row + 2] = m[b] * m[c + 1] - m[b + 1] * m[c]);
    size = Math.max(size, Math.abs(m[b]), Math.abs(m[b + 1]), Math.abs(m[b + 2]));
    adjugateSize = Math.max(adjugateSize, Math.abs(x), Math.abs(y), Math.abs(z));
  }
  inverse[9] = inverse[0] * m[at] + inverse[1] * m[at + 1] + inverse[2] * m[at + 2];
  inverse[10] = size * adjugateSize;
}

export function isMirrorAt(m: Float64Array, at: number): boolean {
  for (let k = 0; k < 16; k++) matrix[k] = m[at + k];
  return isMirror(matrix, 4);
}

/** Writes the ray in the instance's space, unless the matrix is too near to flat. The translation is undone first. */
export function rayToInstanceSpace(
  m: Float64Array,
  at: number,
  ray: Float64Array,
  out: Float64Array,
): boolean {
  invert(m, at);
  for (let row = 0; row < 3; row++) {
    const x = inverse[3 * row];
    const y = inverse[3 * row + 1];
    const z = inverse[3 * row + 2];
    out[row] =
      (x * (ray[0] - m[at + 12]) + y * (ray[1] - m[at + 13]) + z * (ray[2] - m[at + 14])) / inverse[9];
    out[row + 3] = (x * ray[3] + y * ray[4] + z * ray[5]) / inverse[9];
  }
  out[6] = ray[6];
  out[7] = ray[7];
  return inverse[10] < WORST_CONDITION * Math.abs(inverse[9]);
}
