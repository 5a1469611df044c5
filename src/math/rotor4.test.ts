import fc from 'fast-check';
import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { between, numbers, unitQuat } from '../../harness/tests/support/arbitraries.ts';
import { geometricProduct, multivector } from '../../harness/tests/support/clifford.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { sides } from '../../harness/tests/support/sides.ts';

const PLANES = ['XY', 'XZ', 'XW', 'YZ', 'YW', 'ZW'];
const IDENTITY = [1, 0, 0, 0, 0, 0, 0, 0];
const axis = (name) => ['X', 'Y', 'Z', 'W'].map((other) => Number(other === name));
const rotor = (r) => multivector(['', 'xy', 'xz', 'xw', 'yz', 'yw', 'zw', 'xyzw'], r);
const vector = (v) => multivector(['x', 'y', 'z', 'w'], v);

const turns = fc.array(fc.tuple(fc.constantFrom(...PLANES), between(-7, 7)), { minLength: 2, maxLength: 12 });
const compose = (list) =>
  list.reduce(
    (r, [plane, angle]) => math.rotor4Multiply(math.rotor4FromPlaneAngle(math[`PLANE_${plane}`], angle), r),
    math.rotor4Identity(),
  );
const rotors = turns.map(compose);

function turnCoordinates(v, [plane, angle]) {
  const [i, j] = [0, 1].map((k) => 'XYZW'.indexOf(plane[k]));
  const [sine, cosine] = [Math.sin(angle), Math.cos(angle)];
  return v.with(i, cosine * v[i] - sine * v[j]).with(j, sine * v[i] + cosine * v[j]);
}

const expectTrueRotor = (r, tolerance) =>
  expectClose(geometricProduct(rotor(r), rotor(math.rotor4Reverse(r))), rotor(IDENTITY), tolerance);

describe.each(sides)('on the $name', ({ call }) => {
  const rotate = async (r, v) => call('rotor4RotateVec4', await r, v);
  const quarter = (plane) => call('rotor4FromPlaneAngle', plane, Math.PI / 2);
  const double = async () =>
    call('rotor4Multiply', await quarter(math.PLANE_XY), await quarter(math.PLANE_ZW));

  test.each(PLANES)('PLANE_%s turns its first axis toward its second', async (plane) => {
    expectClose(await rotate(quarter(math[`PLANE_${plane}`]), axis(plane[0])), axis(plane[1]));
  });

  test('a double rotation turns both planes', async () => {
    expectClose((await double())[7], 0.5);
    expectClose(await rotate(double(), [1, 2, 3, 4]), [-2, 1, -4, 3]);
  });

  test('a slerp to a double rotation shrinks nothing', async () => {
    const halfway = call('rotor4Slerp', IDENTITY, await double(), 0.5);
    expectClose(await rotate(halfway, [1, 2, 3, 4]), [-0.707107, 2.12132, -0.707107, 4.949747], 2e-6);
  });

  test('a slerp takes the short way in both planes, though one half turns the long way', async () => {
    const end = (t) =>
      compose([
        ['XY', 3 * t],
        ['ZW', 2.5 * t],
      ]);
    for (const sign of [1, -1])
      expectClose(
        await call(
          'rotor4Slerp',
          IDENTITY,
          end(1).map((x) => sign * x),
          0.3,
        ),
        end(0.3),
        4e-6,
      );
  });

  test.each([0, 1e-7, 1e-4])('a slerp to within %d of negating every vector gives true rotors', async (e) => {
    const a = compose([
      ['XY', 1],
      ['YW', 2],
      ['XZ', 3],
    ]);
    const b = math.rotor4Multiply(
      compose([
        ['XY', Math.PI - e],
        ['ZW', Math.PI],
      ]),
      a,
    );
    const halfway = await call('rotor4Slerp', a, b, 0.5);
    expectTrueRotor(halfway, 2e-6);
    const step = math.rotor4Multiply(halfway, math.rotor4Reverse(a));
    expectClose(math.rotor4ToMat4(math.rotor4Multiply(step, halfway)), math.rotor4ToMat4(b), 4e-6);
  });

  test('normalising restores a rotor whose eight components already have length 1', async () => {
    expectClose(await call('rotor4Normalize', [0.8, 0, 0, 0, 0, 0, 0, 0.6]), IDENTITY);
  });

  test.each([0, 1e-7, 1e-5, 1e-3])('directions %d from opposite are turned onto each other', async (e) => {
    const start = math.vec4Normalize([0.1, 0.2, 0.3, 0.7]);
    const end = math.vec4Normalize([-0.1, -0.2 + e, -0.3, -0.7]);
    for (const length of [1, 3]) {
      const r = await call('rotor4FromTo', start, math.vec4Scale(end, length));
      expectTrueRotor(r, 1e-6);
      expectClose(await rotate(r, start), end);
    }
  });

  test('a level direction is turned to its opposite without touching Y or W', async () => {
    expectClose(
      await rotate(call('rotor4FromTo', [3, 0, 4, 0], [-3, 0, -4, 0]), [1, 2, 3, 4]),
      [-1, 2, -3, 4],
    );
  });
});

