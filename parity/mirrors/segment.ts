import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import { measured } from './shared/measured.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';
import { exactInExactCases } from './shared/promises.ts';

const { pointAt, together } = domains;
const { vec3Distance: distance, vec3Length: length, vec3Subtract: subtract } = math;

type Ends = [a0: math.ReadonlyVec3, a1: math.ReadonlyVec3, b0: math.ReadonlyVec3, b1: math.ReadonlyVec3];

/** Two segments. One pair in four is nearly parallel, and half of those nearly touch. */
const pairs: domains.Domain<[math.Vec3, math.Vec3, math.Vec3, math.Vec3]> = (random) => {
  const [a0, a1, b0, b1] = together(pointAt, pointAt, pointAt, pointAt)(random);
  if (random.chance(0.75)) return [a0, a1, b0, b1];
  const shift = math.vec3Scale(subtract(b0, a0), random.pick([0, 1]));
  const wobble = distance(a0, a1) * random.magnitude(1e-7, 0.1);
  const beside = (): math.Vec3 =>
    domains.near(random, math.vec3Add(math.vec3Lerp(a0, a1, random.between(-1, 2)), shift), wobble);
  return [a0, a1, beside(), beside()];
};

function reachOf(...[a0, a1, b0, b1]: Ends): number {
  return distance(a0, a1) + distance(b0, b1) + distance(a0, b0);
}

/** How far the points slide along the segments when the ends move by a share of the reach. */
function slideOf(...ends: Ends): number {
  const [a, b] = [subtract(ends[1], ends[0]), subtract(ends[3], ends[2])];
  const normal = math.vec3Cross(a, b);
  // Exactly parallel segments have no interior solution to be sensitive.
  if (length(normal) === 0) return reachOf(...ends);
  const sine = length(normal) / (length(a) * length(b));
  const gap = Math.abs(math.vec3Dot(subtract(ends[2], ends[0]), normal)) / length(normal);
  return (reachOf(...ends) + gap / sine) / sine;
}

const SLIDE =
  'Where the lines are nearest is a quotient of cross products, which cancel as they near parallel.';

function parameter(first: number): ReturnType<typeof tolerances.floats> {
  return tolerances.floats({
    k: 8,
    scale: measured(
      'the reach over the sine of the angle, as a share of the segment',
      (...ends: Ends) => slideOf(...ends) / (distance(ends[first], ends[first + 1]) || Infinity),
    ),
    reason: SLIDE,
  });
}

const point = tolerances.floats({
  k: 8,
  scale: scales.larger(
    measured('the reach over the sine of the angle', slideOf),
    scales.perVector(scales.result),
  ),
  reason: SLIDE,
});

export default [
  mirror('segmentClosestPoint', {
    domain: together(pointAt, pointAt, pointAt),
    cases: {
      collapsed: [
        [1, 2, 3],
        [1, 2, 3],
        [4, 5, 6],
      ],
      'too short to square': [
        [0, 0, 0],
        [4e-30, 0, 0],
        [1e-30, 1e-30, 0],
      ],
    },
    exactCases: {
      'past an end that is small beside the other': [
        [1e8, 0, 0],
        [1, 0, 0],
        [-1e8, 5, 0],
      ],
    },
    tolerance: exactInExactCases(
      tolerances.floats({
        k: 16,
        scale: scales.inputs('a', 'b', 'p'),
        reason: 'A quotient of two dot products, then a step along the segment.',
      }),
    ),
  }),
  mirror('segmentClosestPoints', {
    domain: pairs,
    cases: {
      'parallel and apart': [
        [0, 0, 0],
        [2, 0, 0],
        [5, 4, 0],
        [9, 4, 0],
      ],
      'parallel and overlapping': [
        [0, 0, 0],
        [2, 0, 0],
        [1, 3, 0],
        [7, 3, 0],
      ],
      'opposed and overlapping': [
        [0, 0, 0],
        [3, 5, 7],
        [7, 10, 14],
        [-2, -5, -7],
      ],
      'the first is a point': [
        [1, 1, 0],
        [1, 1, 0],
        [0, 0, 0],
        [4, 0, 0],
      ],
      'the second is a point': [
        [0, 0, 0],
        [4, 0, 0],
        [1, 1, 0],
        [1, 1, 0],
      ],
      'a gap whose squares are each subnormal': [
        [0, 0, 0],
        [-1e-18, 0, 0],
        [1e-19, 1e-19, 1e-19],
        [1e-19, 1e-18, 1e-19],
      ],
      crossing: [
        [-1, 0, 0],
        [3, 0, 0],
        [0, -1, 0],
        [0, 1, 0],
      ],
    },
    tolerance: tolerances.fields({
      s: parameter(0),
      t: parameter(2),
      pointA: point,
      pointB: point,
      distanceSquared: tolerances.floats({
        k: 12,
        scale: measured(
          'the reach times the distance',
          (...ends: Ends) =>
            reachOf(...ends) *
            (Math.sqrt(math.segmentClosestPoints(...ends).distanceSquared) + 2 ** -21 * reachOf(...ends)),
        ),
        reason: 'The distance is within rounding of the reach at any angle, since sliding barely changes it.',
      }),
    }),
  }),
];
