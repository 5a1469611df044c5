import { F32_MAX } from './constants.ts';
import { newVec3 } from './internal/create.ts';
import { newSegmentTrianglePair } from './internal/shapes.ts';
import { type SegmentTrianglePair, segmentTriangleClosestPoints, triangleNormal } from './triangle.ts';
import type {
  Capsule,
  Filled,
  ReadonlyCapsule,
  ReadonlySphere,
  ReadonlyVec3,
  Vec3,
  WritableVec3,
} from './types.ts';

/**
 * The first contact of a moving shape, after the fraction `t` of its motion. `point` is on what it meets, and the
 * unit `normal` points from there to the shape. On a miss, `t` is `F32_MAX` and both vectors are zero.
 */
export interface SweepHit {
  hit: boolean;
  t: number;
  point: Vec3;
  normal: Vec3;
}
export interface WritableSweepHit {
  hit: boolean;
  t: number;
  point: WritableVec3;
  normal: WritableVec3;
}

function newSweepHit<Out>(): Out {
  return { hit: false, t: F32_MAX, point: newVec3(), normal: newVec3() } as Out;
}

/** A gap of this fraction of the lengths involved is rounding error, and counts as contact. */
const CONTACT = 2 ** -46;
/** At its slowest, when the shape only grazes, each step leaves about a quarter of the gap. */
const MAX_STEPS = 64;

const sphereAsCapsule: Capsule = { a: /* @__PURE__ */ newVec3(), b: /* @__PURE__ */ newVec3(), radius: -0 };
const pair = /* @__PURE__ */ newSegmentTrianglePair<SegmentTrianglePair>();
const start = /* @__PURE__ */ newVec3<Vec3>();
const end = /* @__PURE__ */ newVec3<Vec3>();
const localA = /* @__PURE__ */ newVec3<Vec3>();
const localB = /* @__PURE__ */ newVec3<Vec3>();
const localC = /* @__PURE__ */ newVec3<Vec3>();
const normal = /* @__PURE__ */ newVec3<Vec3>();
const face = /* @__PURE__ */ newVec3<Vec3>();

/**
 * A sphere cast: where a sphere that moves by `motion` first touches a triangle. It follows the rules of
 * {@link sweepCapsuleTriangle}.
 */
export function sweepSphereTriangle<Out extends WritableSweepHit = SweepHit>(
  sphere: ReadonlySphere,
  motion: ReadonlyVec3,
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  c: ReadonlyVec3,
  out: Out = newSweepHit(),
): Filled<Out> {
  for (let axis = 0; axis < 3; axis++) sphereAsCapsule.a[axis] = sphereAsCapsule.b[axis] = sphere[axis];
  sphereAsCapsule.radius = sphere[3];
  return sweepCapsuleTriangle(sphereAsCapsule, motion, a, b, c, out);
}

/**
 * Continuous collision detection, as for a character controller: where a capsule that moves by `motion` first
 * touches a triangle, from either side. A contact inside the face has the face's normal, however large the triangle
 * is. An empty capsule misses. For a shape that is no thicker than rounding error, use {@link rayIntersectTriangle},
 * which is watertight.
 *
 * A capsule that already touches the triangle hits at `t = 0`, whichever way it moves. If its axis touches too, the
 * normal is the triangle's, facing against the motion, or zero for a triangle with no area.
 */
export function sweepCapsuleTriangle<Out extends WritableSweepHit = SweepHit>(
  capsule: ReadonlyCapsule,
  motion: ReadonlyVec3,
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  c: ReadonlyVec3,
  out: Out = newSweepHit(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z } = motion;
  let reach = 0;
  for (let axis = 0; axis < 3; axis++) {
    const from = capsule.a[axis];
    localA[axis] = a[axis] - from;
    localB[axis] = b[axis] - from;
    localC[axis] = c[axis] - from;
    reach = Math.max(reach, Math.abs(localA[axis]), Math.abs(localB[axis]), Math.abs(localC[axis]));
    reach = Math.max(reach, Math.abs(capsule.b[axis] - from));
  }
  const contact = CONTACT * reach;
  triangleNormal(localA, localB, localC, face);
  const isLeaving = face[0] * x + face[1] * y + face[2] * z > 0;
  for (let axis = 0; axis < 3; axis++) normal[axis] = isLeaving ? 0 - face[axis] : face[axis];
  // Mirtich's conservative advancement. The gap is convex in t, so Newton's steps never pass the contact.
  let t = 0;
  let hit = capsule.radius >= 0 && reach < Infinity;
  for (let step = 0; hit && step < MAX_STEPS; step++) {
    for (let axis = 0; axis < 3; axis++) {
      start[axis] = t * motion[axis];
      end[axis] = capsule.b[axis] - capsule.a[axis] + start[axis];
    }
    const distance = Math.sqrt(
      segmentTriangleClosestPoints(start, end, localA, localB, localC, pair).distanceSquared,
    );
    if (distance > contact)
      for (let axis = 0; axis < 3; axis++)
        normal[axis] = (pair.onSegment[axis] - pair.onTriangle[axis]) / distance;
    const gap = distance - capsule.radius;
    if (gap <= contact) break;
    const closing = -(normal[0] * x + normal[1] * y + normal[2] * z);
    hit = gap <= closing * (1 - t) + contact;
    t = Math.min(t + gap / closing, 1);
  }
  // The points are rounded at the triangle's size. Where that explains all the tilt of their gap, it is over the face.
  const side = Math.sign(normal[0] * face[0] + normal[1] * face[1] + normal[2] * face[2]);
  let tilt = 0;
  for (let axis = 0; axis < 3; axis++) tilt = Math.max(tilt, Math.abs(normal[axis] - side * face[axis]));
  const apart = Math.sqrt(pair.distanceSquared);
  if (side !== 0 && apart > contact && tilt * apart <= contact)
    for (let axis = 0; axis < 3; axis++) normal[axis] = side * face[axis] + 0;
  for (let axis = 0; axis < 3; axis++) {
    out.point[axis] = hit ? capsule.a[axis] + pair.onTriangle[axis] : 0;
    out.normal[axis] = hit ? normal[axis] : 0;
  }
  out.hit = hit;
  if (hit) out.t = t;
  else out.t = F32_MAX;
  return out;
}
