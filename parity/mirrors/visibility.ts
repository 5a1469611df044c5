import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import { measured } from './shared/measured.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';
import { CUBE, ENDLESS, frustumsAndBoxes } from './shared/frustums.ts';

const HUGE = math.F32_MAX;

/** Boxes that are long on some axes, as those are that only an edge or a corner of the frustum separates. */
const longBoxes: domains.Domain<[math.Frustum, math.Aabb]> = (random) => {
  const [frustum, { min, max }] = frustumsAndBoxes(random);
  const longest = Math.max(...math.aabbSize({ min, max }));
  for (let axis = 0; axis < 3; axis++) {
    if (random.chance(0.5)) min[axis] -= longest * random.magnitude(1, 30);
    if (random.chance(0.5)) max[axis] += longest * random.magnitude(1, 30);
  }
  return [frustum, { min, max }];
};

function sizeOf({ min, max }: math.ReadonlyAabb): number {
  return [0, 1, 2].reduce((sum, axis) => sum + Math.max(Math.abs(min[axis]), Math.abs(max[axis])), 0);
}

function shrunk({ planes }: math.ReadonlyFrustum, by: number): math.Frustum {
  return { planes: planes.map(([x, y, z, d]) => [x, y, z, d - by]) } as math.Frustum;
}

/** How far all the planes can move inward before the box is outside, by bisection. */
function depthInside(frustum: math.ReadonlyFrustum, box: math.ReadonlyAabb): number {
  let by = 0;
  for (let step = sizeOf(box), i = 0; i < 30; i++, step /= 2)
    by += math.frustumIntersectsAabbExact(shrunk(frustum, by), box) ? step : -step;
  return by;
}

type Spot = [sphere: math.Sphere, apex: math.Vec3, axis: math.Vec3, halfAngle: number, range: number];
type SpotArgs = Parameters<typeof math.sphereIntersectsCone>;

const spots: domains.Domain<Spot> = (random) => {
  const size = random.magnitude(1e-3, 1e4);
  const apex = domains.vec3s(0.1 * size, 100 * size)(random);
  return [
    [...domains.near(random, apex, size), size * random.magnitude(1e-3, 1)],
    apex,
    math.vec3Scale(domains.unitVec3s(random), random.magnitude(1e-3, 1e3)),
    random.chance(0.8) ? random.between(0, 1.57) : random.magnitude(1e-4, 1),
    random.chance(0.2) ? HUGE : size * random.magnitude(0.1, 3),
  ];
};

function distanceToApex(...[[x, y, z], apex]: SpotArgs): number {
  return math.vec3Distance([x, y, z], apex);
}

/** From the sphere's center to the cone, by angles and the law of cosines. */
function distanceToCone(...args: SpotArgs): number {
  const [[x, y, z], apex, axis, halfAngle, range] = args;
  const offset = math.vec3Subtract([x, y, z], apex);
  const angle = Math.atan2(math.vec3Length(math.vec3Cross(offset, axis)), math.vec3Dot(offset, axis));
  const [beyond, distance] = [Math.max(0, angle - halfAngle), distanceToApex(...args)];
  const slant = distance * Math.cos(beyond);
  return Math.hypot(slant - math.scalarClamp(slant, 0, range), distance * Math.sin(beyond));
}

/** A camera, and a sphere before it. One in twenty holds the eye. */
const viewsAndSpheres: domains.Domain<[Float64Array, math.Sphere]> = (random) => {
  const { eye, forward, lens, viewProj } = domains.cameras(random);
  const distance = lens[2] * random.magnitude(1, 1e4);
  const center = domains.near(random, math.vec3AddScaled(eye, forward, distance), 0.3 * distance);
  const radius = distance * (random.chance(0.05) ? 4 : random.magnitude(1e-4, 0.4));
  const half = distance * random.magnitude(0.1, 10);
  const parallel = math.mat4Multiply(
    math.mat4OrthographicWebGPU(-half, half, -half, 2 * half, lens[2], 3 * distance),
    math.mat4LookAt(eye, math.vec3Add(eye, forward), domains.unitVec3s(random)),
  );
  return [random.chance(0.2) ? parallel : viewProj, [...center, radius]];
};

