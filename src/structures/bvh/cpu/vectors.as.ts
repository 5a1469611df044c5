// Arithmetic on four numbers, or four points, at once.

import { KERNEL_RANGE } from './exchange';
import { Y, Z } from './layout.as';

/** Four points in memory, as a node or a leaf holds them. */
@unmanaged
export class Points {
  x: v128;
  y: v128;
  z: v128;

  @inline static at(address: usize): Points {
    return changetype<Points>(address);
  }
}

export function splat(value: f64): v128 {
  return f32x4.splat(f32(value));
}

export function least3(a: v128, b: v128, c: v128): v128 {
  return f32x4.pmin(f32x4.pmin(a, b), c);
}

export function most3(a: v128, b: v128, c: v128): v128 {
  return f32x4.pmax(f32x4.pmax(a, b), c);
}

/** The greatest of sizes. Those have the order of their bits, in which NaN is last, and integers are quicker. */
export function greatest(a: v128, b: v128, c: v128): v128 {
  return i32x4.max_s(i32x4.max_s(a, b), c);
}

export function largest(a: v128, b: v128, c: v128): v128 {
  return greatest(f32x4.abs(a), f32x4.abs(b), f32x4.abs(c));
}

/** The size of the largest coordinate of each of the four points there. */
export function largestAt(at: usize): v128 {
  return largest(v128.load(at), v128.load(at, Y), v128.load(at, Z));
}

/** Whether a size is small enough for squares and products of it to stay finite. */
export function isInRange(size: v128): v128 {
  return f32x4.lt(size, splat(KERNEL_RANGE));
}

/** The value, or zero if it is negative. */
export function positivePart(value: v128): v128 {
  return i32x4.max_s(value, i32x4.splat(0));
}

/** The value, brought within 0 to 1. NaN becomes one of those. */
export function saturate(value: v128): v128 {
  return i32x4.min_s(positivePart(value), constant<f32>(1.0));
}

export function dot3(ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128): v128 {
  return f32x4.add(f32x4.add(f32x4.mul(ax, bx), f32x4.mul(ay, by)), f32x4.mul(az, bz));
}

export function dot(a: Points, b: Points): v128 {
  return dot3(a.x, a.y, a.z, b.x, b.y, b.z);
}

/** A length that is never zero, and makes up for a square that underflows. */
export function lengthOf(x: v128, y: v128, z: v128): v128 {
  return f32x4.add(f32x4.sqrt(dot3(x, y, z, x, y, z)), constant<f32>(2.0 ** -60));
}

export function assign(out: Points, x: v128, y: v128, z: v128): void {
  out.x = x;
  out.y = y;
  out.z = z;
}

export function subtract(out: Points, a: Points, b: Points): void {
  assign(out, f32x4.sub(a.x, b.x), f32x4.sub(a.y, b.y), f32x4.sub(a.z, b.z));
}

/** The bit mask of a comparison. On ARM, this takes less time than the instruction for it. */
export function lanesOf(mask: v128): i32 {
  const both = (i64x2.extract_lane(mask, 0) & 0x200000001) | (i64x2.extract_lane(mask, 1) & 0x800000004);
  return i32(both | (both >>> 32));
}
