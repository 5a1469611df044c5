// A unit quaternion's largest component follows from the other three, which lie within ±1/√2.

import { newVec4 } from './internal/create.ts';
import { length4 } from './internal/length.ts';
import { toSnorm } from './internal/quantize.ts';
import type { Filled, Quat, ReadonlyQuat, WritableQuat } from './types.ts';

/**
 * Compresses a quaternion into a u32: the three smallest components in 10 bits each, and which one was left out.
 * `q` need not be unit, and `−q` gives the same code. The error is at most 0.0049 radians (0.28°). The identity and
 * the zero quaternion give the code 0. {@link unpackQuatSmallestThree} reads it back.
 */
export function packQuatSmallestThree(q: ReadonlyQuat): number {
  let largest = 3;
  for (let i = 2; i >= 0; i--) if (Math.abs(q[i]) > Math.abs(q[largest])) largest = i;
  const pivot = q[largest] || 1;
  const a = q[largest > 0 ? 0 : 1] / pivot;
  const b = q[largest > 1 ? 1 : 2] / pivot;
  const c = q[largest > 2 ? 2 : 3] / pivot;
  const scale = Math.sqrt(2 / (1 + a * a + b * b + c * c));
  const low = (toSnorm(a * scale, 511) & 1023) | ((toSnorm(b * scale, 511) & 1023) << 10);
  return (low | ((toSnorm(c * scale, 511) & 1023) << 20) | ((3 - largest) << 30)) >>> 0;
}

/**
 * The unit quaternion for a code from {@link packQuatSmallestThree}, with the component that was left out
 * positive, so it may be the negation of what was packed. Every code is a rotation, and 0 is the identity.
 */
export function unpackQuatSmallestThree<Out extends WritableQuat = Quat>(
  code: number,
  out: Out = newVec4(),
): Filled<Out> {
  const a = (code << 22) >> 22;
  const b = (code << 12) >> 22;
  const c = (code << 2) >> 22;
  const largest = 3 - (code >>> 30);
  const restored = Math.sqrt(Math.max(2 * 511 * 511 - a * a - b * b - c * c, 0));
  const length = length4(a, b, c, restored);
  out[largest > 0 ? 0 : 1] = a / length;
  out[largest > 1 ? 1 : 2] = b / length;
  out[largest > 2 ? 2 : 3] = c / length;
  out[largest] = restored / length;
  return out;
}
