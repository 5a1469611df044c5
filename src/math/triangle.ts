import { newVec3 } from './internal/create.ts';
import { length3 } from './internal/length.ts';
import { trianglesTouch } from './internal/separate.ts';
import { newSegmentPair, newSegmentTrianglePair } from './internal/shapes.ts';
import { type SegmentPair, segmentClosestPoint, segmentClosestPoints } from './segment.ts';
import type { Filled, ReadonlyAabb, ReadonlyVec3, Vec3, WritableVec3 } from './types.ts';

/** The nearest points of a segment and a triangle. `onSegment` is at `t` along the segment, from 0 to 1. */
export interface SegmentTrianglePair {
  t: number;
  onSegment: Vec3;
  onTriangle: Vec3;
  distanceSquared: number;
}
export interface WritableSegmentTrianglePair {
  t: number;
  onSegment: WritableVec3;
  onTriangle: WritableVec3;
  distanceSquared: number;
}

const normal = /* @__PURE__ */ newVec3<Vec3>();
const weights = /* @__PURE__ */ newVec3<Vec3>();
const candidate = /* @__PURE__ */ newSegmentPair<SegmentPair>();
const nearest = /* @__PURE__ */ newSegmentTrianglePair<SegmentTrianglePair>();
/** The corners relative to a box's center, and then the box's half extents. */
const local = /* @__PURE__ */ new Float64Array(12);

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

/** The unit face normal, on the side from which `a`, `b`, `c` run counter-clockwise. With no area, it is zero. */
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

/** The triangle's area, which is never negative. */
export function triangleArea(a: ReadonlyVec3, b: ReadonlyVec3, c: ReadonlyVec3): number {
  const { 0: x, 1: y, 2: z } = areaVector(a, b, c, normal);
  return 0.5 * Math.sqrt(x * x + y * y + z * z);
}

/**
 * The barycentric coordinates of `p`, as for interpolating vertex attributes: the weights of `a`, `b` and `c` that
 * give `p`'s projection on the triangle's plane. They add up to 1, and one is negative outside the triangle. A
 * triangle with no area gives `[1, 0, 0]`.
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

/**
 * The point of the filled triangle that is nearest to `p`. A collapsed triangle acts as its longest side. For a
 * whole mesh, see `createBvh` in `twinmath/bulk`.
 */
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

/**
 * The nearest points of the segment from `start` to `end` and a filled triangle. Where the segment passes
 * through the triangle, the two points are the same. Where several pairs tie, it gives one of them.
 */
export function segmentTriangleClosestPoints<Out extends WritableSegmentTrianglePair = SegmentTrianglePair>(
  start: ReadonlyVec3,
  end: ReadonlyVec3,
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  c: ReadonlyVec3,
  out: Out = newSegmentTrianglePair(),
): Filled<Out> {
  const { pointA: p, pointB: q } = candidate;
  areaVector(a, b, c, normal);
  let first = 0;
  let last = 0;
  let squared = 0;
  for (let axis = 0; axis < 3; axis++) {
    first += (start[axis] - a[axis]) * normal[axis];
    last += (end[axis] - a[axis]) * normal[axis];
    squared += (end[axis] - start[axis]) * (end[axis] - start[axis]);
  }
  // There are four candidates on the segment: its point nearest to the triangle's plane, which is edge −1 below,
  // and its point nearest to each edge.
  const tPlane = first === last ? -1 : first / (first - last);
  candidate.s = Math.min(Math.max(tPlane, 0), 1);
  let least = Infinity;
  for (let edge = -1; edge < 3; edge++) {
    if (edge >= 0)
      segmentClosestPoints(
        start,
        end,
        edge === 0 ? a : edge === 1 ? b : c,
        edge === 0 ? b : edge === 1 ? c : a,
        candidate,
      );
    const t = candidate.s;
    if (edge >= 0 && t === nearest.t) continue;
    for (let axis = 0; axis < 3; axis++)
      q[axis] = p[axis] = t === 1 ? end[axis] : start[axis] + t * (end[axis] - start[axis]);
    if (t === tPlane) triangleBarycentric(a, b, c, p, weights);
    if (t !== tPlane || !(Math.min(weights[0], weights[1], weights[2]) >= 0))
      triangleClosestPoint(a, b, c, p, q);
    const x = p[0] - q[0];
    const y = p[1] - q[1];
    const z = p[2] - q[2];
    // The distance is flat at its minimum, so comparing distances alone would place the point to only half of its
    // digits. The score adds how steeply the distance still falls along the segment, which is zero at the minimum.
    const slope = x * (end[0] - start[0]) + y * (end[1] - start[1]) + z * (end[2] - start[2]);
    const descent = Math.max(t > 0 ? slope : 0, t < 1 ? -slope : 0, 0) / Math.sqrt(squared || 1);
    const score = Math.sqrt(x * x + y * y + z * z) + descent;
    if (edge >= 0 && !(score < least)) continue;
    // A later point must win by more than rounding, so that a tie keeps the first.
    least = score - 2 ** -50 * (score + Math.sqrt(squared));
    nearest.t = t;
    nearest.distanceSquared = x * x + y * y + z * z;
    for (let axis = 0; axis < 3; axis++) {
      nearest.onSegment[axis] = p[axis];
      nearest.onTriangle[axis] = q[axis];
    }
    if (squared === 0) break;
  }
  out.t = nearest.t;
  out.distanceSquared = nearest.distanceSquared;
  for (let axis = 0; axis < 3; axis++) {
    out.onSegment[axis] = nearest.onSegment[axis];
    out.onTriangle[axis] = nearest.onTriangle[axis];
  }
  return out;
}

