import { newVec3 } from './internal/create.ts';
import { length3 } from './internal/length.ts';
import { segmentClosestPoint } from './segment.ts';
import type { Filled, ReadonlyVec3, Vec3, WritableVec3 } from './types.ts';

const normal = /* @__PURE__ */ newVec3<Vec3>();

/** The normal, with a length of twice the area. */
function areaVector(a: ReadonlyVec3, b: ReadonlyVec3, c: ReadonlyVec3, out: Vec3): Vec3 {
  const bx = b[0] - a[0];
  const by = b[1] - a[1];
  const bz = b[2] - a[2];
  const cx = c[0] - a[0];
  const cy = c[1] - a[1];
  const cz = c[2] - a[2];
  out[0] = by * cz - bz * cy;
  out[1] = bz * cx - bx * cz;
  out[2] = bx * cy - by * cx;
  return out;
}

/** The unit normal on the side from which `a`, `b`, `c` run counter-clockwise. With no area, it is zero. */
export function triangleNormal<Out extends WritableVec3 = Vec3>(
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  c: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z } = areaVector(a, b, c, normal);
  const length = length3(x, y, z) || 1;
  out[0] = x / length;
  out[1] = y / length;
  out[2] = z / length;
  return out;
}

/** The area, which is never negative. */
export function triangleArea(a: ReadonlyVec3, b: ReadonlyVec3, c: ReadonlyVec3): number {
  const { 0: x, 1: y, 2: z } = areaVector(a, b, c, normal);
  return 0.5 * Math.sqrt(x * x + y * y + z * z);
}

/**
 * The weights of `a`, `b` and `c` that give `p`'s projection on the triangle's plane. They add up to 1, and
 * one is negative outside the triangle. A triangle with no area gives `[1, 0, 0]`.
 */
export function triangleBarycentric<Out extends WritableVec3 = Vec3>(
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  c: ReadonlyVec3,
  p: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z } = areaVector(a, b, c, normal);
  const whole = x * x + y * y + z * z || 1;
  areaVector(a, p, c, normal);
  const u = (normal[0] * x + normal[1] * y + normal[2] * z) / whole;
  areaVector(a, b, p, normal);
  const v = (normal[0] * x + normal[1] * y + normal[2] * z) / whole;
  out[0] = 1 - u - v;
  out[1] = u;
  out[2] = v;
  return out;
}

/** {@link triangleClosestPoint} where `ab` is the longest side, so that the angles at `a` and `b` are acute. */
function closestOverBase(
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  c: ReadonlyVec3,
  p: ReadonlyVec3,
  out: WritableVec3,
): void {
  const { 0: nx, 1: ny, 2: nz } = areaVector(a, b, c, normal);
  const ex = b[0] - a[0];
  const ey = b[1] - a[1];
  const ez = b[2] - a[2];
  // In the triangle's plane, x runs along the base and y toward c. They stay perpendicular on any sliver.
  const upX = ny * ez - nz * ey;
  const upY = nz * ex - nx * ez;
  const upZ = nx * ey - ny * ex;
  const base = ex * ex + ey * ey + ez * ez;
  const cx = (c[0] - a[0]) * ex + (c[1] - a[1]) * ey + (c[2] - a[2]) * ez;
  const cy = (c[0] - a[0]) * upX + (c[1] - a[1]) * upY + (c[2] - a[2]) * upZ;
  const px = (p[0] - a[0]) * ex + (p[1] - a[1]) * ey + (p[2] - a[2]) * ez;
  const py = (p[0] - a[0]) * upX + (p[1] - a[1]) * upY + (p[2] - a[2]) * upZ;
  const pastAc = py * cx > px * cy;
  const pastBc = py * (base - cx) > (base - px) * cy;
  const beyondC =
    (p[0] - c[0]) * (c[0] - a[0]) + (p[1] - c[1]) * (c[1] - a[1]) + (p[2] - c[2]) * (c[2] - a[2]) > 0;
  if (py <= 0 || cy <= 0) segmentClosestPoint<WritableVec3>(a, b, p, out);
  else if (pastAc || pastBc)
    segmentClosestPoint<WritableVec3>(pastAc && !(pastBc && beyondC) ? a : b, c, p, out);
  else {
    const x = px / base;
    const y = py / (upX * upX + upY * upY + upZ * upZ);
    out[0] = a[0] + x * ex + y * upX;
    out[1] = a[1] + x * ey + y * upY;
    out[2] = a[2] + x * ez + y * upZ;
  }
}

/** The point of the filled triangle that is nearest to `p`. A collapsed triangle acts as its longest side. */
export function triangleClosestPoint<Out extends WritableVec3 = Vec3>(
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  c: ReadonlyVec3,
  p: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  let ab = 0;
  let bc = 0;
  let ca = 0;
  for (let axis = 0; axis < 3; axis++) {
    ab += (b[axis] - a[axis]) * (b[axis] - a[axis]);
    bc += (c[axis] - b[axis]) * (c[axis] - b[axis]);
    ca += (a[axis] - c[axis]) * (a[axis] - c[axis]);
  }
  if (ab >= bc && ab >= ca) closestOverBase(a, b, c, p, out);
  else if (bc >= ca) closestOverBase(b, c, a, p, out);
  else closestOverBase(c, a, b, p, out);
  return out;
}
