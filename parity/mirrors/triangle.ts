import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import { measured } from './shared/measured.ts';
import * as scales from '../tolerances/scales.ts';
import { type Approach, approachOf } from './shared/approach.ts';
import { mirror } from './shared/by-name.ts';
import { AXES, type Corners, TRIANGLE } from './shared/shapes.ts';

const { pointAt, together, triangleAt } = domains;
const { vec3Distance: distance } = math;

type Query = [...Corners, p: math.ReadonlyVec3];

const triangles: domains.Domain<Corners> = (random) => together(triangleAt)(random)[0];

/** A triangle, and a point that is anywhere nearby or over its middle. */
const queries: domains.Domain<Query> = (random) => {
  const [[a, b, c], p] = together(triangleAt, pointAt)(random);
  const within = math.vec3Lerp(a, math.vec3Lerp(b, c, random.between(0, 1)), random.between(0, 1));
  return [a, b, c, math.vec3Lerp(within, p, random.pick([1, 1, random.magnitude(1e-4, 1), 5]))];
};

const COLLINEAR: Corners = [
  [0, 0, 0],
  [3, 5, 7],
  [9, 15, 21],
];
const POINT: Corners = [
  [1, 2, 3],
  [1, 2, 3],
  [1, 2, 3],
];
const TINY: Corners = [
  [0, 0, 0],
  [4e-30, 0, 0],
  [1e-30, 2e-30, 0],
];

function sidesOf(...[a, b, c]: [...Corners, ...unknown[]]): number[] {
  return [distance(a, b), distance(b, c), distance(c, a)].sort((x, y) => x - y);
}

/** The longest side, plus the distance to `p`. */
function reachOf(...[a, b, c, p]: Query): number {
  return sidesOf(a, b, c)[2] + distance(a, p);
}

const flatness = measured('1 over the sine of the widest angle', domains.flatnessOf);
const CANCELS =
  'The cross product of the two shorter sides cancels as the widest angle nears a straight one.';

type SegmentQuery = [start: math.ReadonlyVec3, end: math.ReadonlyVec3, ...Corners];
type BoxQuery = [...Corners, box: math.ReadonlyAabb];

function approach(name: string, size: (found: Approach, ...query: SegmentQuery) => number): scales.Scale {
  return measured(name, (...query: SegmentQuery) => size(approachOf(...query), ...query));
}

const SLIDES =
  'The points slide as the segment nears parallel to the face or the edge that it is nearest to.';
const nearestPoint = tolerances.floats({
  k: 16,
  scale: scales.larger(
    approach('the reach over the sine of the angle', ({ slide }) => slide),
    scales.perVector(scales.result),
  ),
  reason: SLIDES,
});

/** The widest gap between the two along any of the separating axes, which is negative if they overlap. */
function gapToBox(...[a, b, c, { min, max }]: BoxQuery): number {
  const edges = [math.vec3Subtract(b, a), math.vec3Subtract(c, b), math.vec3Subtract(a, c)];
  const gaps = [
    ...AXES,
    math.triangleNormal(a, b, c),
    ...edges.flatMap((edge) => AXES.map((axis) => math.vec3Cross(edge, axis))),
  ]
    .filter((axis) => math.vec3Length(axis) > 0)
    .map((axis) => {
      const unit = math.vec3Normalize(axis);
      const heights = [a, b, c].map((corner) => math.vec3Dot(corner, unit));
      const [low, high] = [Math.min, Math.max].map((pick) =>
        unit.reduce((sum, x, i) => sum + pick(x * min[i], x * max[i]), 0),
      );
      return Math.max(Math.min(...heights) - high, low - Math.max(...heights));
    });
  return Math.max(...gaps);
}

type Pair = [...Corners, ...Corners];

/** The same for two triangles. Each axis is square to two of their edges, or of the world's axes. */
function gapBetween(...pair: Pair): number {
  const triangles = [pair.slice(0, 3), pair.slice(3)];
  const edges = triangles.flatMap((corners) =>
    corners.map((corner, i) => math.vec3Subtract(corners[(i + 1) % 3], corner)),
  );
  const gaps = [...edges, ...AXES]
    .flatMap((u, i, all) => all.slice(0, i).map((v) => math.vec3Normalize(math.vec3Cross(u, v))))
    .filter((axis) => math.vec3Length(axis) > 0)
    .map((axis) => {
      const [first, second] = triangles.map((corners) => corners.map((corner) => math.vec3Dot(corner, axis)));
      return Math.max(Math.min(...first) - Math.max(...second), Math.min(...second) - Math.max(...first));
    });
  return Math.max(...gaps);
}

