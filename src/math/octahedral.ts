// Directions in two numbers, by the octahedral map of Meyer, Süßmuth, Sußner, Stamminger and Greiner.

import { newVec2, newVec3 } from './internal/create.ts';
import { packSnorm2x16, unpackSnorm2x16 } from './norm.ts';
import type { Filled, ReadonlyVec2, ReadonlyVec3, Vec2, Vec3, WritableVec2, WritableVec3 } from './types.ts';

const square = /* @__PURE__ */ newVec2<Vec2>();

/**
 * Octahedral encoding: maps a normal, or a direction of any length, to the square [−1, 1]², with +Z at the centre
 * and −Z at the corners. A zero component counts as positive, and the zero vector as +Z. {@link packOctahedral}
 * also quantises.
 */
export function octahedralEncode<Out extends WritableVec2 = Vec2>(
  direction: ReadonlyVec3,
  out: Out = newVec2(),
): Filled<Out> {
  const { 0: x, 1: y, 2: z } = direction;
  // Quartering keeps the sum finite.
  const shrink = Math.abs(x) + Math.abs(y) + Math.abs(z) < Infinity ? 1 : 0.25;
  const sum = Math.abs(x * shrink) + Math.abs(y * shrink) + Math.abs(z * shrink) || 1;
  const u = Math.abs(x * shrink) / sum;
  const v = Math.abs(y * shrink) / sum;
  out[0] = (x < 0 ? -1 : 1) * (z < 0 ? 1 - v : u);
  out[1] = (y < 0 ? -1 : 1) * (z < 0 ? 1 - u : v);
  return out;
}

/** The unit direction for a point from {@link octahedralEncode}. A point outside the square is clamped to it. */
export function octahedralDecode<Out extends WritableVec3 = Vec3>(
  point: ReadonlyVec2,
  out: Out = newVec3(),
): Filled<Out> {
  const u = Math.min(Math.abs(point[0]), 1);
  const v = Math.min(Math.abs(point[1]), 1);
  const z = 1 - u - v;
  const x = (point[0] < 0 ? -1 : 1) * Math.min(u, 1 - v);
  const y = (point[1] < 0 ? -1 : 1) * Math.min(v, 1 - u);
  const length = Math.sqrt(x * x + y * y + z * z);
  out[0] = x / length;
  out[1] = y / length;
  out[2] = z / length;
  return out;
}

/**
 * Compresses a normal, or a direction of any length, into a u32: {@link octahedralEncode}, then
 * {@link packSnorm2x16}. The error is at most 7e-5 radians (0.004°), and none along an axis. The zero vector gives
 * the code 0, which is +Z. {@link unpackOctahedral} reads it back.
 */
export function packOctahedral(direction: ReadonlyVec3): number {
  return packSnorm2x16(octahedralEncode(direction, square));
}

/** The unit direction for a code from {@link packOctahedral}. Every code is a direction. */
export function unpackOctahedral<Out extends WritableVec3 = Vec3>(
  code: number,
  out: Out = newVec3(),
): Filled<Out> {
  return octahedralDecode(unpackSnorm2x16(code, square), out);
}
