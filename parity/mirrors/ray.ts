import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import { Random } from '../runner/random.ts';
import * as tolerances from '../tolerances/index.ts';
import { measured } from './shared/measured.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';
import { aabbSpan, capsuleSpan, obbSpan, planeHit, sphereSpan, triangleHit } from './shared/ray-hits.ts';
import { type Corners, TRIANGLE, TURNED_BOX } from './shared/shapes.ts';

const { boxAt, obbAt, planeAt, rayAt, sphereAt, together } = domains;
const { rayCreate: ray } = math;

const UNIT_BOX: math.Aabb = { min: [0, 0, 0], max: [1, 1, 1] };
const RAISED_BOX: math.Aabb = { min: [-64, 3, 0], max: [1, 64, 1] };
const FLOOR: math.Plane = [0, 1, 0, -1];
const PILL: math.Capsule = { a: [0, 0, 0], b: [0, 4, 0], radius: 1 };
const BALL: math.Sphere = [0, 0, 0, 2];

/**
 * Ranges that only touch a large sphere, where the distance to the center and the half chord cancel.
 * With these radii the two lie on either side of a power of two, so they are rounded differently.
 */
const ENDS_ON_SPHERES = Object.fromEntries(
  [880, 881, 882, 883, 884, 885, 886, 900, 901, 902, 903, 904, 905].flatMap(
    (radius): [string, [math.Ray, math.Sphere]][] => [
      [`ending on a radius of ${radius}`, [ray([0, 0, -21], [0, 0, 7], 0, 3), [0, 0, radius, radius]]],
      [
        `ending on a radius of ${radius}, at once`,
        [ray([0, 0, -21], [0, 0, 7 * 2 ** 20], 0, 3 / 2 ** 20), [0, 0, radius, radius]],
      ],
      [`leaving a radius of ${radius}`, [ray([0, 0, -21], [0, 0, 7], 3), [0, 0, -radius, radius]]],
      [
        `ending on a radius of ${radius}, behind it`,
        [ray([0, 0, 21], [0, 0, 7], -9, -3), [0, 0, radius, radius]],
      ],
      [`leaving a radius of ${radius}, behind it`, [ray([0, 0, 21], [0, 0, 7], -3), [0, 0, -radius, radius]]],
    ],
  ),
);

/** A triangle, and a ray aimed at a point of its plane that is inside about half of the time. */
const raysAndTriangles: domains.Domain<[math.Ray, ...Corners]> = (random) =>
  together((_, site): [math.Ray, ...Corners] => {
    const [a, b, c] = domains.triangleAt(random, site);
    const aim = math.vec3Lerp(a, math.vec3Lerp(b, c, random.between(-0.1, 1.1)), random.between(0, 1.2));
    return [domains.rayThrough(random, aim, site.size * random.pick([0.1, 0.1, 0.1, 1])), a, b, c];
  })(random)[0];

/** Rays in a triangle's plane that pass well to one side, where all three edge tests are rounding error. */
const EDGE_ON_MISSES = Object.fromEntries(
  Array.from({ length: 64 }, (_, i): [string, [math.Ray, ...Corners]] => {
    const random = new Random(i);
    const [a, b, c] = [0, 1, 2].map(() => domains.unitVec3s(random));
    const along = math.vec3Subtract(b, a);
    const beside = math.vec3Lerp(a, c, 3);
    return [`edge-on and wide of it, #${i}`, [ray(math.vec3AddScaled(beside, along, -3), along), a, b, c]];
  }),
);

