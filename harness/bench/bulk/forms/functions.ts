// Functions, against three.js. Where many elements share few matrices, its loop has them ready as Matrix4s.

import { Box3, Matrix4, Quaternion, Vector3 } from 'three';
import * as bulk from 'twinmath/bulk';
import type { FloatArray } from '../../../../src/arrays/packing.ts';
import { boxesAround, randomFloats, shuffledSpheres } from '../../../tests/support/data.ts';
import { scattered, type Work } from './work.ts';

const [vector, quat, box] = [new Vector3(), new Quaternion(), new Box3()];
const [left, right] = [new Matrix4(), new Matrix4()];

// Each column gets a copy of this module, and so of these helpers. Shared ones, such as three.js's `fromArray`, would meet
// every column's kind of array, and V8 would slow them for it.

function load(into: Vector3, data: ArrayLike<number>, at: number): Vector3 {
  return into.set(data[at], data[at + 1], data[at + 2]);
}

function save({ x, y, z }: Vector3, out: FloatArray, at: number): void {
  out[at] = x;
  out[at + 1] = y;
  out[at + 2] = z;
}

function loadMatrix(into: Matrix4, data: FloatArray, at: number): Matrix4 {
  for (let k = 0; k < 16; k++) into.elements[k] = data[at + k];
  return into;
}

function saveMatrix({ elements }: Matrix4, out: FloatArray, at: number): void {
  for (let k = 0; k < 16; k++) out[at + k] = elements[k];
}

const randomQuats = (count: number): Float32Array => bulk.quatNormalize(randomFloats(4 * count, -1, 1, 3));
const randomPoints = (count: number): Float32Array => randomFloats(3 * count, -10, 10);
const randomMatrices = (count: number): Float32Array =>
  bulk.mat4FromRotationTranslationScale(randomQuats(count), randomPoints(count), [1, 2, 3]);

function objectsOf(matrices: FloatArray): Matrix4[] {
  return Array.from({ length: matrices.length / 16 }, (_, i) => loadMatrix(new Matrix4(), matrices, 16 * i));
}

function transformRuns(
  matrices: FloatArray,
  each: number,
  points: ArrayLike<number>,
  stride: number,
  out: FloatArray,
): FloatArray {
  for (let from = 0, at = 0; from < matrices.length; from += 16) {
    loadMatrix(left, matrices, from);
    for (let k = 0; k < each; k++, at += stride) save(load(vector, points, at).applyMatrix4(left), out, at);
  }
  return out;
}

function transformChosen(
  matrices: Matrix4[],
  chosen: Uint32Array,
  points: FloatArray,
  out: FloatArray,
): FloatArray {
  for (let i = 0; i < chosen.length; i++)
    save(load(vector, points, 3 * i).applyMatrix4(matrices[chosen[i]]), out, 3 * i);
  return out;
}

function transformGathered(
  matrix: FloatArray,
  points: FloatArray,
  chosen: Uint32Array,
  out: FloatArray,
): FloatArray {
  loadMatrix(left, matrix, 0);
  for (let i = 0; i < chosen.length; i++)
    save(load(vector, points, 3 * chosen[i]).applyMatrix4(left), out, 3 * i);
  return out;
}

const withStride =
  (stride: number): Work =>
  (count, store) => {
    const [matrix, data, out] = [
      randomMatrices(1),
      randomFloats(stride * count, -10, 10),
      new Float32Array(stride * count),
    ].map(store);
    return {
      twinmath: () => bulk.mat4TransformPoint(matrix, { data, stride }, { data: out, stride }).data,
      peers: { three: () => transformRuns(matrix, count, data, stride, out) },
    };
  };

const withEach =
  (each: number): Work =>
  (count, store) => {
    const runs = Math.ceil(count / each);
    const [data, points, out] = [
      randomMatrices(runs),
      randomPoints(runs * each),
      new Float32Array(3 * runs * each),
    ].map(store);
    return {
      twinmath: () => bulk.mat4TransformPoint({ data, each }, points, out),
      peers: { three: () => transformRuns(data, each, points, 3, out) },
    };
  };

/** The indices are among that many matrices. If they `repeat`, they go round in order. */
const withChosen =
  (choices: number, repeat: boolean): Work =>
  (count, store) => {
    const limit = Math.min(choices, count / 4);
    const [data, points, out] = [randomMatrices(limit), randomPoints(count), new Float32Array(3 * count)].map(
      store,
    );
    const indices = repeat ? new Uint32Array(count).map((_, i) => i % limit) : scattered(count, limit);
    const objects = objectsOf(data);
    return {
      twinmath: () => bulk.mat4TransformPoint(repeat ? { data, repeat } : { data, indices }, points, out),
      peers: { three: () => transformChosen(objects, indices, points, out) },
    };
  };

const withChosenPoints =
  (repeat: boolean): Work =>
  (count, store) => {
    const limit = repeat ? 84 : count / 2;
    const [matrix, data, out] = [randomMatrices(1), randomPoints(limit), new Float32Array(3 * count)].map(
      store,
    );
    const indices = repeat ? new Uint32Array(count).map((_, i) => i % limit) : scattered(count, limit);
    // With `repeat`, the matrix says how long the call is.
    const [matrices, points] = repeat
      ? [
          { data: matrix, each: count },
          { data, repeat },
        ]
      : [matrix, { data, indices }];
    return {
      twinmath: () => bulk.mat4TransformPoint(matrices, points, out),
      peers: { three: () => transformGathered(matrix, data, indices, out) },
    };
  };

