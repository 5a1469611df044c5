import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';

const { args, vec3Pairs, vec3s } = domains;

const vectorsAndNormals = domains.oneOf(vec3Pairs(), args(vec3s(1e-20, 1e30), vec3s(1e-25, 1e38)));
const normalCases: Record<string, [math.Vec3, math.Vec3]> = {
  'no normal': [
    [1, 2, 3],
    [0, 0, 0],
  ],
};
const projectionError = (k: number) =>
  tolerances.floats({
    k,
    scale: scales.inputs('v'),
    reason: 'Two dot products and a division, times the length of v, which is up to √3 of its size.',
  });

export default [
  mirror('vec3Cross', {
    domain: vec3Pairs(),
    tolerance: tolerances.floats({
      k: 1,
      scale: scales.terms,
      reason: 'Each component is a difference of two products.',
    }),
  }),
  mirror('vec3Perpendicular', {
    domain: args(vec3s(1e-25, 1e38)),
    cases: { zero: [[0, 0, 0]], down: [[0, -2, 0]], 'all but up': [[1e-30, 1e30, 0]] },
    tolerance: tolerances.floats({
      k: 12,
      scale: scales.unit,
      reason: 'Products of two normalised vectors.',
    }),
  }),
  mirror('vec3Angle', {
    domain: vec3Pairs(1e-25, 1e37),
    cases: {
      zero: [
        [0, 0, 0],
        [-1, -2, -3],
      ],
      parallel: [
        [1, 2, 3],
        [3, 6, 9],
      ],
      opposite: [
        [1, 2, 3],
        [-3, -6, -9],
      ],
    },
    tolerance: tolerances.floats({
      k: 16,
      scale: scales.unit,
      reason: 'A cross product, its length and a dot product, then an arctangent of up to π.',
    }),
  }),
  mirror('vec3SignedAngle', {
    domain: (random) => {
      const [a, b] = (random.chance(0.9) ? args(vec3s(), vec3s()) : vec3Pairs(1e-25, 1e37))(random);
      return [a, b, domains.near(random, [0, 0, 0], random.magnitude(1e-20, 1e30))];
    },
    exactCases: {
      'a half turn': [
        [1, 0, 0],
        [-2, 0, 0],
        [0, -1, 0],
      ],
      'a half turn off the axes': [
        [0.1, 0.2, 0.3],
        [-0.1, -0.2, -0.3],
        [0.7, -0.6, 0.2],
      ],
      'along the axis': [
        [0.1, 0.2, 0.3],
        [1, 0, 0],
        [0.2, 0.4, 0.6],
      ],
      'no axis': [
        [1, 0, 0],
        [0, 1, 0],
        [0, 0, 0],
      ],
    },
    tolerance: tolerances.exceptAtJump(
      {
        margin: (a: math.ReadonlyVec3, b: math.ReadonlyVec3, axis: math.ReadonlyVec3) =>
          (Math.PI - Math.abs(math.vec3SignedAngle(a, b, axis))) *
          Math.min(Math.sin(math.vec3Angle(a, axis)), Math.sin(math.vec3Angle(b, axis))),
        k: 8,
        scale: scales.unit,
        reason: 'The angle jumps at a half turn, and where a vector is along the axis.',
      },
      tolerances.floats({
        k: 16,
        scale: scales.larger(scales.unit, scales.terms),
        reason: 'Cross products, which cancel as a vector nears the axis, then an arctangent.',
      }),
    ),
  }),
  mirror('vec3Slerp', {
    domain: (random) => [...vec3Pairs()(random), domains.fractions(random)],
    cases: {
      equal: [[0, 1, 0], [0, 1, 0], 0.25],
      opposite: [[2, 0, 0], [-4, 0, 0], 0.5],
      'from zero': [[0, 0, 0], [-1, -2, -3], 0.25],
      'to zero': [[1, 2, 3], [0, 0, 0], 0.25],
    },
    tolerance: tolerances.floats({
      k: 32,
      scale: scales.perVector(scales.terms),
      reason:
        'An angle, an axis and two lengths. The plane of the turn is ill-conditioned next to a half turn.',
    }),
  }),
  mirror('vec3Project', {
    domain: vectorsAndNormals,
    cases: {
      ...normalCases,
      // The dot product overflows unless the axis is scaled to below 2.
      'a huge vector': [
        [1.2e38, 0, 0],
        [1.5, 0, 0],
      ],
      'a huge vector and axis': [
        [1.2e38, 0, 0],
        [1.5 * 2 ** 126, 0, 0],
      ],
    },
    tolerance: projectionError(12),
  }),
  mirror('vec3ProjectOnPlane', {
    domain: vectorsAndNormals,
    cases: normalCases,
    tolerance: projectionError(14),
  }),
  mirror('vec3Reflect', {
    domain: vectorsAndNormals,
    cases: normalCases,
    tolerance: projectionError(26),
  }),
  mirror('vec3Refract', {
    domain: (random) => [...vectorsAndNormals(random), random.magnitude(0.4, 2.5)],
    exactCases: {
      'no normal': [[1, 2, 3], [0, 0, 0], 1.5],
      'no direction': [[0, 0, 0], [0, 1, 0], 1.5],
      'total internal reflection': [[1, -0.1, 0], [0, 1, 0], 1.5],
      'along the surface, with no change of medium': [[1, 0, 0], [0, 1, 0], 1],
      'from a medium twice as dense': [[1, -4, 0], [0, 1, 0], 2],
      'at a slant, with no change of medium': [[1, -2, 3], [0, 4, 1], 1],
    },
    tolerance: tolerances.exceptAtJump(
      {
        margin: (v: math.ReadonlyVec3, normal: math.ReadonlyVec3, eta: number, _out?: math.WritableVec3) =>
          1 - eta * Math.sin(math.vec3Angle(v, normal)),
        k: 48,
        scale: scales.unit,
        reason: 'The result drops to zero at the critical angle.',
      },
      tolerances.floats({
        k: 24,
        scale: scales.perVector(scales.terms),
        reason: 'A projection and two lengths, under a square root that is steep next to the critical angle.',
      }),
    ),
  }),
  mirror('vec3FromSpherical', {
    domain: args(args(domains.magnitudes(), domains.angles, domains.angles)),
    tolerance: tolerances.floats({
      k: 10,
      scale: scales.perVector(scales.result),
      reason: 'The radius times two sines, against a component of at least 1/√3 of it.',
    }),
  }),
  mirror('vec3ToSpherical', {
    domain: args(vec3s(1e-25, 1e38)),
    cases: { zero: [[0, 0, 0]], down: [[0, -2, 0]], forward: [[0, 0, -1]] },
    tolerance: tolerances.floats({
      k: 14,
      scale: scales.result,
      reason: 'A length and an arctangent, neither of which cancels.',
    }),
  }),
];
