// Signed distances: negative inside, and exact for each shape. Shapes are centred on the origin, with
// their axis along Y; move the point to place them. Sizes are not negative. The formulas for the box, the
// torus and the smooth blend are Inigo Quilez's.

import { length2, length3 } from './internal/length.ts';
import { planeSignedDistance } from './plane.ts';
import type { ReadonlyPlane, ReadonlyVec3 } from './types.ts';

/** The signed distance to a box, given how far the point is beyond each pair of faces. */
function beyondFaces(x: number, y: number, z: number): number {
  return length3(Math.max(x, 0), Math.max(y, 0), Math.max(z, 0)) + Math.min(Math.max(x, y, z), 0);
}

/**
 * The signed distance function (SDF) of a sphere at the origin, negative inside. To place any of these shapes, move
 * `p` the opposite way. Their sizes must not be negative.
 */
export function sdfSphere(p: ReadonlyVec3, radius: number): number {
  return length3(p[0], p[1], p[2]) - radius;
}

/** The signed distance to a box centred on the origin, negative inside. For rounded edges, see {@link sdfRoundBox}. */
export function sdfBox(p: ReadonlyVec3, halfExtents: ReadonlyVec3): number {
  return beyondFaces(
    Math.abs(p[0]) - halfExtents[0],
    Math.abs(p[1]) - halfExtents[1],
    Math.abs(p[2]) - halfExtents[2],
  );
}

/** {@link sdfBox} with rounded edges and the same outer size. `radius` is clamped to [0, the smallest half extent]. */
export function sdfRoundBox(p: ReadonlyVec3, halfExtents: ReadonlyVec3, radius: number): number {
  const { 0: x, 1: y, 2: z } = halfExtents;
  const r = Math.max(Math.min(radius, x, y, z), 0);
  return beyondFaces(Math.abs(p[0]) - x + r, Math.abs(p[1]) - y + r, Math.abs(p[2]) - z + r) - r;
}

/** The signed distance to the points within `radius` of the segment from `a` to `b`. Equal ends give a sphere. */
export function sdfCapsule(p: ReadonlyVec3, a: ReadonlyVec3, b: ReadonlyVec3, radius: number): number {
  const length = length3(b[0] - a[0], b[1] - a[1], b[2] - a[2]);
  const axisX = (b[0] - a[0]) / (length || 1);
  const axisY = (b[1] - a[1]) / (length || 1);
  const axisZ = (b[2] - a[2]) / (length || 1);
  const x = p[0] - a[0];
  const y = p[1] - a[1];
  const z = p[2] - a[2];
  const along = Math.min(Math.max(x * axisX + y * axisY + z * axisZ, 0), length);
  return length3(x - along * axisX, y - along * axisY, z - along * axisZ) - radius;
}

/** The signed distance to a capped cylinder about the Y axis, from `−halfHeight` to `halfHeight`. */
export function sdfCylinder(p: ReadonlyVec3, halfHeight: number, radius: number): number {
  const beyondWall = length2(p[0], p[2]) - radius;
  const beyondCap = Math.abs(p[1]) - halfHeight;
  return Math.min(beyondWall, beyondCap) > 0
    ? length2(beyondWall, beyondCap)
    : Math.max(beyondWall, beyondCap);
}

/**
 * The signed distance to a solid cone about the Y axis, with its tip at `halfHeight` and a base of `radius`
 * at `−halfHeight`. A size of 0 gives a disk, a segment or a point.
 */
export function sdfCone(p: ReadonlyVec3, halfHeight: number, radius: number): number {
  // In the half plane through the axis, measured from the tip.
  const outward = length2(p[0], p[2]);
  const down = halfHeight - p[1];
  const slant = length2(radius, 2 * halfHeight);
  const sine = radius / (slant || 1);
  const cosine = (2 * halfHeight) / (slant || 1);
  const along = Math.min(Math.max(outward * sine + down * cosine, 0), slant);
  const toSide = length2(outward - along * sine, down - along * cosine);
  const toBase = length2(Math.max(outward - radius, 0), p[1] + halfHeight);
  const inside = p[1] > -halfHeight && outward * cosine < down * sine;
  return (inside ? -1 : 1) * Math.min(toSide, toBase);
}

/** The signed distance to a ring about the Y axis: a tube of `minorRadius` around a circle of `majorRadius`. */
export function sdfTorus(p: ReadonlyVec3, majorRadius: number, minorRadius: number): number {
  return length2(length2(p[0], p[2]) - majorRadius, p[1]) - minorRadius;
}

/** The signed distance to the half space behind a plane with a unit normal: {@link planeSignedDistance}, point first. */
export function sdfPlane(p: ReadonlyVec3, plane: ReadonlyPlane): number {
  return planeSignedDistance(plane, p);
}

/**
 * The union of two shapes in constructive solid geometry (CSG), from the signed distance to each. Like the other
 * combinations, it may understate the distance but never overstates it, so it is a safe step for ray marching.
 * {@link sdfSmoothUnion} rounds the seam.
 */
export function sdfUnion(a: number, b: number): number {
  return Math.min(a, b);
}

/** The shape `a` with `b` cut out of it, from the signed distance to each. See {@link sdfUnion}. */
export function sdfSubtract(a: number, b: number): number {
  return Math.max(a, -b);
}

/** The intersection of two shapes, from the signed distance to each. See {@link sdfUnion}. */
export function sdfIntersect(a: number, b: number): number {
  return Math.max(a, b);
}

/**
 * The smooth minimum (smin): {@link sdfUnion} with a fillet where the distances differ by less than `blend`. The
 * result is lower by at most `blend / 4`. A blend of 0 or less gives the sharp form.
 */
export function sdfSmoothUnion(a: number, b: number, blend: number): number {
  const overlap = blend - Math.abs(a - b);
  return Math.min(a, b) - (overlap > 0 ? 0.25 * overlap * (overlap / blend) : 0);
}

/** {@link sdfSubtract}, rounded as in {@link sdfSmoothUnion}. */
export function sdfSmoothSubtract(a: number, b: number, blend: number): number {
  return -sdfSmoothUnion(-a, b, blend);
}

/** {@link sdfIntersect}, rounded as in {@link sdfSmoothUnion}. */
export function sdfSmoothIntersect(a: number, b: number, blend: number): number {
  return -sdfSmoothUnion(-a, -b, blend);
}
