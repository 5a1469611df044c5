// A cast may choose differently from f64 where two hits are within rounding of each other, or where a ray grazes.
// So the judge asks two things instead: that the hit is real, and that no sure hit comes before it.

import {
  type Hits,
  NO_HIT,
  RAYCAST_AABBS,
  RAYCAST_SPHERES,
  RAYCAST_TRIANGLES,
  type RaycastKind,
} from '../../src/operations/raycast/description.ts';
import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import type { Operation } from '../runner/operation.ts';
import { defineTwin, elementsOf, packed, type Twin } from '../runner/twin.ts';

interface Solid {
  /** The farthest that any of it is from a point, or somewhat more. */
  reach(p: math.ReadonlyVec3): number;
  distance(p: math.ReadonlyVec3): number;
  /** F32_MAX for a miss. */
  t(ray: math.ReadonlyRay): number;
}

const K = 32;
/** Rays and items in a round: one against many, a few, and many against many. */
const SIZES = [
  [1, 9000],
  [7, 2500],
  [300, 200],
  [1000, 5],
];
const AXES = [-1, 1].flatMap((sign): math.Vec3[] => [
  [sign, 0, 0],
  [0, sign, 0],
  [0, 0, sign],
]);

/** The items are convex, so what holds for these six origins holds for all between them. */
function latestHit(ray: math.ReadonlyRay, solid: Solid): number {
  const slack = K * 2 ** -23 * solid.reach(ray.origin);
  return Math.max(
    ...AXES.map((axis) => solid.t({ ...ray, origin: math.vec3AddScaled(ray.origin, axis, slack) })),
  );
}

function judgeRay(
  ray: math.ReadonlyRay,
  solids: readonly Solid[],
  index: number,
  t: number,
): string | undefined {
  if (index === NO_HIT) {
    if (t !== math.F32_MAX) return 'a miss must have t = F32_MAX';
  } else {
    // The second half of the items repeats the first.
    if (!(index < solids.length / 2)) return 'a tie must take the lower index';
    const gap = solids[index].distance(math.rayAt(ray, t));
    if (!(t >= ray.tMin && t <= ray.tMax)) return "that is outside the ray's range";
    if (!(gap <= K * 2 ** -23 * solids[index].reach(ray.origin))) return `that point is ${gap} from the item`;
  }
  const sooner = solids.findIndex((solid) => solid.t(ray) < t && latestHit(ray, solid) < t);
  return sooner < 0 ? undefined : `item ${sooner} is hit at t = ${solids[sooner].t(ray)}`;
}

function raycast(
  operation: RaycastKind,
  width: number,
  itemAt: domains.ShapeAt<number[]>,
  solidOf: (item: Float32Array) => Solid,
): Twin & Operation {
  return defineTwin({
    operation,
    rule: `the hit is within ${K} × 2^-23 × the reach of its item, no item is hit sooner by all rays that close, and a tie takes the lower index`,
    reason: 'The test of one item moves it by at most 12 such units, and six offsets cover a ball of 18.',
    draw(random, round): [Float32Array, Float32Array] {
      const [rayCount, itemCount] = SIZES[round % SIZES.length];
      const [site] = domains.together((_, drawn) => drawn)(random);
      const size = site.size / Math.sqrt(itemCount);
      const items = packed(itemCount, () => itemAt(random, { center: domains.pointAt(random, site), size }));
      const rays = packed(rayCount, () => {
        const { origin, direction, tMin, tMax } = domains.rayAt(random, site);
        return [...origin, ...direction, tMin, tMax];
      });
      return [rays, Float32Array.from([...items, ...items])];
    },
    judge({ index, t }: Hits, rays, items) {
      const solids = elementsOf(items, width).map(solidOf);
      for (const [i, ray] of elementsOf(rays, 8).entries()) {
        const problem = judgeRay(
          math.rayCreate(ray, ray.subarray(3), ray[6], ray[7]),
          solids,
          index[i],
          t[i],
        );
        if (problem)
          return `ray ${i}, [${ray.join(', ')}], gave item ${index[i]} at t = ${t[i]}, but ${problem}`;
      }
      return undefined;
    },
  });
}

const pointsOf = (item: Float32Array): math.Vec3[] => elementsOf(item, 3).map(([x, y, z]) => [x, y, z]);

export default [
  raycast(
    RAYCAST_AABBS,
    6,
    (random, site) => {
      const { min, max } = domains.boxAt(random, site);
      return [...min, ...max];
    },
    (item) => {
      const [min, max] = pointsOf(item);
      const box = { min, max };
      return {
        reach: (p) => math.vec3Distance(p, min) + math.vec3Distance(min, max),
        distance: (p) => math.vec3Distance(p, math.aabbClosestPoint(box, p)),
        t: (ray) => math.rayIntersectAabb(ray, box).t,
      };
    },
  ),
  raycast(RAYCAST_SPHERES, 4, domains.sphereAt, ([x, y, z, radius]) => ({
    reach: (p) => math.vec3Distance(p, [x, y, z]) + radius,
    distance: (p) => math.vec3Distance(p, [x, y, z]) - radius,
    t: (ray) => math.rayIntersectSphere(ray, [x, y, z, radius]).t,
  })),
  raycast(
    RAYCAST_TRIANGLES,
    9,
    (random, site) => domains.triangleAt(random, site).flat(),
    (item) => {
      const [a, b, c] = pointsOf(item);
      return {
        reach: (p) => Math.max(math.vec3Distance(p, a), math.vec3Distance(p, b), math.vec3Distance(p, c)),
        distance: (p) => math.vec3Distance(p, math.triangleClosestPoint(a, b, c, p)),
        t: (ray) => math.rayIntersectTriangle(ray, a, b, c).t,
      };
    },
  ),
] as readonly (Twin & Operation)[];