/** Whether `normal` separates the corners in `local` from the box there. */
function isSeparated(): boolean {
  const { 0: x, 1: y, 2: z } = normal;
  const a = x * local[0] + y * local[1] + z * local[2];
  const b = x * local[3] + y * local[4] + z * local[5];
  const c = x * local[6] + y * local[7] + z * local[8];
  const reach = Math.abs(x) * local[9] + Math.abs(y) * local[10] + Math.abs(z) * local[11];
  return Math.min(a, b, c) > reach || Math.max(a, b, c) < -reach;
}

/**
 * Whether a filled triangle overlaps or touches a solid box, as in voxelisation, by Akenine-Möller's separating
 * axes. A collapsed triangle acts as a segment or a point, and nothing meets the empty box.
 */
export function triangleIntersectsAabb(
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  c: ReadonlyVec3,
  box: ReadonlyAabb,
): boolean {
  for (let axis = 0; axis < 3; axis++) {
    // Only the part of the box within the triangle's bounds matters, so a huge box costs no digits.
    const low = Math.max(box.min[axis], Math.min(a[axis], b[axis], c[axis]));
    const high = Math.min(box.max[axis], Math.max(a[axis], b[axis], c[axis]));
    if (!(low <= high)) return false;
    const half = 0.5 * (high - low);
    local[axis] = a[axis] - low - half;
    local[axis + 3] = b[axis] - low - half;
    local[axis + 6] = c[axis] - low - half;
    local[axis + 9] = half;
  }
  for (let from = 0; from < 9; from += 3) {
    const to = (from + 3) % 9;
    for (let axis = 0; axis < 3; axis++) {
      const next = (axis + 1) % 3;
      const other = (axis + 2) % 3;
      normal[axis] = 0;
      normal[next] = local[to + other] - local[from + other];
      normal[other] = local[from + next] - local[to + next];
      if (isSeparated()) return false;
    }
  }
  areaVector(a, b, c, normal);
  return !isSeparated();
}

/**
 * Whether the filled triangles `a`, `b`, `c` and `d`, `e`, `f` cross or touch, even at one corner or within one plane.
 * A collapsed triangle acts as a segment or a point. Rounding never parts two that touch, but a gap that is within
 * rounding of their size may count as contact. The two may come in either order.
 */
export function triangleIntersectsTriangle(
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  c: ReadonlyVec3,
  d: ReadonlyVec3,
  e: ReadonlyVec3,
  f: ReadonlyVec3,
): boolean {
  return trianglesTouch(a, b, c, d, e, f);
}
