// In bulk, precision follows the storage.

import { frustumFromMatrix, mat4FromTranslation, mat4Identity } from 'twinmath/f64';
import * as bulk from 'twinmath/bulk';
import { expect, test } from 'vitest';
import { callCompute } from '../../../parity/runner/levels.ts';
import { packingOf } from '../../../src/arrays/packing.ts';
import { expectClose } from '../support/close.ts';
import { device } from '../support/gpu.ts';
import { allSamples } from '../support/samples.ts';

const FAR = 6_400_000;
const f64 = (...values) => Float64Array.from(values);
const arraysIn = (result) => (ArrayBuffer.isView(result) ? [result] : Object.values(result));

test.each(
  allSamples.filter(
    ({ operation, main }) => packingOf(operation.parameters[main].type).arrayType === Float32Array,
  ),
)(
  '$name takes a Float64Array on the CPU, and gives them back',
  async ({ operation, argsFor, main, onCpu, onGpu, buffersOnly, onlyF32 }) => {
    const args = argsFor(200);
    const wide = args.with(main, Float64Array.from(args[main]));
    if (onlyF32) return expect(() => onCpu(wide)).toThrow('Float64Array');
    const result = onCpu(wide);
    expectClose(result, onCpu(args), 1e-3);
    expect(arraysIn(result).filter((array) => array instanceof Float32Array)).toEqual([]);
    if (onGpu && !buffersOnly)
      await expect(callCompute(onGpu(device), operation, wide)).rejects.toThrow('Subtract a nearby origin');
  },
);

test('a call is in f64 if an argument is a Float64Array, or if none is a typed array', () => {
  const [a, b] = [
    [FAR + 0.12, 0, 0],
    [FAR, 0, 0],
  ];
  expect(bulk.vec3Subtract(a, b)).toEqual(Float32Array.of(0.12, 0, 0));
  expect(bulk.vec3Subtract(f64(...a), Float32Array.from(b))).toEqual(f64(a[0] - FAR, 0, 0));
  expect(bulk.vec3Subtract(a, Float32Array.from(b), new Float64Array(3))[0]).toBe(a[0] - FAR);
  expect(bulk.vec3Subtract({ data: a, indices: Uint32Array.of(0, 0) }, b)[3]).toBe(Math.fround(0.12));
  expect(bulk.vec3Subtract(a, Float32Array.from(b))[0]).toBe(0);
  expect(bulk.mat4TransformPoint(mat4FromTranslation(a), Float32Array.of(-FAR, 0, 0))[0]).toBe(a[0] - FAR);
  expect(bulk.mat4FromTranslation(f64(...a))[12]).toBe(a[0]);
  expect(bulk.aabbCenter({ min: f64(...a), max: a })).toEqual(f64(...a));
});

test('an f64 output is held to the same rules of overlap', () => {
  const data = new Float64Array(9).fill(1);
  expect([...bulk.vec3Negate(data, data)]).toEqual(Array(9).fill(-1));
  expect(() => bulk.vec3Negate(data.subarray(0, 6), data.subarray(5))).toThrow();
  expect(() => bulk.vec3Negate(data.subarray(0, 6), data.subarray(3))).toThrow('overlaps');
  expect(() => bulk.vec3Negate(data.subarray(0, 6), new Float32Array(data.buffer, 40))).toThrow('overlaps');
});

test('a ray far from the origin finds the right sphere, however many there are', () => {
  const ray = { origin: [FAR + 0.2, 0, 0], direction: [0, 0, -1], tMin: 0, tMax: Infinity };
  const spheres = Array.from({ length: 64 }, (_, i) => [FAR + 0.1 * i, 0, -5, 0.04]).flat();
  for (const given of [spheres, spheres.slice(0, 12), f64(...spheres)])
    expect(bulk.raycastSpheres(ray, given).index[0]).toBe(2);
  // These two are as far along the ray as each other, in f32.
  const deep = [ray.origin[0], 0, -FAR - 0.1, 0.01, ray.origin[0], 0, -FAR, 0.01];
  expect(bulk.raycastSpheres(ray, deep).index[0]).toBe(1);
  expect(bulk.raycastSpheres(ray, f64(...deep)).t[0]).toBeCloseTo(FAR - 0.01, 6);
});

test('a cull far from the origin is exact to a centimetre', () => {
  const frustum = frustumFromMatrix(mat4FromTranslation([-FAR - 0.2, 0, 0]));
  const xs = [1.19, 1.22, -0.79, -0.82].map((x) => FAR + x);
  expect([
    ...bulk.cullSpheres(
      frustum,
      xs.flatMap((x) => [x, 0, 0.5, 0.001]),
    ),
  ]).toEqual([0, 2]);
  expect([...bulk.cullAabbs(frustum, f64(...xs.flatMap((x) => [x, 0, 0, x + 0.001, 1, 1])))]).toEqual([0, 2]);
});

test('a chain of parents far from the origin stays in f64', () => {
  const translations = [4_600_000.13, 0, 0, -4_600_000, 0, 0];
  const compose = (given) => bulk.composeHierarchy([0, 0, 0, 1], given, [1, 1, 1], [-1, 0]);
  expect(compose(f64(...translations))[12]).toBe(4_600_000.13);
  expect(compose(f64(...translations))[28]).toBeCloseTo(0.13, 8);
  expect(compose(translations)[28]).toBe(Math.fround(0.13));
});

test('a box that is narrowed to f32 still holds its points', () => {
  const { min, max } = bulk.boundsOfPoints([FAR + 0.4, 1, 0.1, FAR + 0.6, 1, 0.7]);
  expect([min[0], max[0], min[1], max[1]]).toEqual([FAR, FAR + 1, 1, 1]);
  expect(min[2] <= 0.1 && min[2] > 0.1 - 1e-8 && max[2] >= 0.7 && max[2] < 0.7 + 1e-7).toBe(true);
});

test('a slice far from the origin keeps its shape', () => {
  const corners = [0, 0, 0, -1, 0.2, 0, 0, 1, 0, 0.2, 0, 1, 0, 0, 0.2, 1];
  const view = (x) => ({ matrix: mat4Identity(), position: [x, 0, 0, 0] });
  const moved = corners.map((value, i) => (i % 4 ? value : value + FAR + 0.1));
  expectClose(bulk.sliceTetrahedra(view(FAR + 0.1), moved), bulk.sliceTetrahedra(view(0), corners), 1e-6);
});
