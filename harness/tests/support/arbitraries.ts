// Ordinary inputs for property tests. Importing this fixes fast-check's seed.

import fc from 'fast-check';
import type { Quat, Vec3 } from 'twinmath';

fc.configureGlobal({ seed: 20_261_231, numRuns: 200 });

/** Evenly spread numbers. `fc.double` would spend most draws next to zero. */
export function between(low: number, high: number): fc.Arbitrary<number> {
  return fc.integer({ min: 0, max: 2 ** 30 }).map((step) => low + ((high - low) * step) / 2 ** 30);
}

export function numbers(length: number, limit = 10): fc.Arbitrary<number[]> {
  return fc.array(between(-limit, limit), { minLength: length, maxLength: length });
}

function unit(length: number): fc.Arbitrary<number[]> {
  return numbers(length, 1)
    .filter((v) => Math.hypot(...v) > 0.1)
    .map((v) => v.map((component) => component / Math.hypot(...v)));
}

export const vec3 = numbers(3) as fc.Arbitrary<Vec3>;
export const unitVec3 = unit(3) as fc.Arbitrary<Vec3>;
export const unitQuat = unit(4) as fc.Arbitrary<Quat>;
export const mat4: fc.Arbitrary<Float64Array> = numbers(16).map((entries) => Float64Array.from(entries));
