import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import { measured } from './shared/measured.ts';
import * as scales from '../tolerances/scales.ts';
import type { Tolerance } from '../tolerances/tolerance.ts';
import { type Approach, approachOf } from './shared/approach.ts';
import { mirror } from './shared/by-name.ts';
import type { Corners } from './shared/shapes.ts';

const { vec3AddScaled: addScaled, vec3Length: length } = math;

type Shape = math.ReadonlyCapsule | math.ReadonlySphere;
type Sweep = [shape: Shape, motion: math.ReadonlyVec3, ...Corners];

const FLOOR: Corners = [
  [0, 0, 0],
  [8, 0, 0],
  [0, 0, 8],
];
const POINT: Corners = [
  [1, 0, 1],
  [1, 0, 1],
  [1, 0, 1],
];
const UPRIGHT: math.Capsule = { a: [1, 3, 1], b: [1, 5, 1], radius: 1 };

/** A capsule that is drawn back from a triangle, and a motion that takes it about as far again. */
const sweeps: domains.Domain<[math.Capsule, math.Vec3, math.Vec3, math.Vec3, math.Vec3]> = (random) => {
  const [{ a, b, radius }, corners, motion] = domains.together(
    domains.capsuleAt,
    domains.triangleAt,
    (_, { size }) => domains.near(random, [0, 0, 0], size * random.magnitude(1, 10)),
  )(random);
  const back = -random.between(0, 1.2);
  return [{ a: addScaled(a, motion, back), b: addScaled(b, motion, back), radius }, motion, ...corners];
};

function asCapsule(shape: Shape): math.ReadonlyCapsule {
  if ('radius' in shape) return shape;
  const [x, y, z, radius] = shape;
  return { a: [x, y, z], b: [x, y, z], radius };
}

function approachAt(t: number, ...[shape, motion, ...corners]: Sweep): Approach {
  const { a, b } = asCapsule(shape);
  return approachOf(addScaled(a, motion, t), addScaled(b, motion, t), ...corners);
}

/** How deep the shape gets into the triangle. The distance is convex in t, so a ternary search finds its least. */
function depthOf(...[shape, motion, ...corners]: Sweep): number {
  const { a, b, radius } = asCapsule(shape);
  const at = (t: number): number =>
    math.segmentTriangleClosestPoints(addScaled(a, motion, t), addScaled(b, motion, t), ...corners)
      .distanceSquared;
  let [low, high] = [0, 1];
  while (high - low > 2 ** -26) {
    const [left, right] = [0.51 * low + 0.49 * high, 0.49 * low + 0.51 * high];
    if (at(left) < at(right)) high = right;
    else low = left;
  }
  return radius - Math.sqrt(at(low));
}

/** How far rounding moves each result. */
function driftOf(...sweep: Sweep): { t: number; point: number; normal: number } {
  const [shape, motion, ...corners] = sweep;
  const { hit, t, normal } = math.sweepCapsuleTriangle(asCapsule(shape), motion, ...corners);
  if (!hit) return { t: 0, point: 0, normal: 0 };
  const { gap, reach, slide, sway } = approachAt(t, ...sweep);
  const whole = approachAt(0, ...sweep).reach;
  const cosine = t > 0 ? Math.abs(math.vec3Dot(normal, motion)) / length(motion) : 1;
  const travel = whole / cosine;
  return {
    t: travel / (length(motion) || Infinity),
    point: (travel * slide) / reach,
    normal: gap > 0 ? (travel * sway) / reach / gap : domains.flatnessOf(...corners),
  };
}

const STEPS =
  'The steps stop at a gap of 4 units of rounding, which takes longer to close as the shape grazes.';
const drift = (name: string, field: 't' | 'point' | 'normal'): scales.Scale =>
  measured(name, (...sweep: Sweep) => driftOf(...sweep)[field]);

const firstContact: Tolerance<Sweep> = tolerances.fields({
  hit: tolerances.decision({
    k: 16,
    scale: measured('the reach', (...sweep: Sweep) => approachAt(0, ...sweep).reach + length(sweep[1])),
    margin: depthOf,
    reason: 'The gap comes from the nearest points of the axis and the triangle.',
  }),
  t: tolerances.floats({ k: 16, scale: drift('the reach over the closing speed', 't'), reason: STEPS }),
  point: tolerances.floats({
    k: 16,
    scale: scales.larger(drift('the slide along the triangle', 'point'), scales.perVector(scales.result)),
    reason: STEPS,
  }),
  normal: tolerances.floats({
    k: 16,
    scale: drift('the sway of the gap over its length', 'normal'),
    reason: STEPS,
  }),
});

export default [
  mirror('sweepSphereTriangle', {
    domain: (random) => {
      const [{ a, radius }, ...rest] = sweeps(random);
      return [[...a, radius] as math.Sphere, ...rest];
    },
    exactCases: {
      'onto the face': [[1, 3, 1, 1], [0, -4, 0], ...FLOOR],
      'ending on the face': [[1, 3, 1, 1], [0, -2, 0], ...FLOOR],
      'ending just short of it': [[1, 3, 1, 1], [0, -1.999, 0], ...FLOOR],
      'along the face': [[1, 2, 1, 1], [4, 0, 0], ...FLOOR],
      'right through it': [[1, 3, 1, 0.125], [0, -1e6, 0], ...FLOOR],
      'still, touching': [[1, 1, 1, 1], [0, 0, 0], ...FLOOR],
      'onto a point': [[1, 3, 1, 1], [0, -4, 0], ...POINT],
      'an empty sphere': [[1, 3, 1, -1], [0, -4, 0], ...FLOOR],
    },
    tolerance: firstContact,
  }),
  mirror('sweepCapsuleTriangle', {
    domain: sweeps,
    exactCases: {
      'onto the face': [UPRIGHT, [0, -4, 0], ...FLOOR],
      'away from it': [UPRIGHT, [0, 4, 0], ...FLOOR],
      'its side onto an edge': [{ a: [2, -1, -3], b: [2, 1, -3], radius: 1 }, [0, 0, 4], ...FLOOR],
      'its axis through the face': [{ ...UPRIGHT, a: [1, -1, 1] }, [0, 4, 0], ...FLOOR],
      'still, apart': [UPRIGHT, [0, 0, 0], ...FLOOR],
    },
    tolerance: firstContact,
  }),
];