export default [
  mirror('rayCreate', {
    domain: domains.args(domains.vec3s(), domains.vec3s(), domains.floats(), domains.floats()),
    cases: { unbounded: [[1, 2, 3], [4, 5, 6], 0, Infinity] },
    tolerance: tolerances.exact('The arguments are only copied.'),
  }),
  mirror('rayAt', {
    domain: together(rayAt, domains.floats(1e-3, 1e3)),
    tolerance: tolerances.floats({ k: 2, scale: scales.terms, reason: 'One product and one sum.' }),
  }),
  mirror('rayClosestPoint', {
    domain: together(rayAt, domains.pointAt),
    cases: {
      still: [ray([1, 2, 3], [0, 0, 0]), [4, 5, 6]],
      'an endless line': [ray([1, 2, 3], [0, 0, 2], -Infinity), [4, 5, -6]],
      'too slow to square': [ray([0, 0, 0], [1e-25, 0, 0]), [4, 5, 6]],
    },
    tolerance: tolerances.floats({
      k: 12,
      scale: scales.larger(
        measured(
          'the distance from the origin of the ray',
          ({ origin }: math.ReadonlyRay, p: math.ReadonlyVec3) =>
            math.vec3Distance(origin, p) + math.vec3Length(origin),
        ),
        scales.perVector(scales.result),
      ),
      reason: 'A quotient of two dot products, then a step along the ray.',
    }),
  }),
  mirror('rayTransform', {
    domain: (random) => [domains.transforms(random), ...together(rayAt)(random)],
    tolerance: tolerances.fields({
      origin: tolerances.floats({ k: 3, scale: scales.terms, reason: 'Sums of four terms.' }),
      direction: tolerances.floats({ k: 3, scale: scales.terms, reason: 'Sums of four terms.' }),
      tMin: tolerances.exact('The range is copied.'),
      tMax: tolerances.exact('The range is copied.'),
    }),
  }),
  mirror('rayIntersectPlane', {
    domain: together(rayAt, planeAt),
    exactCases: {
      'starting on it': [ray([0, 1, 0], [0, 1, 0]), FLOOR],
      'only touching it': [ray([0, 1, 0], [0, 1, 0], -1, 0), FLOOR],
      'lying in it': [ray([0, 1, 0], [1, 0, 0], 2), FLOOR],
      'an endless line in it': [ray([0, 1, 0], [1, 0, 0], -Infinity), FLOOR],
      'parallel above': [ray([0, 2, 0], [1, 0, 0], -Infinity), FLOOR],
      'parallel below': [ray([0, 0, 0], [1, 0, 0]), FLOOR],
      'ending on it, at a speed of 7': [ray([0, -20, 0], [0, 7, 0], 0, 3), FLOOR],
      'ending just short of it': [ray([0, -20, 0], [0, 7, 0], 0, 3 - 2 ** -18), FLOOR],
      'a range of one point in it': [ray([0, 1, 0], [1, 0, 0], 2, 2), FLOOR],
      'an empty range in it': [ray([0, 1, 0], [1, 0, 0], 2, 1), FLOOR],
      'a range that is just empty': [ray([0, 0, 0], [0, 1, 0], 1 + 2 ** -23, 1), FLOOR],
      'too slow to arrive': [ray([0, -1e10, 0], [0, 1e-35, 0]), FLOOR],
    },
    tolerance: planeHit,
  }),
  mirror('rayIntersectAabb', {
    domain: together(rayAt, boxAt),
    exactCases: {
      'in a face': [ray([-2, 1, 0.5], [1, 0, 0]), UNIT_BOX],
      'in a face, with negative zeros': [ray([-2, 1, 0.5], [1, -0, -0]), UNIT_BOX],
      'parallel and outside': [ray([-2, 1.5, 0.5], [1, 0, 0]), UNIT_BOX],
      'through an edge': [ray([-1, 0, 0.5], [1, 1, 0]), UNIT_BOX],
      'ending on a face': [ray([-2, 0.5, 0.5], [1, 0, 0], 0, 2), UNIT_BOX],
      'ending on a face, at a speed of 7': [ray([-21, 0.5, 0.5], [7, 0, 0], 0, 3), UNIT_BOX],
      'touching an edge, at speeds of 7 and 5': [ray([-21, -14, 0.5], [7, 5, 0]), UNIT_BOX],
      'touching an edge, after rounding': [ray([-(2 ** 24), -3 * 2 ** 24, 0.5], [1, 3, 0]), RAISED_BOX],
      'touching an edge behind it, after rounding': [
        ray([-(2 ** 24), -3 * 2 ** 24, 0.5], [-1, -3, 0], -Infinity),
        RAISED_BOX,
      ],
      'still, inside': [ray([0.5, 0.5, 0.5], [0, 0, 0]), UNIT_BOX],
      'in the low face': [ray([-2, 0, 0.5], [1, 0, 0]), UNIT_BOX],
      'a flat box': [ray([0.5, 2, 0.5], [0, -1, 0]), { min: [0, 1, 0], max: [1, 1, 1] }],
      'too slow to have left': [ray([1e10, 0.5, 0.5], [1e-35, 0, 0], -Infinity), UNIT_BOX],
      'too slow to arrive': [ray([-1e10, 0.5, 0.5], [1e-35, 0, 0]), UNIT_BOX],
      'an empty box': [ray([0, 0, 0], [1, 1, 1]), { min: [2, 2, 2], max: [1, 1, 1] }],
      'an empty box, from afar': [ray([-1e10, 0.5, 0.5], [1, 0, 0]), { min: [4, 0, 0], max: [1, 1, 1] }],
    },
    tolerance: aabbSpan,
  }),
  mirror('rayIntersectObb', {
    domain: together(rayAt, obbAt),
    exactCases: {
      'in a face': [ray([-5, 2, 1], [1, 0, 0]), TURNED_BOX],
      'parallel and outside': [ray([-5, 2.5, 1], [1, 0, 0]), TURNED_BOX],
      'still, inside': [ray([1, 1, 1], [0, 0, 0]), TURNED_BOX],
    },
    tolerance: obbSpan,
  }),
  mirror('rayIntersectSphere', {
    domain: together(rayAt, sphereAt),
    exactCases: {
      'starting inside': [ray([0, 0, 1], [0, 0, 1]), BALL],
      'ending on it, at a speed of 7': [ray([0, 0, -23], [0, 0, 7], 0, 3), BALL],
      ...ENDS_ON_SPHERES,
      grazing: [ray([0, 2, -4], [0, 0, 1]), BALL],
      'a distant small sphere, missed': [ray([0, 0.75, -1e8], [0, 0, 1]), [0, 0, 0, 0.5]],
      'a distant small sphere, hit': [ray([0, 0.25, -1e8], [0, 0, 1]), [0, 0, 0, 0.5]],
      'through a point': [ray([0, 0, -4], [0, 0, 1]), [0, 0, 0, 0]],
      'still, inside': [ray([0, 0, 1], [0, 0, 0], 1, 2), BALL],
      'still, outside': [ray([0, 0, 3], [0, 0, 0]), BALL],
      'too small to square': [ray([0, 2e-30, -1], [0, 0, 1e-25]), [0, 0, 0, 1e-30]],
      'too slow to arrive': [ray([0, 0, -1e10], [0, 0, 1e-35]), BALL],
      'an empty sphere': [ray([0, 0, -4], [0, 0, 1]), [0, 0, 0, -1]],
    },
    tolerance: sphereSpan,
  }),
  mirror('rayIntersectCapsule', {
    domain: together(rayAt, domains.capsuleAt),
    exactCases: {
      'along the axis': [ray([0, -3, 0], [0, 1, 0]), PILL],
      'parallel and outside': [ray([2, -3, 0], [0, 1, 0]), PILL],
      'square to the axis': [ray([-3, 2, 0], [1, 0, 0]), PILL],
      'past an end': [ray([-3, 5.5, 0], [1, 0, 0]), PILL],
      'still, inside': [ray([0, 2, 0.5], [0, 0, 0], 1, 2), PILL],
      'equal ends, missed': [ray([-3, 2, 0], [1, 0, 0]), { ...PILL, b: PILL.a }],
      'an empty capsule': [ray([-3, 2, 0], [1, 0, 0]), { ...PILL, radius: -1 }],
    },
    tolerance: capsuleSpan,
  }),
  mirror('rayIntersectTriangle', {
    domain: raysAndTriangles,
    exactCases: {
      'through an edge': [ray([2, 2, 1], [0, 0, -1]), ...TRIANGLE],
      'through an edge, from behind': [ray([2, 2, 1], [0, 0, -1]), TRIANGLE[0], TRIANGLE[2], TRIANGLE[1]],
      'through the first vertex': [ray([0, 0, 1], [0, 0, -1]), ...TRIANGLE],
      'through the second vertex': [ray([4, 0, 1], [0, 0, -1]), ...TRIANGLE],
      // A fused multiply-add would leave the rounding error of a product where the edge test must give zero.
      'through an edge whose products round': [
        ray([0, 0, 1], [0, 0, -1]),
        [0.1, 0.7, 0],
        [-0.1, -0.7, 0],
        [1, 0, 0],
      ],
      'through that edge of its neighbour': [
        ray([0, 0, 1], [0, 0, -1]),
        [0.1, 0.7, 0],
        [-0.1, -0.7, 0],
        [-1, 0, 0],
      ],
      'just past an edge': [ray([2, 2.0009765625, 1], [0, 0, -1]), ...TRIANGLE],
      'only touching it': [ray([1, 1, 0], [0, 0, 1], 0, 0), ...TRIANGLE],
      'ending on it, at a speed of 7': [ray([1, 1, -21], [0, 0, 7], 0, 3), ...TRIANGLE],
      'in its plane': [ray([-1, 1, 0], [1, 0, 0]), ...TRIANGLE],
      'still, on it': [ray([0, 1, 1], [0, 0, 0]), [0, 0, 0], [0, 4, 0], [0, 0, 4]],
      collapsed: [ray([1, 0, 1], [0, 0, -1]), [0, 0, 0], [0, 0, 0], [4, 0, 0]],
      'too small to square': [ray([1e-30, 1e-30, 1], [0, 0, -1]), [0, 0, 0], [4e-30, 0, 0], [0, 4e-30, 0]],
      'too slow to arrive': [ray([1, 1, -1e10], [0, 0, 1e-35]), ...TRIANGLE],
      'too slow to have left': [ray([1, 1, 1e10], [0, 0, 1e-35], -Infinity), ...TRIANGLE],
      ...EDGE_ON_MISSES,
    },
    tolerance: triangleHit,
  }),
];
