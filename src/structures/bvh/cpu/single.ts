// Copies one ray, point or shape in its usual forms, with none of the general reader's cost. Each function gives the
// kinds of array that it met.

import type { ReadonlyCapsule, ReadonlyRay } from '../../../math/types.ts';
import { CAPSULE_END, CAPSULE_RADIUS, DIRECTION, RAY_LENGTH, T_MAX, T_MIN } from './exchange.ts';

export const PLAIN = 0;
export const F32 = 1;
export const F64 = 2;
/** It was something else, and the copy is not to be used. */
export const OTHER = 4;

export function copyNumbers(value: unknown, length: number, to: Float64Array, at: number): number {
  const storage = Array.isArray(value)
    ? PLAIN
    : value instanceof Float32Array
      ? F32
      : value instanceof Float64Array
        ? F64
        : OTHER;
  const numbers = value as ArrayLike<unknown>;
  if (storage === OTHER || numbers.length !== length) return OTHER;
  for (let i = 0; i < length; i++) {
    const number = numbers[i];
    if (typeof number !== 'number') return OTHER;
    to[at + i] = number;
  }
  return storage;
}

function hasOnlyRayKeys(ray: object): boolean {
  for (const key in ray)
    if (key !== 'origin' && key !== 'direction' && key !== 'tMin' && key !== 'tMax') return false;
  return true;
}

export function copyRay(value: unknown, to: Float64Array): number {
  const ray = value as Partial<ReadonlyRay> | undefined;
  if (!ray?.origin) return copyNumbers(value, RAY_LENGTH, to, 0);
  to[T_MIN] = 0;
  to[T_MAX] = Infinity;
  if (typeof ray.tMin === 'number') to[T_MIN] = ray.tMin;
  else if (ray.tMin !== undefined || !hasOnlyRayKeys(ray)) return OTHER;
  if (typeof ray.tMax === 'number') to[T_MAX] = ray.tMax;
  else if (ray.tMax !== undefined || !hasOnlyRayKeys(ray)) return OTHER;
  return copyNumbers(ray.origin, 3, to, 0) | copyNumbers(ray.direction, 3, to, DIRECTION);
}

export function copyCapsule(value: unknown, to: Float64Array): number {
  const capsule = value as Partial<ReadonlyCapsule> | undefined;
  if (!capsule || typeof capsule.radius !== 'number') return copyNumbers(value, CAPSULE_RADIUS + 1, to, 0);
  to[CAPSULE_RADIUS] = capsule.radius;
  return copyNumbers(capsule.a, 3, to, 0) | copyNumbers(capsule.b, 3, to, CAPSULE_END);
}
