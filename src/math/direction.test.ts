import fc from 'fast-check';
import * as glMatrix from 'gl-matrix';
import { Spherical, Vector3 } from 'three';
import * as math from 'twinmath';
import { describe, test } from 'vitest';
import { between, numbers, unitVec3, vec3 } from '../../harness/tests/support/arbitraries.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { sides } from '../../harness/tests/support/sides.ts';

const { PI, SQRT1_2 } = Math;
const [X, Y, Z, ZERO] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
  [0, 0, 0],
];
const apart = (a, b) => math.vec3Length(math.vec3Cross(a, b)) > 0.01;

describe.each(sides)('on the $name', ({ call }) => {
  test.each([
    ['a slerp of equal ends', 'vec3Slerp', [Y, Y, 0.25], Y],
    ['a slerp of opposite ends stays level', 'vec3Slerp', [[2, 0, 0], [-4, 0, 0], 0.5], [0, 0, -3]],
    ['a slerp from zero', 'vec3Slerp', [ZERO, [-4, -8, -12], 0.25], [-1, -2, -3]],
    ['a slerp to zero', 'vec3Slerp', [[-4, -8, -12], ZERO, 0.25], [-3, -6, -9]],
    ['an angle with zero', 'vec3Angle', [ZERO, [-1, -2, -3]], 0],
    [
      'an angle of opposites',
      'vec3Angle',
      [
        [1, 2, 3],
        [-3, -6, -9],
      ],
      PI,
    ],
    [
      'an angle of tiny and huge',
      'vec3Angle',
      [
        [1e-30, 0, 0],
        [1e30, 1e30, 0],
      ],
      PI / 4,
    ],
    ['a signed angle seen down the axis', 'vec3SignedAngle', [[1, 0, 5], [0, -1, -9], Z], -PI / 2],
    ['a signed half turn', 'vec3SignedAngle', [X, [-1, 0, 0], [0, -1, 0]], PI],
    ['a signed angle from the axis itself', 'vec3SignedAngle', [[1, 2, 3], X, [3, 6, 9]], 0],
    ['perpendicular to a level vector', 'vec3Perpendicular', [[3, 0, -4]], Y],
    ['perpendicular to the Y axis', 'vec3Perpendicular', [[0, -2, 0]], X],
    [
      'a bounce off a long normal',
      'vec3Reflect',
      [
        [1, -2, 3],
        [0, 5, 0],
      ],
      [1, 2, 3],
    ],
    ['total internal reflection', 'vec3Refract', [[1, -0.1, 0], Y, 1.5], ZERO],
    ['refraction with no normal', 'vec3Refract', [[1, 2, 3], ZERO, 1.5], [1, 2, 3]],
    ['a quarter turn in the plane', 'vec2Rotate', [[1, 0], PI / 2], [0, 1]],
    [
      'a signed half turn in the plane',
      'vec2SignedAngle',
      [
        [-1, -7],
        [3, 21],
      ],
      PI,
    ],
    [
      'an angle with zero in the plane',
      'vec2Angle',
      [
        [0, 0],
        [-1, -2],
      ],
      0,
    ],
    [
      'a bounce in the plane',
      'vec2Reflect',
      [
        [1, 0],
        [-3, 3],
      ],
      [0, 1],
    ],
  ])('%s', async (_, name, args, expected) => {
    expectClose(await call(name, ...args), expected);
  });

  test('an angle of one float step is not lost', async () => {
    // The cross product of these is 2^-46, of terms that are about 1.
    const [a, b] = [
      [1 + 2 ** -23, 1],
      [1 + 2 ** -22, 1 + 2 ** -23],
    ];
    expectClose((await call('vec2SignedAngle', a, b)) * 2 ** 47, 1, 1e-5);
    expectClose((await call('vec2SignedAngle', b, a)) * 2 ** 47, -1, 1e-5);
    expectClose((await call('vec3Angle', X, [1, 1e-20, 0])) * 1e20, 1);
  });
});

test.each([1e-200, 1e200])('vectors %d long have angles', (scale) => {
  expectClose(math.vec2SignedAngle([scale, 0], [scale, -scale]), -PI / 4, 1e-15);
  expectClose(math.vec3Angle([scale, 0, 0], [scale, scale, 0]), PI / 4, 1e-15);
  expectClose(math.vec3Perpendicular([scale, scale, 0]), [-SQRT1_2, SQRT1_2, 0], 1e-15);
});