const normalize =
  (change: (value: number, at: number) => number): Work =>
  (count, store) => {
    const [points, out] = [randomPoints(count).map(change), new Float32Array(3 * count)].map(store);
    const someOf = (normals: FloatArray): FloatArray => normals.subarray(3, 9);
    return {
      twinmath: () => someOf(bulk.vec3Normalize(points, out)),
      peers: {
        three() {
          for (let at = 0; at < out.length; at += 3) save(load(vector, points, at).normalize(), out, at);
          return someOf(out);
        },
      },
    };
  };

const transformBoxes =
  (change: (value: number, at: number) => number): Work =>
  (count, store) => {
    const boxes = boxesAround(shuffledSpheres(count)).map(change);
    const corner = (k: number): Float32Array =>
      new Float32Array(3 * count).map((_, at) => boxes[2 * at - (at % 3) + k]);
    const [data, min, max, out] = [randomMatrices(count / 12), corner(0), corner(3), boxes].map(store);
    return {
      twinmath: () => bulk.aabbTransform({ data, each: 12 }, { min, max }, out).subarray(6, 12),
      peers: {
        three() {
          for (let i = 0; i < count; i++) {
            if (i % 12 === 0) loadMatrix(left, data, (16 * i) / 12);
            load(box.min, min, 3 * i);
            load(box.max, max, 3 * i);
            save(box.applyMatrix4(left).min, out, 6 * i);
            save(box.max, out, 6 * i + 3);
          }
          return out.subarray(6, 12);
        },
      },
    };
  };

export default {
  mat4TransformPoint: withStride(3),
  'mat4TransformPoint, stride 8': withStride(8),
  'mat4TransformPoint, stride 16': withStride(16),
  'mat4TransformPoint, stride 40': withStride(40),
  'mat4TransformPoint, each 2': withEach(2),
  'mat4TransformPoint, each 3': withEach(3),
  'mat4TransformPoint, each 7': withEach(7),
  'mat4TransformPoint, each 100': withEach(100),
  'mat4TransformPoint, 100 matrices repeat': withChosen(100, true),
  'mat4TransformPoint, indices of 100 matrices': withChosen(100, false),
  'mat4TransformPoint, indices of 10,000 matrices': withChosen(10_000, false),
  'mat4TransformPoint, points repeat': withChosenPoints(true),
  'mat4TransformPoint, indices of points': withChosenPoints(false),
  'mat4TransformPoint, plain numbers'(count, store) {
    const [matrix, out] = [randomMatrices(1), new Float32Array(3 * count)].map(store);
    const points = [...randomPoints(count)];
    return {
      twinmath: () => bulk.mat4TransformPoint(matrix, points, out),
      peers: {
        three() {
          loadMatrix(left, matrix, 0);
          for (let at = 0; at < out.length; at += 3)
            save(vector.set(points[at], points[at + 1], points[at + 2]).applyMatrix4(left), out, at);
          return out;
        },
      },
    };
  },
  'mat4Multiply, each and repeat'(count, store) {
    const [places, joints, out] = [
      randomMatrices(count / 42),
      randomMatrices(42),
      new Float32Array(16 * count),
    ].map(store);
    const objects = objectsOf(joints);
    return {
      twinmath: () => bulk.mat4Multiply({ data: places, each: 42 }, { data: joints, repeat: true }, out),
      peers: {
        three() {
          for (let from = 0, at = 0; from < places.length; from += 16) {
            loadMatrix(left, places, from);
            for (let k = 0; k < 42; k++, at += 16)
              saveMatrix(right.multiplyMatrices(left, objects[k]), out, at);
          }
          return out;
        },
      },
    };
  },
  mat4Inverse(count, store) {
    const [matrices, out] = [randomMatrices(count), new Float32Array(16 * count)].map(store);
    return {
      twinmath: () => bulk.mat4Inverse(matrices, out),
      peers: {
        three() {
          for (let at = 0; at < out.length; at += 16)
            saveMatrix(loadMatrix(left, matrices, at).invert(), out, at);
          return out;
        },
      },
    };
  },
  'quatRotateVec3, each 4'(count, store) {
    const [data, points, out] = [
      randomQuats(count / 4),
      randomPoints(count),
      new Float32Array(3 * count),
    ].map(store);
    return {
      twinmath: () => bulk.quatRotateVec3({ data, each: 4 }, points, out),
      peers: {
        three() {
          for (let from = 0, at = 0; from < data.length; from += 4) {
            quat.set(data[from], data[from + 1], data[from + 2], data[from + 3]);
            for (let k = 0; k < 4; k++, at += 3)
              save(load(vector, points, at).applyQuaternion(quat), out, at);
          }
          return out;
        },
      },
    };
  },
  'aabbTransform, fields': transformBoxes((x) => x),
  'aabbTransform, a third NaN': transformBoxes((x, at) => (at % 18 === 0 ? NaN : x)),
  'aabbTransform, a third empty': transformBoxes((x, at) => (at % 18 === 0 ? 1e3 : x)),
  vec3Normalize: normalize((x) => x),
  'vec3Normalize, a third NaN': normalize((x, at) => (at % 9 === 0 ? NaN : x)),
  'vec3Normalize, a third subnormal': normalize((x, at) => (at % 9 < 3 ? 1e-41 * x : x)),
} satisfies Record<string, Work>;
