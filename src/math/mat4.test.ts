// The algebra of every size of matrix, and the hard inverses.

import fc from 'fast-check';
import * as gl from 'gl-matrix';
import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { between, numbers, unitQuat, vec3 } from '../../harness/tests/support/arbitraries.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { sides } from '../../harness/tests/support/sides.ts';

const ROTATION = [0.2, 0.4, 0.4, 0.8];
const IDENTITY = math.mat4Identity();
const trs = (translation, scale) => math.mat4FromRotationTranslationScale(ROTATION, translation, scale);

describe.each([2, 3, 4])('mat%i', (size) => {
  const of = (operation) => math[`mat${size}${operation}`];
  const peer = gl[`mat${size}`];
  const matrix = numbers(size * size).map((entries) => Float64Array.from(entries));
  const invertible = matrix.filter((m) => Math.abs(peer.determinant(m)) > 1);
  const identity = peer.identity([]);
  const singular = Float64Array.from({ length: size * size }, (_, i) => 0.1 + 0.7 * (i % size));

  test('agrees with gl-matrix', () => {
    expectClose(of('Identity')(), identity, 0);
    fc.assert(
      fc.property(invertible, matrix, between(-5, 5), (a, b, factor) => {
        expectClose(of('Add')(a, b), peer.add([], a, b), 0);
        expectClose(of('MultiplyScalar')(a, factor), peer.multiplyScalar([], a, factor), 0);
        expectClose(of('Multiply')(a, b), peer.multiply([], a, b), 1e-12);
        expectClose(of('Transpose')(a), peer.transpose([], a), 0);
        expectClose(of('Determinant')(a), peer.determinant(a), 1e-10);
        expectClose(of('Inverse')(a), peer.invert([], a), 1e-10);
      }),
    );
  });

  test('scaling a matrix scales its inverse, however far', () => {
    fc.assert(
      fc.property(invertible, fc.integer({ min: -140, max: 120 }), (m, exponent) => {
        const scaled = of('MultiplyScalar')(m, 2 ** exponent);
        expect(of('IsInvertible')(scaled)).toBe(true);
        expectClose(of('Multiply')(scaled, of('Inverse')(scaled)), identity, 1e-9);
      }),
    );
  });

  test('a column that is a mix of two others is singular, though its determinant rounds', () => {
    const weight = fc.integer({ min: -3, max: 3 });
    fc.assert(
      fc.property(matrix, weight, weight, (entries, s, t) => {
        // Entries that f32 holds exactly, and whose products of three f64 does not.
        const m = entries.map((entry) => Math.round(entry * 2 ** 17) / 2 ** 17);
        const last = size * (size - 1);
        for (let i = 0; i < size; i++) m[last + i] = s * m[i] + t * m[last - size + i];
        expect(of('TryInverse')(m)).toBeNull();
      }),
    );
  });

  test('TryInverse may work in place, and leaves out alone when it fails', () => {
    fc.assert(
      fc.property(invertible, (m) => {
        const inverse = of('Inverse')(m);
        expect(of('TryInverse')(Object.freeze([...m]))).toEqual(inverse);
        expect(of('TryInverse')(m, m)).toBe(m);
        expect(m).toEqual(inverse);
      }),
    );
    const out = singular.map(() => 7);
    for (const m of [singular, identity.with(0, NaN), identity.with(0, Infinity)])
      expect(of('TryInverse')(m, out)).toBeNull();
    expect(out).toEqual(singular.map(() => 7));
  });

  test('Copy narrows into its first argument', () => {
    const out = new Float32Array(size * size);
    expect(of('Copy')(out, Object.freeze([...singular]))).toBe(out);
    expect(out).toEqual(Float32Array.from(singular));
  });

  describe.each(sides)('on the $name', ({ call }) => {
    test('a singular matrix gives the identity', async () => {
      expectClose(await call(`mat${size}Inverse`, singular), identity, 0);
      expect(await call(`mat${size}IsInvertible`, singular)).toBe(false);
    });

    test('Equals looks at every entry', async () => {
      expect(await call(`mat${size}Equals`, identity, identity.with(0, 1 + 5e-7), 1e-6)).toBe(true);
      for (let i = 0; i < size * size; i++)
        expect(await call(`mat${size}Equals`, identity, identity.with(i, 0.5), 1e-6)).toBe(false);
    });
  });
});

