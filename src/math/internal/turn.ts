import type { ReadonlyVec3, WritableVec3 } from '../types.ts';
import { length2, length3 } from './length.ts';

/** Writes the unit vector perpendicular to `v` that is closest to +Y, or +X if `v` has no X or Z. */
export function writePerpendicular(v: ReadonlyVec3, out: WritableVec3): void {
  const { 0: x, 1: y, 2: z } = v;
  const horizontal = length2(x, z);
  if (horizontal === 0) {
    out[0] = 1;
    out[1] = out[2] = 0;
    return;
  }
  const length = length2(horizontal, y);
  out[0] = (-y / length) * (x / horizontal);
  out[1] = horizontal / length;
  out[2] = (-y / length) * (z / horizontal);
}

const turn = /* @__PURE__ */ new Float64Array(5);

/**
 * The shortest turn from one direction to another, as `[axisX, axisY, axisZ, sine, cosine]`. The axis is
 * unit and perpendicular to `start`. If a vector is zero, so are the sine and the cosine. The next call
 * overwrites the result.
 */
export function turnBetween(start: ReadonlyVec3, end: ReadonlyVec3): Float64Array {
  const startLength = length3(start[0], start[1], start[2]) || 1;
  const endLength = length3(end[0], end[1], end[2]) || 1;
  const ax = start[0] / startLength;
  const ay = start[1] / startLength;
  const az = start[2] / startLength;
  const bx = end[0] / endLength;
  const by = end[1] / endLength;
  const bz = end[2] / endLength;
  let x = ay * bz - az * by;
  let y = az * bx - ax * bz;
  let z = ax * by - ay * bx;
  turn[4] = ax * bx + ay * by + az * bz;
  // The vectors are parallel to within rounding, so the direction of their cross product is noise.
  if (
    Math.abs(x) <= 1e-15 * Math.abs(ay * bz) &&
    Math.abs(y) <= 1e-15 * Math.abs(az * bx) &&
    Math.abs(z) <= 1e-15 * Math.abs(ax * by)
  ) {
    writePerpendicular(start, turn);
    turn[3] = 0;
    return turn;
  }
  // Rounding tilts a short cross product, so it is made perpendicular to `start` again.
  const along = x * ax + y * ay + z * az;
  x -= along * ax;
  y -= along * ay;
  z -= along * az;
  const sine = length3(x, y, z);
  turn[0] = x / sine;
  turn[1] = y / sine;
  turn[2] = z / sine;
  turn[3] = sine;
  return turn;
}
