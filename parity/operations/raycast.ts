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
import type { Random } from '../runner/random.ts';
import { defineTwin, elementsOf, packed, type Twin } from '../runner/twin.ts';

interface Solid {
  /** The farthest that any of it is from a point, or somewhat more. */
  reach(p: math.ReadonlyVec3): number;
  distance(p: math.ReadonlyVec3): number;
  /** F32_MAX for a miss. */
  t(ray: math.ReadonlyRay): number;
}

const K = 32;
/** Rays and items in a round: a few against many, many against many, and then each extreme. */
const SIZES = [
  [17, 3200],
  [300, 200],
  [1, 9000],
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

const hasNan = (floats: Float32Array): boolean => floats.some(Number.isNaN);
/** An item with a NaN in it. */
const NOTHING: Solid = { reach: () => 0, distance: () => Infinity, t: () => math.F32_MAX };

/** What is wrong with the indices that a search gave, if an earlier item is the very same as one of them. */
export function judgeTies(
  indices: ArrayLike<number>,
  items: Float32Array,
  width: number,
): string | undefined {
  for (const index of new Set(Array.from(indices))) {
    const item = items.subarray(width * index, width * (index + 1));
    for (let at = 0; at < width * index && item.length > 0; at += width)
      if (items[at] === item[0] && item.every((x, k) => x === items[at + k]))
        return `item ${index} is the same as item ${at / width}, and a tie must take the lower index`;
  }
  return undefined;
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
    if (solids.length === 0) return 'a ray with a NaN in it must miss';
    if (!(index < solids.length)) return 'there is no such item';
    const gap = solids[index].distance(math.rayAt(ray, t));
    if (!(t >= ray.tMin && t <= ray.tMax)) return "that is outside the ray's range";
    if (!(gap <= K * 2 ** -23 * solids[index].reach(ray.origin))) return `that point is ${gap} from the item`;
  }
  const sooner = solids.findIndex((solid) => solid.t(ray) < t && latestHit(ray, solid) < t);
  return sooner < 0 ? undefined : `item ${sooner} is hit at t = ${solids[sooner].t(ray)}`;
}

export const pointsOf = (item: Float32Array): math.Vec3[] =>
  elementsOf(item, 3).map(([x, y, z]) => [x, y, z]);

export function isSliver([a, b, c]: math.Vec3[]): boolean {
  if (!c) return false;
  const edges = [math.vec3Subtract(b, a), math.vec3Subtract(c, a)];
  const longest = Math.max(...edges.map((edge) => math.vec3Length(edge)));
  return !(math.vec3Length(math.vec3Cross(edges[0], edges[1])) > longest ** 2 / 8);
}

/**
 * Few rays meet a small item by chance, so this aims every other one at an item. It leaves slivers to the
 * check of rayIntersectTriangle, whose bound on `t` grows with their length over their width.
 */
function aim(random: Random, rays: Float32Array, items: Float32Array[], size: number): void {
  const targets = items.filter((item) => !isSliver(pointsOf(item)));
  const pairs = elementsOf(rays, 8)
    .filter((_, i) => i % 2 === 0 && targets.length > 0)
    .map((ray) => {
      const item = random.pick(targets);
      const point = pointsOf(item).reduce((a, b) => math.vec3Lerp(a, b, random.between(0, 1)));
      const origin = math.vec3AddScaled(point, domains.unitVec3s(random), size * random.between(10, 30));
      // Some meet it behind their origins.
      const t = random.pick([1, 1, -1]);
      ray.set([...origin, ...math.vec3Scale(math.vec3Subtract(point, origin), t), t - 0.5, t + 0.5]);
      return { ray, item };
    });
  // Where there are enough, a NaN takes its turn in each float of a ray, and of an item that a ray would hit.
  if (Math.min(pairs.length, targets.length) < 50) return;
  pairs.slice(0, 16).forEach(({ ray }, i) => (ray[i % 8] = NaN));
  pairs.slice(16, 34).forEach(({ item }, i) => (item[i % item.length] = NaN));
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
      aim(random, rays, elementsOf(items, width), size);
      // Half of the items come twice, which makes ties. The last do not, so that any may be the answer.
      return [rays, Float32Array.from([...items.subarray(0, width * (itemCount >> 1)), ...items])];
    },
    judge({ index, t }: Hits, rays, items) {
      const count = rays.length / 8;
      if (index.length !== count || t.length !== count)
        return `there are ${index.length} indices and ${t.length} distances for ${count} rays`;
      const solids = elementsOf(items, width).map((item) => (hasNan(item) ? NOTHING : solidOf(item)));
      for (const [i, ray] of elementsOf(rays, 8).entries()) {
        const problem = judgeRay(
          math.rayCreate(ray, ray.subarray(3), ray[6], ray[7]),
          hasNan(ray) ? [] : solids,
          index[i],
          t[i],
        );
        if (problem)
          return `ray ${i}, [${ray.join(', ')}], gave item ${index[i]} at t = ${t[i]}, but ${problem}`;
      }
      return judgeTies(index, items, width);
    },
  });
}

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
