// One test for each rule in docs/contract.md.

import * as m from 'twinmath';
import * as bulk from 'twinmath/bulk';
import * as f64 from 'twinmath/f64';
import { expect, test } from 'vitest';
import { expectClose } from '../../harness/tests/support/close.ts';

const [X, Y, Z, O] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
  [0, 0, 0],
];
const QUARTER = Math.PI / 2;

test('values', () => {
  expect(m.quatIdentity()).toEqual([0, 0, 0, 1]);
  expect(m.vec3Add(Float32Array.from(X), Y)).toEqual([1, 1, 0]);
  expect(m.mat4FromTranslation([1, 2, 3]).subarray(12, 15)).toEqual(Float32Array.of(1, 2, 3));
  expect([m.mat2Identity(), m.mat3Identity()].map(({ length }) => length)).toEqual([4, 9]);
});

test('outputs', () => {
  const v = [1, 2, 3];
  expect(m.vec3Cross(v, Z, v)).toBe(v);
  expectClose(v, [2, -1, 0]);
});

test('order', () => {
  expectClose(
    m.mat4TransformPoint(m.mat4Multiply(m.mat4FromTranslation(X), m.mat4FromScale([2, 2, 2])), X),
    [3, 0, 0],
  );
  expectClose(
    m.quatRotateVec3(m.quatMultiply(m.quatFromAxisAngle(X, QUARTER), m.quatFromAxisAngle(Z, QUARTER)), X),
    Z,
  );
});

test('space', () => {
  expectClose(m.vec3Cross(X, Y), Z);
  expectClose(m.mat4GetForward(m.mat4Identity()), [0, 0, -1]);
  expectClose(m.ndcToScreen([-1, 1], [640, 480]), [0, 0]);
});

test('units', () => {
  expectClose(m.quatRotateVec3(m.quatFromAxisAngle(Z, QUARTER), X), Y);
  expectClose(m.mat4PerspectiveDegWebGPU(90, 1, 1, 2), m.mat4PerspectiveRadWebGPU(QUARTER, 1, 1, 2));
});

test.each([
  ['WebGPU', 0, 1],
  ['ReverseZ', 1, 0],
  ['GL', -1, 1],
])('depth in %s', (name, near, far) => {
  const projection = m[`mat4PerspectiveDeg${name}`](60, 1, 2, 10);
  expectClose(
    [-2, -10].map((z) => m.mat4TransformPoint(projection, [0, 0, z])[2]),
    [near, far],
  );
});

test('unbounded', () => {
  expect(m.mat4PerspectiveDegReverseZ(60, 1, 1, m.F32_MAX)).toEqual(
    m.mat4PerspectiveDegReverseZ(60, 1, 1, Infinity),
  );
});

test('precision', () => {
  expect(m.mat4Multiply(m.mat4Identity(), f64.mat4Identity())).toBeInstanceOf(Float64Array);
  expect(f64.mat4Identity(new Float32Array(16))).toBeInstanceOf(Float32Array);
  expect(f64.mat4FromTranslation([1e7 + 0.25, 0, 0])[12]).toBe(1e7 + 0.25);
});

test('degenerate data', () => {
  expect([m.vec3Normalize(O), m.quatNormalize([0, 0, 0, 0])]).toEqual([O, [0, 0, 0, 1]]);
  const out = new Float32Array(16).fill(7);
  expect(m.mat4TryInverse(m.mat4FromScale(X), out)).toBeNull();
  expect(out).toEqual(new Float32Array(16).fill(7));
  expect(m.mat4Inverse(m.mat4FromScale(X))).toEqual(m.mat4Identity());
});

test('thresholds', () => {
  expect(
    [
      m.mat4FromScale([1e-6, 1e-6, 1e-6]),
      m.mat4FromScale([1e-6, 1, 1e6]),
      m.mat4FromTranslation([1e7, 1e7, 1e7]),
    ].map((matrix) => m.mat4IsInvertible(matrix)),
  ).toEqual([true, true, true]);
  expect(m.rayIntersectTriangle(m.rayCreate([2e-7, 2e-7, -1], Z), O, [1e-6, 0, 0], [0, 1e-6, 0]).hit).toBe(
    true,
  );
});

test('axes', () => {
  expectClose(m.quatFromAxisAngle([0, 0, 2], 1), m.quatFromAxisAngle(Z, 1));
  expectClose(m.quatFromTo([5, 0, 0], [0, 0.1, 0]), m.quatFromAxisAngle(Z, QUARTER));
});

test('planes', () => {
  expectClose(m.planeFromPointNormal([0, 3, 0], [0, 2, 0]), [0, 1, 0, -3]);
  const { planes } = m.frustumFromMatrix(m.mat4PerspectiveDegReverseZ(90, 1, 1, Infinity));
  expectClose(planes.slice(4), [
    [0, 0, 0, m.F32_MAX],
    [0, 0, -1, -1],
  ]);
});

test('culling', () => {
  const frustum = m.frustumFromMatrix(m.mat4OrthographicWebGPU(-1, 1, -1, 1, 0, 1));
  expect([...bulk.cullSpheres(frustum, [2, 0, 0, 1, 2.001, 0, 0, 1])]).toEqual([0]);
});

test('rays', () => {
  expect(m.rayIntersectSphere(m.rayCreate(O, [0, 0, 2], 0.25), [0, 0, 0, 1])).toEqual({
    hit: true,
    t: 0.25,
    tExit: 0.5,
  });
  expect(m.rayIntersectSphere(m.rayCreate([0, 0, -3], Z, 0, 2), [0, 0, 0, 1]).hit).toBe(true);
  expect(m.rayIntersectSphere(m.rayCreate([0, 0, 3], Z), [0, 0, 0, 1]).t).toBe(m.F32_MAX);
  for (const z of [-1, 1])
    expect(m.rayIntersectTriangle(m.rayCreate([0.2, 0.2, z], [0, 0, -z]), O, X, Y).hit).toBe(true);
});

test('equality', () => {
  expect([m.vec2Equals([0, 1e6], [9e-7, 1e6 + 0.9]), m.vec2Equals([0, 0], [2e-6, 0])]).toEqual([true, false]);
  expect(m.quatEquals([0, 0, 0, 1], [0, 0, 0, -1])).toBe(true);
});

test('randomness', () => {
  const rng = m.pcg32Create(42n, 54n);
  const saved = [...rng];
  expect([m.pcg32Next(rng), m.pcg32Next(saved)]).toEqual([0xa15c02b7, 0xa15c02b7]);
});

test('misuse', () => {
  expect(() => bulk.vec3Negate(new Float32Array(4))).toThrow(
    /vec3Negate: \w+ has length 4; it must be a multiple of 3/,
  );
});
