// The way between world space and an instance's own. `m` holds the matrices of all the instances.

import { DIRECTION, KERNEL_RANGE } from './exchange.ts';

const { abs, max, min } = Math;

/** A matrix whose inverse magnifies rounding by more than this is applied to its mesh, and not to the ray. */
const WORST_CONDITION = 2 ** 16;
/** A shader places vertices in f32, so a box has room for that rounding of each term. */
const TERM_PADDING = 2 ** -19;

/** A box around `from` under the instance's matrix. Both are `min` and then `max`. */
export function transformBox(from: Float64Array, m: Float64Array, instance: number, out: Float64Array): void {
  for (let row = 0, at = 16 * instance; row < 3; row++, at++) {
    let low = m[at + 12];
    let high = low;
    for (let column = 0; column < 3; column++) {
      const first = m[at + 4 * column] * from[column];
      const second = m[at + 4 * column] * from[column + 3];
      const padding = TERM_PADDING * max(abs(first), abs(second));
      low += min(first, second) - padding;
      high += max(first, second) + padding;
    }
    out[row] = low;
    out[row + 3] = high;
  }
}

/** Whether the instance is hidden: its matrix is not finite, or scales all three axes to zero, as engines do to hide one. */
export function isHidden(m: Float64Array, instance: number): boolean {
  const at = 16 * instance;
  let scale = 0;
  let rest = m[at + 12] + m[at + 13] + m[at + 14] + m[at + 15];
  for (let column = at; column < at + 12; column += 4) {
    scale += abs(m[column]) + abs(m[column + 1]) + abs(m[column + 2]);
    rest += m[column + 3];
  }
  return scale === 0 || !Number.isFinite(scale + rest);
}

/** Whether a kernel can bring a mesh with those bounds into world space. */
export function isWithinKernelRange(bounds: Float64Array, m: Float64Array, instance: number): boolean {
  let reach = 1;
  let size = 1;
  for (let k = 0; k < 6; k++) reach += abs(bounds[k]);
  for (let k = 16 * instance; k < 16 * instance + 12; k++) size += abs(m[k]);
  const at = 16 * instance + 12;
  return size * reach + abs(m[at]) + abs(m[at + 1]) + abs(m[at + 2]) < KERNEL_RANGE;
}

/**
 * Writes a ray's origin and direction in the instance's space, unless the matrix is too near to flat. The translation is
 * undone first.
 */
export function rayToInstanceSpace(
  m: Float64Array,
  instance: number,
  ray: Float64Array,
  out: Float64Array,
): boolean {
  const at = 16 * instance;
  let size = 0;
  let adjugateSize = 0;
  let determinant = 0;
  for (let row = 0; row < 3; row++) {
    // A row of the adjugate is the cross product of the other two columns.
    const b = at + (row === 2 ? 0 : 4 * row + 4);
    const c = at + (row === 0 ? 8 : 4 * row - 4);
    const x = m[b + 1] * m[c + 2] - m[b + 2] * m[c + 1];
    const y = m[b + 2] * m[c] - m[b] * m[c + 2];
    const z = m[b] * m[c + 1] - m[b + 1] * m[c];
    if (row === 0) determinant = x * m[at] + y * m[at + 1] + z * m[at + 2];
    size = max(size, abs(m[b]), abs(m[b + 1]), abs(m[b + 2]));
    adjugateSize = max(adjugateSize, abs(x), abs(y), abs(z));
    out[row] =
      (x * (ray[0] - m[at + 12]) + y * (ray[1] - m[at + 13]) + z * (ray[2] - m[at + 14])) / determinant;
    out[DIRECTION + row] =
      (x * ray[DIRECTION] + y * ray[DIRECTION + 1] + z * ray[DIRECTION + 2]) / determinant;
  }
  return size * adjugateSize < WORST_CONDITION * abs(determinant);
}
