// How a query sees a tree. Below, u is 2^-24.
//
// A tree that is searched in its own space is seen as it is. A mesh under a matrix is brought into world space, four
// boxes or triangles at a time, so that the query holds under any matrix and knows nothing of it. The query's origin is
// then taken off the translation first, in f64, and a far place costs no digits. A coordinate is off by under 8u of the
// size of its terms, and 16u is allowed.

import { MATRIX, PLACED } from './exchange';
import { BOXES_AT, CORNERS_AT, given, HIGH, POINT, read, SPACE_AT, TRIANGLE_AT, X, Y, Z } from './layout.as';
import { assign, dot3, greatest, largest, Points, splat } from './vectors.as';

@unmanaged
class Space {
  /** How far the corners that `cornersInView` last gave may be from their true places, on each axis. */
  error: v128;
  /** That error is this share of their largest coordinate in the mesh's own space, and `leastError`. */
  errorShare: v128;
  leastError: v128;
  /** The room that a query needs around its origin. bounds.as.ts says why, and the rest is for underflow. */
  padding: f64;
  /** How far `ORIGIN` is from the true one. */
  rounding: f64;
}

export const SPACE = changetype<Space>(SPACE_AT);
const POINTS_AT = SPACE_AT + 4 * POINT;
/** The query's origin in the view, rounded to f32. */
export const ORIGIN = changetype<Points>(POINTS_AT);
/** The matrix's four columns. */
const COLUMNS_AT = POINTS_AT + POINT;

/** The query's origin in the view, on axis 0, 1 or 2. */
export function originOn(axis: i32, flags: i32): f64 {
  return flags & PLACED ? 0 : given(axis);
}

function roundingOf(value: f64): f64 {
  return abs(value - f64(f32(value)));
}

// @noinline
function takeMatrix(): void {
  let stretch: f64 = 0;
  let distance: f64 = 0;
  for (let row = 0; row < 3; row++) {
    let sum: f64 = 0;
    for (let column = 0; column < 3; column++) {
      const value = read(MATRIX + 4 * column + row);
      v128.store(COLUMNS_AT + POINT * column + Y * row, splat(value));
      sum += abs(value);
    }
    const offset = read(MATRIX + 12 + row) - given(row);
    v128.store(COLUMNS_AT + 3 * POINT + Y * row, splat(offset));
    stretch = max(stretch, sum);
    distance = max(distance, abs(offset));
  }
  SPACE.errorShare = splat(stretch * 2.0 ** -20);
  SPACE.leastError = splat(distance * 2.0 ** -20);
}

export function enterSpace(flags: i32): void {
  const x = originOn(0, flags);
  const y = originOn(1, flags);
  const z = originOn(2, flags);
  assign(ORIGIN, splat(x), splat(y), splat(z));
  SPACE.rounding = roundingOf(x) + roundingOf(y) + roundingOf(z);
  SPACE.padding = (abs(given(0)) + abs(given(1)) + abs(given(2))) * 2.0 ** -32 + 2.0 ** -59;
  SPACE.error = i32x4.splat(0);
  if (flags & PLACED) takeMatrix();
}

function entry(column: i32, axis: usize): v128 {
  return v128.load(COLUMNS_AT + POINT * column + axis);
}

function transformOn(axis: usize, x: v128, y: v128, z: v128): v128 {
  return f32x4.add(dot3(entry(0, axis), entry(1, axis), entry(2, axis), x, y, z), entry(3, axis));
}

function errorAt(size: v128): v128 {
  return f32x4.add(f32x4.mul(size, SPACE.errorShare), SPACE.leastError);
}

function middleOn(axis: usize, boxes: usize): v128 {
  return f32x4.mul(f32x4.add(v128.load(boxes + axis), v128.load(boxes + axis, HIGH)), constant<f32>(0.5));
}

function putFacesOn(axis: usize, middle: v128, halfX: v128, halfY: v128, halfZ: v128, error: v128): void {
  const half = f32x4.add(
    dot3(
      f32x4.abs(entry(0, axis)),
      f32x4.abs(entry(1, axis)),
      f32x4.abs(entry(2, axis)),
      halfX,
      halfY,
      halfZ,
    ),
    error,
  );
  v128.store(BOXES_AT + axis, f32x4.sub(middle, half));
  v128.store(BOXES_AT + HIGH + axis, f32x4.add(middle, half));
}

/** Where the four boxes at `boxes` are, as the query sees them. */
export function boxesInView(boxes: usize, flags: i32): usize {
  if (!(flags & PLACED)) return boxes;
  const x = middleOn(X, boxes);
  const y = middleOn(Y, boxes);
  const z = middleOn(Z, boxes);
  const halfX = f32x4.sub(x, v128.load(boxes, X));
  const halfY = f32x4.sub(y, v128.load(boxes, Y));
  const halfZ = f32x4.sub(z, v128.load(boxes, Z));
  const error = errorAt(f32x4.add(largest(x, y, z), greatest(halfX, halfY, halfZ)));
  putFacesOn(X, transformOn(X, x, y, z), halfX, halfY, halfZ, error);
  putFacesOn(Y, transformOn(Y, x, y, z), halfX, halfY, halfZ, error);
  putFacesOn(Z, transformOn(Z, x, y, z), halfX, halfY, halfZ, error);
  return BOXES_AT;
}

function placeCorner(leaf: usize, corner: usize): v128 {
  const x = v128.load(leaf + corner, X);
  const y = v128.load(leaf + corner, Y);
  const z = v128.load(leaf + corner, Z);
  assign(
    Points.at(CORNERS_AT + corner),
    transformOn(X, x, y, z),
    transformOn(Y, x, y, z),
    transformOn(Z, x, y, z),
  );
  return largest(x, y, z);
}

/** Where a leaf's items are, as the query sees them. Only triangles are ever placed. */
export function cornersInView(leaf: usize, flags: i32): usize {
  if (!(flags & PLACED)) return leaf;
  SPACE.error = errorAt(
    greatest(placeCorner(leaf, 0), placeCorner(leaf, POINT), placeCorner(leaf, 2 * POINT)),
  );
  return CORNERS_AT;
}

/** One float of an item. */
export function floatAt(at: usize): f64 {
  return f64(load<f32>(at));
}

function worldOn(row: i32, x: f64, y: f64, z: f64): f64 {
  return (
    read(MATRIX + row) * x + read(MATRIX + 4 + row) * y + read(MATRIX + 8 + row) * z + read(MATRIX + 12 + row)
  );
}

function loadCorner(item: usize, corner: usize, flags: i32): void {
  const x = floatAt(item + corner + X);
  const y = floatAt(item + corner + Y);
  const z = floatAt(item + corner + Z);
  const isPlaced = (flags & PLACED) != 0;
  store<f64>(TRIANGLE_AT + corner + X, isPlaced ? worldOn(0, x, y, z) : x);
  store<f64>(TRIANGLE_AT + corner + Y, isPlaced ? worldOn(1, x, y, z) : y);
  store<f64>(TRIANGLE_AT + corner + Z, isPlaced ? worldOn(2, x, y, z) : z);
}

/** Brings the triangle whose first float is at `item` into the query's true space, by the steps of item.ts. */
export function loadTriangle(item: usize, flags: i32): void {
  loadCorner(item, 0, flags);
  loadCorner(item, POINT, flags);
  loadCorner(item, 2 * POINT, flags);
}

// Its corners.
export const A: usize = 0;
export const B: usize = POINT;
export const C: usize = 2 * POINT;

export function coordinate(corner: usize, axis: usize): f64 {
  return load<f64>(corner + axis, TRIANGLE_AT);
}
