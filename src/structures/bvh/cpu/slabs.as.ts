// The slab test of four boxes against a point, or a box, that moves along a line. Below, u is 2^-24.
//
// The axes are renamed so that the line runs mostly along z, and a place on it is known by its depth on that axis.
// Rounding the origin to f32 moves it by 1u of a face, which the boxes' padding covers, and by 1u of its way there. A
// crossing also has a subtraction, a reciprocal and a product in it. So it is off by 4u of itself, and a comparison of two
// allows 16u. A slope is raised to 2^-60 so as to have a reciprocal, which the boxes' padding covers too.

import { HIGH, SLABS_AT, Y } from './layout.as';
import { SEARCH } from './search.as';
import { originOn, SPACE } from './space.as';
import { least3, most3, positivePart, splat } from './vectors.as';

/** The test on one axis. */
@unmanaged
class Slab {
  /** Where the front and the back of what moves are at the start. */
  front: v128;
  back: v128;
  /** The depth that it gains for each unit on this axis. */
  inverse: v128;
  /** Which faces of four boxes it enters and leaves by. */
  entry: usize;
  exit: usize;
}

@unmanaged
class Line {
  /** The axes of the tree, from 0 to 2, that are the line's x, y and z. */
  x: i32;
  y: i32;
  z: i32;
  /** The depth that it gains for each unit of `t`. */
  speed: f64;
}

const SLAB_BYTES: usize = 64;
const SLAB_X = changetype<Slab>(SLABS_AT);
const SLAB_Y = changetype<Slab>(SLABS_AT + SLAB_BYTES);
const SLAB_Z = changetype<Slab>(SLABS_AT + 2 * SLAB_BYTES);
export const LINE = changetype<Line>(SLABS_AT + 3 * SLAB_BYTES);

function aimSlab(slab: Slab, axis: i32, direction: usize, span: usize, radius: f64, isMain: bool): void {
  const step = load<f64>(direction + 8 * axis);
  const sign = copysign(1.0, step);
  const origin = originOn(axis, SEARCH.flags);
  const length = span == 0 ? 0 : sign * load<f64>(span + 8 * axis);
  slab.front = splat(origin + sign * (span == 0 ? radius : radius + max(length, 0)));
  slab.back = splat(origin - sign * (span == 0 ? radius : radius - min(length, 0)));
  const ratio = LINE.speed / abs(step);
  slab.inverse = splat(isMain ? sign : sign * select(ratio, 2.0 ** 60, ratio < 2.0 ** 60));
  slab.entry = Y * axis + select<usize>(HIGH, 0, sign < 0);
  slab.exit = Y * axis + select<usize>(0, HIGH, sign < 0);
}

/**
 * Takes what moves: the box around a capsule from the origin to the end of `span`. That and `direction` are addresses of
 * three f64, and a `span` of 0 makes it a sphere.
 */
export function aim(direction: usize, span: usize, radius: f64): void {
  const sizeX = abs(load<f64>(direction));
  const sizeY = abs(load<f64>(direction, 8));
  const sizeZ = abs(load<f64>(direction, 16));
  const z = select(0, select(1, 2, sizeY >= sizeZ), i32(sizeX >= sizeY) & i32(sizeX >= sizeZ));
  const x = select(0, z + 1, z == 2);
  const y = 3 - z - x;
  LINE.x = x;
  LINE.y = y;
  LINE.z = z;
  LINE.speed = abs(load<f64>(direction + 8 * z));
  radius += SPACE.padding;
  aimSlab(SLAB_X, x, direction, span, radius, false);
  aimSlab(SLAB_Y, y, direction, span, radius, false);
  aimSlab(SLAB_Z, z, direction, span, radius, true);
}

/** A depth that is past the one at `t`, by more than a crossing is off or than `t` was rounded to f32. */
export function depthPast(t: f64): f32 {
  const depth = (t + 2.0 ** -149) * LINE.speed;
  return f32(depth + abs(depth) * 2.0 ** -20);
}

function entering(slab: Slab, boxes: usize): v128 {
  return f32x4.mul(f32x4.sub(v128.load(boxes + slab.entry), slab.front), slab.inverse);
}

function leaving(slab: Slab, boxes: usize): v128 {
  return f32x4.mul(f32x4.sub(v128.load(boxes + slab.exit), slab.back), slab.inverse);
}

function isInOrder(enter: v128, leave: v128): v128 {
  return f32x4.le(enter, f32x4.add(leave, f32x4.mul(f32x4.abs(leave), constant<f32>(2.0 ** -20))));
}

/** The boxes that are met between the start and the search's limit. Each one's bound is the depth at which it is. */
export function meetsOnTheWay(boxes: usize): v128 {
  const enter = positivePart(
    most3(entering(SLAB_X, boxes), entering(SLAB_Y, boxes), entering(SLAB_Z, boxes)),
  );
  const leave = least3(leaving(SLAB_X, boxes), leaving(SLAB_Y, boxes), leaving(SLAB_Z, boxes));
  SEARCH.bounds = enter;
  SEARCH.order = enter;
  return v128.and(isInOrder(enter, leave), f32x4.le(enter, f32x4.splat(SEARCH.limit)));
}

/**
 * The boxes that the whole line meets, and that have a part at a depth from `floor` to the search's limit. Where `isExact`
 * is set, it must be the part that the line meets.
 */
export function meetsOnLine(boxes: usize, floor: v128, isExact: v128): v128 {
  let near = entering(SLAB_Z, boxes);
  let far = leaving(SLAB_Z, boxes);
  const enter = most3(entering(SLAB_X, boxes), entering(SLAB_Y, boxes), near);
  const leave = least3(leaving(SLAB_X, boxes), leaving(SLAB_Y, boxes), far);
  near = v128.bitselect(enter, near, isExact);
  far = v128.bitselect(leave, far, isExact);
  SEARCH.bounds = near;
  SEARCH.order = enter;
  const isInRange = v128.and(f32x4.le(near, f32x4.splat(SEARCH.limit)), f32x4.ge(far, floor));
  return v128.and(isInOrder(enter, leave), isInRange);
}
