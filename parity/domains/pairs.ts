// Inputs that are related to each other, which independent draws would never give.

import type { Quat, Vec3 } from '../../src/math/index.ts';
import type { Random } from '../runner/random.ts';
import { between, type Domain, floats, oneOf, unitQuats, unitVec3s, vec3s } from './basic.ts';
import { checkMagnitudes } from './checks.ts';

/** Interpolation parameters: mostly from 0 to 1, with both ends, their surroundings and some overshoot. */
export const fractions: Domain<number> = oneOf(
  between(0, 1),
  between(0, 1),
  between(-0.5, 1.5),
  (random) => random.integer(0, 1) + random.pick([0, floats(1e-7, 1e-1)(random)]),
);

/** `x`, moved by about `tolerance` as the `Equals` functions measure it. */
export function almost(random: Random, x: number, tolerance: number): number {
  return x + random.sign() * Math.max(1, Math.abs(x)) * tolerance * random.magnitude(0.03, 3);
}

/** `v` turned by a small angle, and of the same length. */
function tilted<Vector extends number[]>(random: Random, v: Vector, directions: Domain<Vector>): Vector {
  const length = Math.hypot(...v);
  const step = length * random.magnitude(1e-8, 0.3);
  const moved = directions(random).map((component, i) => v[i] + step * component);
  return moved.map((component) => (component * length) / Math.hypot(...moved)) as Vector;
}

/** Two vectors of unrelated lengths. One pair in three is parallel or opposite, or nearly so. */
export function vec3Pairs(low = 1e-6, high = 1e7): Domain<[Vec3, Vec3]> {
  checkMagnitudes('domains.vec3Pairs', low, high);
  return (random) => {
    const a = vec3s(low, high)(random);
    if (random.chance(2 / 3)) return [a, vec3s(low, high)(random)];
    const factor = random.sign() * random.pick([1, random.magnitude(low, high) / Math.hypot(...a)]);
    return [a, tilted(random, a, unitVec3s).map((component) => component * factor) as Vec3];
  };
}

/** Two rotations. One pair in three is close together, with either sign. */
export const unitQuatPairs: Domain<[Quat, Quat]> = (random) => {
  const a = unitQuats(random);
  if (random.chance(2 / 3)) return [a, unitQuats(random)];
  const sign = random.sign();
  return [a, tilted(random, a, unitQuats).map((component) => component * sign) as Quat];
};