const SQUARE = math.mat4PerspectiveDegWebGPU(90, 1, 0.5, Infinity);
const ORIGIN: math.Vec3 = [0, 0, 0];
const AHEAD: math.Vec3 = [0, 0, -1];

export default [
  mirror('frustumCorner', {
    domain: (random) => [math.frustumFromMatrix(domains.viewProjections(random)), random.integer(0, 7)],
    exactCases: { 'on an infinite far plane': [ENDLESS, 3], 'the last': [CUBE, 7] },
    tolerance: tolerances.floats({
      k: 8,
      scale: scales.perVector(scales.terms),
      reason: "Cramer's rule mixes the coordinates of three planes.",
    }),
  }),
  mirror('frustumIntersectsAabbExact', {
    domain: longBoxes,
    edges(random) {
      const [frustum, box] = longBoxes(random);
      const off = sizeOf(box) * random.sign() * random.magnitude(1e-8, 1e-4);
      const by = depthInside(frustum, box) + off;
      // Planes that move in can pass each other, and would then be no frustum.
      return [by < 0 ? shrunk(frustum, by) : frustum, box];
    },
    exactCases: {
      touching: [CUBE, { min: [1, 1, 1], max: [2, 2, 2] }],
      everything: [ENDLESS, { min: [-HUGE, -HUGE, -HUGE], max: [HUGE, HUGE, HUGE] }],
      empty: [CUBE, math.aabbEmpty()],
    },
    tolerance: tolerances.culling({
      k: 32,
      scale: measured("the sum of the box's coordinates", (_: unknown, box: math.ReadonlyAabb) =>
        sizeOf(box),
      ),
      margin: depthInside,
      reason: "The mirror moves each plane out by 2^-19 of the box's coordinates, to outweigh its rounding.",
    }),
  }),
  mirror('sphereIntersectsCone', {
    domain: spots,
    edges(random): Spot {
      const spot = spots(random);
      spot[0][3] = distanceToCone(...spot) * (1 + random.sign() * random.magnitude(1e-8, 1e-4));
      return spot;
    },
    exactCases: {
      'touching the apex': [[0, 0, 2, 2], ORIGIN, AHEAD, 0.5, 1],
      'a point at the apex': [[0, 0, 0, 0], ORIGIN, AHEAD, 0.5, 1],
      'touching the cap': [[0, 0, -3, 1], ORIGIN, AHEAD, 0.5, 2],
      'behind a cone with no width': [[0, 0, 2, 1], ORIGIN, AHEAD, 0, 5],
      'a negative angle': [[0, 0, -2, 0.5], ORIGIN, AHEAD, -1, 5],
      'an angle past a right angle': [[3, 0, 2, 1], ORIGIN, AHEAD, 3, 5],
      'no axis': [[0, 0, 2, 1], ORIGIN, ORIGIN, 0.5, 5],
      'an empty sphere': [[0, 0, -2, -1], ORIGIN, AHEAD, 0.5, 5],
      'huge and far': [[0, 0, -3e38, 3e38], [0, 0, 3e38], AHEAD, 0.5, 3.2e38],
    },
    tolerance: tolerances.culling({
      k: 32,
      scale: measured('the distance to the apex', distanceToApex),
      margin: (...args: SpotArgs) => args[0][3] - distanceToCone(...args),
      reason: 'The mirror grows the radius by 2^-19 of the distance to the apex, to outweigh its rounding.',
    }),
  }),
  mirror('sphereProjectBounds', {
    domain: viewsAndSpheres,
    exactCases: {
      'off the axis': [SQUARE, [3, 0, -4, 1]],
      'a point': [SQUARE, [3, 1, -4, 0]],
      'a point on the axis': [SQUARE, [0, 0, -4, 0]],
      empty: [SQUARE, [3, 1, -4, -1]],
      'across the near plane': [SQUARE, [0, 0, -0.75, 0.5]],
      'touching the plane of the eye': [SQUARE, [3, 0, -1, 1]],
      'behind the eye': [SQUARE, [0, 0, 4, 1]],
    },
    tolerance: tolerances.floats({
      k: 8,
      scale: scales.terms,
      reason: 'The center is a quotient of two sums, and each side a root of a quadratic.',
    }),
  }),
];
