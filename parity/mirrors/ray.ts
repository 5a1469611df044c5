import * as math from '../../src/math/f64.ts';
import * as shader from '../../src/wgsl/index.ts';
import * as domains from '../domains/index.ts';
import { defineMirror } from '../mirror.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';

const UNIT_BOX: math.Aabb = { min: [0, 0, 0], max: [1, 1, 1] };

function ray(origin: math.Vec3, direction: math.Vec3, tMin = 0, tMax = Infinity): math.Ray {
  return { origin, direction, tMin, tMax };
}

/** A box of any size, and a ray from inside or around it, aimed nearby. Some run along an axis. */
const shots: domains.Domain<[math.Ray, math.Aabb]> = (random) => {
  const size = random.magnitude(1e-6, 1e6);
  const center = domains.near(random, [0, 0, 0], size * random.magnitude(0.1, 100));
  const corner = (sign: number): math.Vec3 =>
    center.map((middle) => middle + sign * size * random.between(0.1, 1)) as math.Vec3;
  const target = domains.near(random, center, size);
  const speed = random.magnitude(1e-3, 1e3);
  const direction = domains.vec3s(size * speed, size * speed)(random);
  const distance = (random.sign() * random.magnitude(0.1, 100) + 1) / speed;
  const origin = target.map((component, i) => component - distance * direction[i]) as math.Vec3;
  const tMin = random.chance(0.7) ? 0 : distance * random.between(-1, 1);
  const tMax = random.chance(0.7) ? Infinity : tMin + Math.abs(distance) * random.between(0.1, 2);
  return [ray(origin, direction, tMin, tMax), { min: corner(-1), max: corner(1) }];
};

/** The length of the ray's stay in all three slabs, which is negative for a miss. */
function slabMargin(
  { origin, direction, tMin, tMax }: math.ReadonlyRay,
  { min, max }: math.ReadonlyAabb,
): number {
  const crossings = [0, 1, 2].map((i) => [
    (min[i] - origin[i]) / direction[i],
    (max[i] - origin[i]) / direction[i],
  ]);
  return (
    Math.min(tMax, ...crossings.map((pair) => Math.max(...pair))) -
    Math.max(tMin, ...crossings.map((pair) => Math.min(...pair)))
  );
}

const slabDistance = tolerances.floats({
  k: 4,
  scale: scales.result,
  reason: 'Each distance is one subtraction and one division.',
});

export default [
  defineMirror({
    snippet: shader.rayIntersectAabb,
    reference: math.rayIntersectAabb,
    domain: shots,
    exactCases: {
      'in a face': [ray([-2, 1, 0.5], [1, 0, 0]), UNIT_BOX],
      'in a face, with negative zeros': [ray([-2, 1, 0.5], [1, -0, -0]), UNIT_BOX],
      'parallel and outside': [ray([-2, 1.5, 0.5], [1, 0, 0]), UNIT_BOX],
      'through an edge': [ray([-1, 0, 0.5], [1, 1, 0]), UNIT_BOX],
      'ending on a face': [ray([-2, 0.5, 0.5], [1, 0, 0], 0, 2), UNIT_BOX],
      'still, inside': [ray([0.5, 0.5, 0.5], [0, 0, 0]), UNIT_BOX],
      'too slow to arrive': [ray([-1e10, 0.5, 0.5], [1e-35, 0, 0]), UNIT_BOX],
      'an empty box': [ray([0, 0, 0], [1, 1, 1]), { min: [2, 2, 2], max: [1, 1, 1] }],
    },
    tolerance: tolerances.fields({
      hit: tolerances.decision({
        k: 4,
        scale: scales.terms,
        margin: slabMargin,
        reason: 'Two rounded distances are compared.',
      }),
      t: slabDistance,
      tExit: slabDistance,
    }),
  }),
];