/** Two triangles at one site. In some the second is brought toward the first's plane, where only the views part them. */
const pairs: domains.Domain<Pair> = (random) => {
  const [[a, b, c], second] = together(triangleAt, triangleAt)(random);
  const plane = math.planeFromPointNormal(a, math.triangleNormal(a, b, c));
  const height = random.pick([1, 1, random.magnitude(1e-3, 1)]);
  const [d, e, f] = second.map((p) => math.vec3Lerp(math.planeProjectPoint(plane, p), p, height));
  return [a, b, c, d, e, f];
};

/** Three corners from their nine numbers. */
const cornersOf = (...n: number[]): Corners => [
  [n[0], n[1], n[2]],
  [n[3], n[4], n[5]],
  [n[6], n[7], n[8]],
];
/** In the plane x + y + z = 0. */
const TILTED = cornersOf(0, 0, 0, 7, 0, -7, 0, 7, -7);

export default [
  mirror('triangleNormal', {
    domain: triangles,
    cases: {
      collinear: COLLINEAR,
      'collinear, with products that round': [
        [0.1, 0.3, 0.7],
        [0, 0, 0],
        [-0.1, -0.3, -0.7],
      ],
      'a point': POINT,
      'too small to square': TINY,
      'a needle with its tip first': [
        [7001.3, 5002.7, 3003.1],
        [0.1, 0.2, 0.3],
        [0.13, 0.17, 0.31],
      ],
      'a needle with its tip second': [
        [0.13, 0.17, 0.31],
        [7001.3, 5002.7, 3003.1],
        [0.1, 0.2, 0.3],
      ],
    },
    tolerance: tolerances.floats({ k: 10, scale: flatness, reason: CANCELS }),
  }),
  mirror('triangleArea', {
    domain: triangles,
    cases: { collinear: COLLINEAR, 'a point': POINT },
    tolerance: tolerances.floats({ k: 12, scale: scales.product(scales.result, flatness), reason: CANCELS }),
  }),
  mirror('triangleBarycentric', {
    domain: queries,
    cases: {
      collinear: [...COLLINEAR, [1, 2, 3]],
      'a point': [...POINT, [4, 5, 6]],
      'too small to square': [...TINY, [1e-30, 1e-30, 1e-30]],
    },
    tolerance: tolerances.floats({
      k: 16,
      scale: measured('the reach over the least height', (...query: Query) => {
        const [a, b, c] = query;
        const longest = sidesOf(a, b, c)[2];
        const weight = Math.max(...math.triangleBarycentric(...query).map(Math.abs));
        const height = (2 * math.triangleArea(a, b, c)) / longest || Infinity;
        return (distance(a, query[3]) * domains.flatnessOf(a, b, c) + weight * longest) / height;
      }),
      reason:
        'Each weight is a quotient of two heights, measured in a plane that tilts by the error of the normal.',
    }),
  }),
  mirror('triangleClosestPoint', {
    domain: queries,
    cases: {
      collapsed: [
        [0, 0, 0],
        [0, 0, 0],
        [4, 0, 0],
        [1, 3, 0],
      ],
      collinear: [...COLLINEAR, [9, 2, 3]],
      'a point': [...POINT, [4, 5, 6]],
      'too small to square': [...TINY, [1e-30, 1e-30, 1e-30]],
      'a needle with a right angle': [
        [0, 0, 0],
        [0, 5, 7],
        [2097152, 15, 21],
        [9, 2, 3],
      ],
    },
    tolerance: tolerances.floats({
      k: 16,
      scale: scales.larger(
        scales.product(measured('the reach', reachOf), flatness),
        scales.perVector(scales.result),
      ),
      reason:
        'The point is projected along a normal, whose error grows as the widest angle nears a straight one.',
    }),
  }),
  mirror('segmentTriangleClosestPoints', {
    domain: (random) => {
      const [start, end, corners] = together(pointAt, pointAt, triangleAt)(random);
      return [start, end, ...corners];
    },
    cases: {
      'through the face': [[1, 1, 1], [1, 1, -3], ...TRIANGLE],
      'parallel over the face': [[1, 1, 2], [2, 1, 2], ...TRIANGLE],
      'a point over the face': [[1, 1, 2], [1, 1, 2], ...TRIANGLE],
      collinear: [[9, 2, 3], [1, 0, 8], ...COLLINEAR],
      'a point': [[4, 5, 6], [0, 0, 1], ...POINT],
    },
    tolerance: tolerances.fields({
      t: tolerances.floats({
        k: 16,
        scale: approach(
          'the slide, as a share of the segment',
          ({ slide }, start, end) => slide / (distance(start, end) || Infinity),
        ),
        reason: SLIDES,
      }),
      onSegment: nearestPoint,
      onTriangle: nearestPoint,
      distanceSquared: tolerances.floats({
        k: 16,
        scale: approach('the reach times the distance', ({ reach, gap }) => reach * (gap + 2 ** -19 * reach)),
        reason: 'The distance is within rounding of the reach at any angle, since sliding barely changes it.',
      }),
    }),
  }),
  mirror('triangleIntersectsAabb', {
    domain: (random) => {
      const [corners, box] = together(triangleAt, domains.boxAt)(random);
      return [...corners, box];
    },
    exactCases: {
      'touching a face': [...TRIANGLE, { min: [1, 1, 0], max: [2, 2, 1] }],
      'touching an edge': [...TRIANGLE, { min: [2, 2, -1], max: [3, 3, 1] }],
      'just past an edge': [...TRIANGLE, { min: [2, 2.0009765625, -1], max: [3, 3, 1] }],
      'an endless box': [
        ...TRIANGLE,
        { min: [-Infinity, 1, -Infinity], max: [Infinity, Infinity, Infinity] },
      ],
      'an empty box': [...TRIANGLE, { min: [2, 0, 0], max: [1, 1, 1] }],
      'collinear and beside it': [...COLLINEAR, { min: [6, 0, 0], max: [9, 5, 21] }],
      'a point inside': [...POINT, { min: [0, 0, 0], max: [4, 4, 4] }],
    },
    tolerance: tolerances.decision({
      k: 8,
      scale: scales.product(
        measured('the longest side', (...query: BoxQuery) => sidesOf(...query)[2]),
        flatness,
      ),
      margin: gapToBox,
      reason: 'The corners and the box are projected on axes that come from differences of the corners.',
    }),
  }),
  mirror('triangleIntersectsTriangle', {
    domain: pairs,
    exactCases: {
      'the same': [...TILTED, ...TILTED],
      'one inside the other': [...TILTED, ...cornersOf(1, 1, -2, 3, 1, -4, 1, 3, -4)],
      'in one plane and apart': [...TILTED, ...cornersOf(4, 4, -8, 9, -1, -8, -9, 30, -21)],
      'sharing a corner': [...TILTED, ...cornersOf(7, 0, -7, 9.1, 0.3, 0.7, 8.3, -5.9, 1.1)],
      'a corner on the face': [...TILTED, ...cornersOf(1, 2, -3, 9.1, 0.3, 0.7, 8.3, -5.9, 1.1)],
      'a corner just off the face': [...TILTED, ...cornersOf(1, 2, -2.9999, 9.1, 0.3, 0.7, 8.3, -5.9, 1.1)],
      'segments that cross': [...COLLINEAR, ...cornersOf(6, 0, 0, 6, 0, 0, 0, 10, 14)],
      'parallel segments': [...COLLINEAR, ...cornersOf(1, 0, 0, 4, 5, 7, 10, 15, 21)],
      'a point on a segment': [...COLLINEAR, ...cornersOf(6, 10, 14, 6, 10, 14, 6, 10, 14)],
      'a point beside a segment': [...COLLINEAR, ...POINT],
      'one point': [...POINT, ...POINT],
      'too small to square': [...TINY, ...cornersOf(4e-30, 1e-30, 0, 4e-30, 2e-30, 0, 2e-30, 2e-30, 0)],
    },
    tolerance: tolerances.decision({
      k: 24,
      scale: measured('the longest side', (...[a, b, c, d, e, f]: Pair) =>
        Math.max(...sidesOf(a, b, c), ...sidesOf(d, e, f)),
      ),
      margin: gapBetween,
      reason: 'A gap must be wider than the rounding of both shadows, so that contact is never lost.',
    }),
  }),
];
