// One step of a walk down two meshes: which of the four children or triangles of one may touch which of the other's.
// Below, u is 2^-24.
//
// The kernel runs in a's memory, and JavaScript copies b's node or leaf into the window, so b may be in any memory.
// Boxes rule out first, and then the triangles' planes. Any direction gives a valid test, so a normal need not be
// accurate. Only the shadows on it must be, and they round by under 3u of the sizes in them.

import { TRIANGLES } from '../../offsets';
import { PLACED } from '../exchange';
import {
  BOXES_AT,
  HIGH,
  idsOf,
  ITEMS_AT,
  leavesOf,
  NODE_BYTES,
  nodesOf,
  POINT,
  QUERY_AT,
  VECTOR,
  X,
  Y,
  Z,
} from '../layout.as';
import { meetBoxes, rowsOf, transposed } from './meetings.as';
import { boxesInView, cornersInView, enterSpace, SPACE } from '../space.as';
import { dot, dot3, largestAt, least3, most3, Points, splat } from '../vectors.as';

const LEAF_BYTES: usize = VECTOR * TRIANGLES;
/** The boxes of a's triangles. Those of b go to `BOXES_AT`. */
const OWN_BOXES_AT = ITEMS_AT;

/** Four triangles' normals, and their own shadows on them, widened by all that may round. */
@unmanaged
class Planes extends Points {
  low: v128;
  high: v128;
}

const PLANES = changetype<Planes>(QUERY_AT);

function boundOn(axis: usize, corners: usize, margin: v128, to: usize): void {
  const a = v128.load(corners + axis);
  const b = v128.load(corners + axis, POINT);
  const c = v128.load(corners + axis, 2 * POINT);
  v128.store(to + axis, f32x4.sub(least3(a, b, c), margin));
  v128.store(to + axis, f32x4.add(most3(a, b, c), margin), HIGH);
}

/** A triangle that is nowhere gets a box of NaN. */
function boundTriangles(corners: usize, ids: usize, error: v128, to: usize): usize {
  const margin = v128.or(error, i32x4.shr_s(v128.load(ids), 31));
  boundOn(X, corners, margin, to);
  boundOn(Y, corners, margin, to);
  boundOn(Z, corners, margin, to);
  return to;
}

function widen(boxes: usize, margin: v128): void {
  for (let at = boxes; at < boxes + HIGH; at += VECTOR) {
    v128.store(at, f32x4.sub(v128.load(at), margin));
    v128.store(at, f32x4.add(v128.load(at, HIGH), margin), HIGH);
  }
}

/** The greatest of the lanes that are not NaN, in every lane. */
function greatestLane(sizes: v128): v128 {
  sizes = f32x4.pmax(i32x4.splat(0), sizes);
  sizes = f32x4.pmax(sizes, v128.shuffle<f32>(sizes, sizes, 2, 3, 0, 1));
  return f32x4.pmax(sizes, v128.shuffle<f32>(sizes, sizes, 1, 0, 3, 2));
}

/** The largest coordinate of each box, or NaN if it is empty. */
function sizesOf(boxes: usize): v128 {
  return v128.or(
    i32x4.max_s(largestAt(boxes), largestAt(boxes + HIGH)),
    f32x4.gt(v128.load(boxes), v128.load(boxes, HIGH)),
  );
}

function edgeOn(axis: usize, corners: usize, corner: usize): v128 {
  return f32x4.sub(v128.load(corners + corner + axis), v128.load(corners + axis));
}

function normalOn(next: usize, last: usize, corners: usize): v128 {
  return f32x4.sub(
    f32x4.mul(edgeOn(next, corners, POINT), edgeOn(last, corners, 2 * POINT)),
    f32x4.mul(edgeOn(last, corners, POINT), edgeOn(next, corners, 2 * POINT)),
  );
}