describe.each(sides)('4×4 inverses on the $name', ({ call }) => {
  describe.each(['mat4Inverse', 'mat4InverseAffine'])('%s', (name) => {
    test('tiny is not singular', async () => {
      const inverse = await call(name, math.mat4FromScale([2 ** -20, 2 ** -20, 2 ** -20]));
      expectClose(inverse, math.mat4FromScale([2 ** 20, 2 ** 20, 2 ** 20]));
    });

    test('a collapsed axis gives the identity, translation and all', async () => {
      expectClose(await call(name, math.mat4FromScale([1, 0, 1])), IDENTITY, 0);
      expectClose(await call(name, trs([1, 2, 3], [1, 0, 1])), IDENTITY, 0);
    });

    test('a small, uneven object far away is invertible, and its inverse is exactly affine', async () => {
      const m = trs([1e7, 0, 0], [1e-6, 1, 1e6]);
      const inverse = await call(name, m);
      expectClose(math.mat3Multiply(math.mat3FromMat4(m), math.mat3FromMat4(inverse)), math.mat3Identity());
      expectClose(inverse[12], -0.36e13);
      expectClose([inverse[3], inverse[7], inverse[11], inverse[15]], [0, 0, 0, 1], 0);
    });

    test('a beam 10,000 times as long as it is thick keeps three digits', async () => {
      const m = math.mat4Multiply(trs([0, 0, 0], [1, 1e-4, 1e-4]), trs([0, 0, 0], [1, 1, 1]));
      expectClose(math.mat4Multiply(await call(name, m), m), IDENTITY, 2e-3);
    });
  });

  test('the unchecked inverses agree with gl-matrix, and take a scale of zero to the identity', async () => {
    const model = trs([1, 2, 3], [2, -3, 5]);
    const viewProj = math.mat4Multiply(math.mat4PerspectiveDegWebGPU(60, 1.5, 0.1, 100), model);
    const linear = math.mat3FromMat4(model);
    for (const m of [model, viewProj])
      expectClose(await call('mat4InverseUnchecked', m), gl.mat4.invert([], m), 1e-4);
    expectClose(await call('mat3InverseUnchecked', linear), gl.mat3.invert([], linear));
    expectClose(await call('mat3NormalFromMat4Unchecked', model), gl.mat3.normalFromMat4([], model));
    for (const scale of [
      [0, 1, 1],
      [1, 0, 1],
      [1, 1, 0],
    ]) {
      expectClose(await call('mat4InverseUnchecked', trs([1, 2, 3], scale)), IDENTITY, 0);
      expectClose(await call('mat3NormalFromMat4Unchecked', trs([1, 2, 3], scale)), math.mat3Identity(), 0);
    }
  });

  test('the far plane of an infinite projection stays exactly at infinity', async () => {
    const view = math.mat4LookAt([3, -70, 20], [1, 2, 3], [0.1, 1, 0.2]);
    const viewProj = math.mat4Multiply(math.mat4PerspectiveDegReverseZ(60, 1.5, 0.1, Infinity), view);
    const inverse = await call('mat4Inverse', viewProj);
    expectClose([inverse[3], inverse[7], inverse[15]], [0, 0, 0], 0);
    expectClose(inverse[11], 10);
  });
});

test('a singular matrix has no TryInverse', () => {
  expect(math.mat4TryInverse(math.mat4FromScale([1, 0, 1]))).toBeNull();
});

test('the affine inverse agrees with gl-matrix, and ignores the bottom row', () => {
  fc.assert(
    fc.property(unitQuat, vec3, (rotation, translation) => {
      const m = math.mat4Multiply(
        trs([1, 2, 3], [2, -3, 5]),
        math.mat4FromRotationTranslation(rotation, translation),
      );
      expectClose(math.mat4InverseAffine(m.with(3, 9).with(15, 9)), gl.mat4.invert([], m), 1e-12);
    }),
  );
});

test('a camera on the far side of the Earth is invertible in f64', () => {
  const view = math.mat4LookAt([4e6, 3e6, 4e6], [0, 0, 0], [0, 1, 0]);
  const viewProj = math.mat4Multiply(math.mat4PerspectiveDegWebGPU(60, 1.5, 0.1, 1e8), view);
  const inverse = math.mat4TryInverse(viewProj);
  expectClose(math.vec3Distance(math.mat4TransformPoint(inverse, [0, 0, 0]), [4e6, 3e6, 4e6]), 0.1, 0.05);
});

test('f64 keeps a small step far from the origin', () => {
  const product = math.mat4Multiply(
    math.mat4FromTranslation([-(1e7 + 0.25), 0, 0]),
    math.mat4FromTranslation([1e7 + 0.375, 0, 0]),
  );
  expect(product[12]).toBe(0.125);
});