test('random rotors agree with turning coordinates plane by plane', () => {
  fc.assert(
    fc.property(turns, numbers(4), (list, v) => {
      const expected = list.reduce(turnCoordinates, v);
      expectClose(math.rotor4RotateVec4(compose(list), v), expected, 1e-12);
      expectClose(math.mat4TransformVec4(math.rotor4ToMat4(compose(list)), v), expected, 1e-12);
    }),
  );
});

test('rotors are the even part of the geometric algebra, and act as R v R⁻¹', () => {
  fc.assert(
    fc.property(numbers(8), numbers(8), rotors, numbers(4), (a, b, r, v) => {
      expectClose(rotor(math.rotor4Multiply(a, b)), geometricProduct(rotor(a), rotor(b)), 1e-12);
      const sandwich = geometricProduct(rotor(r), vector(v), rotor(math.rotor4Reverse(r)));
      expectClose(vector(math.rotor4RotateVec4(r, v)), sandwich, 1e-12);
    }),
  );
});

test('any eight numbers normalise to a true rotor, and a true rotor to itself', () => {
  fc.assert(
    fc.property(numbers(8), rotors, (any, r) => {
      expectTrueRotor(math.rotor4Normalize(any), 1e-12);
      expectClose(math.rotor4Normalize(r), r, 1e-12);
    }),
  );
});

test('a slerp turns at a constant rate from one end to the other', () => {
  fc.assert(
    fc.property(rotors, rotors, (a, b) => {
      const third = math.rotor4Multiply(math.rotor4Slerp(a, b, 1 / 3), math.rotor4Reverse(a));
      expectTrueRotor(third, 1e-12);
      const whole = [third, third, third, a].reduce((x, y) => math.rotor4Multiply(x, y));
      expectClose(math.rotor4ToMat4(whole), math.rotor4ToMat4(b), 1e-9);
    }),
  );
});

test('the turn between two directions is their product with the direction halfway', () => {
  fc.assert(
    fc.property(unitQuat, unitQuat, (a, b) => {
      fc.pre(math.vec4Dot(a, b) > -0.999);
      const halfway = math.vec4Normalize(math.vec4Add(a, b));
      const r = math.rotor4FromTo(math.vec4Scale(a, 3), b);
      expectClose(rotor(r), geometricProduct(vector(halfway), vector(a)), 1e-12);
    }),
  );
});

test('a 3D rotor does the same in 4D, and leaves W alone', () => {
  fc.assert(
    fc.property(unitQuat, numbers(4), (r, v) => {
      const turned = math.rotor4RotateVec4(math.rotor4FromRotor3(r), v);
      expectClose(turned, [...math.rotor3RotateVec3(r, v.slice(0, 3)), v[3]], 1e-12);
      expect(math.rotor4FromRotor3(r)[7]).toBe(0);
    }),
  );
});