test('agrees with three.js in space', () => {
  const peer = (v) => new Vector3(...v);
  fc.assert(
    fc.property(vec3, unitVec3, between(0.1, 10), (v, unit, length) => {
      fc.pre(apart(v, unit));
      const long = math.vec3Scale(unit, length);
      expectClose(math.vec3Cross(v, long), peer(v).cross(peer(long)), 1e-12);
      expectClose(math.vec3Angle(v, long), peer(v).angleTo(peer(long)), 1e-9);
      expectClose(math.vec3Project(v, long), peer(v).projectOnVector(peer(long)), 1e-12);
      expectClose(math.vec3ProjectOnPlane(v, long), peer(v).projectOnPlane(peer(long)), 1e-12);
      expectClose(math.vec3Reflect(v, long), peer(v).reflect(peer(unit)), 1e-12);
      const { radius, phi, theta } = new Spherical().setFromVector3(peer(v));
      expectClose(math.vec3ToSpherical(v), [radius, phi, theta], 1e-7);
      expectClose(math.vec3FromSpherical([radius, phi, theta]), v, 1e-6);
    }),
  );
});

test('agrees with gl-matrix in the plane', () => {
  const peer = glMatrix.vec2;
  fc.assert(
    fc.property(numbers(2), numbers(2), between(-7, 7), (a, b, angle) => {
      fc.pre(Math.abs(math.vec2Cross(a, b)) > 0.01);
      expectClose(math.vec2Cross(a, b), peer.cross([], a, b)[2], 1e-12);
      expectClose(math.vec2Rotate(a, angle), peer.rotate([], a, [0, 0], angle), 1e-12);
      expectClose(math.vec2Perpendicular(a), peer.rotate([], a, [0, 0], PI / 2), 1e-12);
      expectClose(math.vec2Angle(a, b), peer.angle(a, b), 1e-9);
      expectClose(
        peer.normalize([], math.vec2Rotate(a, math.vec2SignedAngle(a, b))),
        peer.normalize([], b),
        1e-12,
      );
      expectClose([...math.vec2Project(a, b), 0], math.vec3Project([...a, 0], [...b, 0]), 1e-12);
      expectClose([...math.vec2Reflect(a, b), 0], math.vec3Reflect([...a, 0], [...b, 0]), 1e-12);
    }),
  );
});

test('a slerp turns as that of gl-matrix does, and blends the lengths', () => {
  fc.assert(
    fc.property(unitVec3, unitVec3, between(0, 1), (a, b, t) => {
      fc.pre(apart(a, b));
      expectClose(
        math.vec3Slerp(a, math.vec3Scale(b, 3), t),
        math.vec3Scale(glMatrix.vec3.slerp([], a, b, t), 1 + 2 * t),
        1e-9,
      );
    }),
  );
});

test('a signed angle is the turn that was made about the axis', () => {
  fc.assert(
    fc.property(vec3, vec3, between(-3.14, 3.14), (v, axis, angle) => {
      fc.pre(apart(v, axis));
      const turned = new Vector3(...v).applyAxisAngle(new Vector3(...axis).normalize(), angle);
      expectClose(math.vec3SignedAngle(v, turned.toArray(), axis), angle, 1e-9);
    }),
  );
});

test('a perpendicular is unit and perpendicular', () => {
  fc.assert(
    fc.property(vec3, (v) => {
      const perpendicular = math.vec3Perpendicular(v);
      expectClose([math.vec3Length(perpendicular), math.vec3Dot(perpendicular, v)], [1, 0], 1e-12);
    }),
  );
});

test("refraction obeys Snell's law, and keeps the length and the plane", () => {
  fc.assert(
    fc.property(between(0, 1.5), between(-3, 3), between(0.4, 2.5), (incidence, azimuth, eta) => {
      const downward = (angle) => math.vec3FromSpherical([2, PI - angle, azimuth]);
      const sine = eta * Math.sin(incidence);
      expectClose(
        math.vec3Refract(downward(incidence), [0, 3, 0], eta),
        sine > 1 ? ZERO : downward(Math.asin(sine)),
        1e-9,
      );
    }),
  );
});