/** No coordinate on either side is larger than `size`, or further than `error` from its true place. */
function takePlanes(corners: usize, size: v128, error: v128): void {
  PLANES.x = normalOn(Y, Z, corners);
  PLANES.y = normalOn(Z, X, corners);
  PLANES.z = normalOn(X, Y, corners);
  const length = f32x4.add(f32x4.add(f32x4.abs(PLANES.x), f32x4.abs(PLANES.y)), f32x4.abs(PLANES.z));
  // This is 16u of the longest shadow, and overflows before any shadow does. Nothing is then ruled out.
  const rounding = f32x4.mul(f32x4.mul(length, f32x4.add(size, size)), constant<f32>(2.0 ** -21));
  const slack = f32x4.add(f32x4.add(rounding, f32x4.mul(length, error)), constant<f32>(2.0 ** -126));
  const a = dot(PLANES, Points.at(corners));
  const b = dot(PLANES, Points.at(corners + POINT));
  const c = dot(PLANES, Points.at(corners + 2 * POINT));
  PLANES.low = f32x4.sub(least3(a, b, c), slack);
  PLANES.high = f32x4.add(most3(a, b, c), slack);
}

function shadowOf(point: usize): v128 {
  const x = v128.load32_splat(point, X);
  return dot3(PLANES.x, PLANES.y, PLANES.z, x, v128.load32_splat(point, Y), v128.load32_splat(point, Z));
}

/** The face of a box that is lowest along each normal on that axis or, with the faces swapped, the highest. */
function lowestFace(normal: v128, low: usize, high: usize): v128 {
  return v128.bitselect(v128.load32_splat(high), v128.load32_splat(low), i32x4.shr_s(normal, 31));
}

function lowestShadow(low: usize, high: usize): v128 {
  const x = lowestFace(PLANES.x, low + X, high + X);
  const y = lowestFace(PLANES.y, low + Y, high + Y);
  return dot3(PLANES.x, PLANES.y, PLANES.z, x, y, lowestFace(PLANES.z, low + Z, high + Z));
}

/** The planes that one triangle, or one box, is clear of. */
function isClear(shape: usize, isTriangle: bool): v128 {
  if (!isTriangle)
    return v128.or(
      f32x4.gt(lowestShadow(shape, shape + HIGH), PLANES.high),
      f32x4.lt(lowestShadow(shape + HIGH, shape), PLANES.low),
    );
  const a = shadowOf(shape);
  const b = shadowOf(shape + POINT);
  const c = shadowOf(shape + 2 * POINT);
  return v128.or(f32x4.gt(least3(a, b, c), PLANES.high), f32x4.lt(most3(a, b, c), PLANES.low));
}

/** A row for each of four triangles or boxes, with the planes of `corners` that it is clear of. */
// @noinline
function clearOfPlanes(corners: usize, shapes: usize, areTriangles: bool, size: v128, error: v128): i32 {
  takePlanes(corners, size, error);
  return rowsOf(
    isClear(shapes, areTriangles),
    isClear(shapes + 4, areTriangles),
    isClear(shapes + 8, areTriangles),
    isClear(shapes + 12, areTriangles),
  );
}

/** `copy` has the boxes of b's node, or the triangles of its leaf and then their ids. At the roots, it takes `MATRIX`. */
export function meetMeshes(tree: usize, linkA: i32, linkB: i32, copy: usize): i32 {
  if ((linkA | linkB) == 0) enterSpace(PLACED);
  const a = linkA < 0 ? leavesOf(tree) + LEAF_BYTES * ~linkA : nodesOf(tree) + NODE_BYTES * linkA;
  const boxesA =
    linkA < 0 ? boundTriangles(a, idsOf(tree) + VECTOR * ~linkA, i32x4.splat(0), OWN_BOXES_AT) : a;
  const b = linkB < 0 ? cornersInView(copy, PLACED) : boxesInView(copy, PLACED);
  let error = splat(SPACE.padding);
  if (linkB < 0) {
    const absent = i32x4.shr_s(v128.load(copy, LEAF_BYTES), 31);
    error = f32x4.add(error, greatestLane(v128.or(SPACE.error, absent)));
    boundTriangles(b, copy + LEAF_BYTES, error, BOXES_AT);
  } else widen(BOXES_AT, error);
  let bits = meetBoxes(BOXES_AT, boxesA);
  if (bits == 0 || (linkA | linkB) >= 0) return bits;
  const size = f32x4.pmax(greatestLane(sizesOf(boxesA)), greatestLane(sizesOf(BOXES_AT)));
  if (linkA < 0) bits &= ~clearOfPlanes(a, b, linkB < 0, size, error);
  if (linkB < 0 && bits != 0) bits &= ~transposed(clearOfPlanes(b, a, linkA < 0, size, error));
  return bits;
}
