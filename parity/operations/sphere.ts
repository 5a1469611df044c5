import * as math from '../../src/math/f64.ts';
import { sphereOfPoints } from '../../src/operations/sphere/cpu/index.ts';
import { SPHERE_OF_POINTS } from '../../src/operations/sphere/description.ts';
import * as domains from '../domains/index.ts';
import type { Operation } from '../runner/operation.ts';
import { defineTwin, elementsOf, packed, type Twin } from '../runner/twin.ts';

const K = 32;
/** A call gives only one sphere, so every run has the eight rounds of this many cases. */
const FEWEST_CASES = 4096;

const twin = defineTwin({
  operation: SPHERE_OF_POINTS,
  rule: `holds every finite point, and its radius is that of the f64 form to ${K} × 2^-23 × its reach from the origin`,
  reason: 'The extents round with the coordinates, and the GPU adds 8 units so that no point is lost.',
  draw(random, round): [Float32Array] {
    if (round % 16 === 1) return [Float32Array.of(1, NaN, 1)];
    if (round % 16 === 4) return [Float32Array.of(math.F32_MAX, -math.F32_MAX, 1)];
    const size = round % 8 === 7 ? 1e38 : random.magnitude(1e-30, 1e30);
    const center = domains.near(random, [0, 0, 0], round % 4 === 2 ? 1e3 * size : size);
    // A few points are lopsided, so that the middle of their box is a poor centre.
    const count = Math.floor(random.magnitude(3, round % 2 ? 30 : 6000));
    const points = packed(count, () => domains.near(random, center, size));
    // Between two opposite corners of the box, its middle is the best centre. A third corner draws the other centre away.
    if (round % 8 === 5)
      points.set([-1, -1, -1, 1, 1, 1, 1, 1, -1].map((side, i) => center[i % 3] + side * size));
    for (let i = 3; i < points.length; i++)
      if (random.chance(0.01)) points[i] = random.pick([NaN, Infinity, -Infinity]);
    return [points];
  },
  judge(sphere: Float32Array, points) {
    if (sphere.length !== 4) return `the sphere has ${sphere.length} floats`;
    const lost = elementsOf(points, 3).find(
      (p) => p.every(Number.isFinite) && !math.sphereContainsPoint(sphere, p),
    );
    if (lost) return `[${sphere.join(', ')}] does not hold [${lost.join(', ')}]`;
    const exact = sphereOfPoints(Float64Array.from(points));
    if (exact[3] < 0)
      return sphere.join() === exact.join() ? undefined : `the sphere of no points is [${sphere.join(', ')}]`;
    const bound = K * 2 ** -23 * (math.vec3Length(exact) + exact[3]);
    return Math.abs(sphere[3] - exact[3]) <= bound
      ? undefined
      : `the radius is ${sphere[3]}, not ${exact[3]} ± ${bound}`;
  },
});

export default {
  ...twin,
  check: (device, seed, cases) => twin.check(device, seed, Math.max(cases, FEWEST_CASES)),
} satisfies Operation as Twin & Operation;
