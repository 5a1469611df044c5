import * as glMatrix from 'gl-matrix';
import * as mathcat from 'mathcat';
import * as three from 'three';
import * as bulk from 'twinmath/bulk';
import * as wgpuMatrix from 'wgpu-matrix';
import { randomFloats } from '../../tests/support/data.ts';
import type { BulkRow } from './row.ts';

export function randomQuats(count: number, seed = 1): Float32Array {
  return bulk.quatNormalize(randomFloats(4 * count, -1, 1, seed));
}

export function rotateRow(count: number): BulkRow<Float32Array> {
  return {
    count,
    inputs: [randomQuats(count), randomFloats(3 * count, -10, 10, 2)],
    out: new Float32Array(3 * count),
    targets: [3, 2],
    twinmath: ([quats, vectors], out) => bulk.quatRotateVec3(quats, vectors, out),
    peers: {
      three([quats, vectors], out) {
        const q = new three.Quaternion();
        const v = new three.Vector3();
        for (let i = 0, count = out.length / 3; i < count; i++) {
          v.fromArray(vectors, 3 * i)
            .applyQuaternion(q.fromArray(quats, 4 * i))
            .toArray(out, 3 * i);
        }
        return out;
      },
      'gl-matrix'([quats, vectors], out) {
        const { quat, vec3 } = glMatrix;
        const q = new Float32Array(4);
        const v = new Float32Array(3);
        for (let i = 0, count = out.length / 3; i < count; i++) {
          quat.set(q, quats[4 * i], quats[4 * i + 1], quats[4 * i + 2], quats[4 * i + 3]);
          vec3.set(v, vectors[3 * i], vectors[3 * i + 1], vectors[3 * i + 2]);
          vec3.transformQuat(v, v, q);
          out[3 * i] = v[0];
          out[3 * i + 1] = v[1];
          out[3 * i + 2] = v[2];
        }
        return out;
      },
      'wgpu-matrix'([quats, vectors], out) {
        const { quat, vec3 } = wgpuMatrix;
        const q = new Float32Array(4);
        const v = new Float32Array(3);
        for (let i = 0, count = out.length / 3; i < count; i++) {
          quat.set(quats[4 * i], quats[4 * i + 1], quats[4 * i + 2], quats[4 * i + 3], q);
          vec3.set(vectors[3 * i], vectors[3 * i + 1], vectors[3 * i + 2], v);
          vec3.transformQuat(v, q, v);
          out[3 * i] = v[0];
          out[3 * i + 1] = v[1];
          out[3 * i + 2] = v[2];
        }
        return out;
      },
      mathcat([quats, vectors], out) {
        const { quat, vec3 } = mathcat;
        const q: mathcat.Quat = [0.5, 0.5, 0.5, 0.5];
        const v: mathcat.Vec3 = [0.5, 0.5, 0.5];
        for (let i = 0, count = out.length / 3; i < count; i++) {
          quat.set(q, quats[4 * i], quats[4 * i + 1], quats[4 * i + 2], quats[4 * i + 3]);
          vec3.set(v, vectors[3 * i], vectors[3 * i + 1], vectors[3 * i + 2]);
          vec3.transformQuat(v, v, q);
          out[3 * i] = v[0];
          out[3 * i + 1] = v[1];
          out[3 * i + 2] = v[2];
        }
        return out;
      },
    },
  };
}

export function slerpRow(count: number): BulkRow<Float32Array> {
  return {
    count,
    inputs: [randomQuats(count), randomQuats(count, 2), randomFloats(count, 0, 1, 3)],
    out: new Float32Array(4 * count),
    targets: [6, 5],
    twinmath: ([from, to, t], out) => bulk.quatSlerpShortest(from, to, t, out),
    peers: {
      three([from, to, t], out) {
        const [target, a, b] = [out, from, to] as unknown as number[][];
        for (let i = 0, count = out.length / 4; i < count; i++) {
          three.Quaternion.slerpFlat(target, 4 * i, a, 4 * i, b, 4 * i, t[i]);
        }
        return out;
      },
      'gl-matrix'([from, to, t], out) {
        const { quat } = glMatrix;
        const a = new Float32Array(4);
        const b = new Float32Array(4);
        for (let i = 0, count = out.length / 4; i < count; i++) {
          quat.set(a, from[4 * i], from[4 * i + 1], from[4 * i + 2], from[4 * i + 3]);
          quat.set(b, to[4 * i], to[4 * i + 1], to[4 * i + 2], to[4 * i + 3]);
          quat.slerp(a, a, b, t[i]);
          out[4 * i] = a[0];
          out[4 * i + 1] = a[1];
          out[4 * i + 2] = a[2];
          out[4 * i + 3] = a[3];
        }
        return out;
      },
      'wgpu-matrix'([from, to, t], out) {
        const { quat } = wgpuMatrix;
        const a = new Float32Array(4);
        const b = new Float32Array(4);
        for (let i = 0, count = out.length / 4; i < count; i++) {
          quat.set(from[4 * i], from[4 * i + 1], from[4 * i + 2], from[4 * i + 3], a);
          quat.set(to[4 * i], to[4 * i + 1], to[4 * i + 2], to[4 * i + 3], b);
          quat.slerp(a, b, t[i], a);
          out[4 * i] = a[0];
          out[4 * i + 1] = a[1];
          out[4 * i + 2] = a[2];
          out[4 * i + 3] = a[3];
        }
        return out;
      },
      mathcat([from, to, t], out) {
        const { quat } = mathcat;
        const a: mathcat.Quat = [0.5, 0.5, 0.5, 0.5];
        const b: mathcat.Quat = [0.5, 0.5, 0.5, 0.5];
        for (let i = 0, count = out.length / 4; i < count; i++) {
          quat.set(a, from[4 * i], from[4 * i + 1], from[4 * i + 2], from[4 * i + 3]);
          quat.set(b, to[4 * i], to[4 * i + 1], to[4 * i + 2], to[4 * i + 3]);
          quat.slerp(a, a, b, t[i]);
          out[4 * i] = a[0];
          out[4 * i + 1] = a[1];
          out[4 * i + 2] = a[2];
          out[4 * i + 3] = a[3];
        }
        return out;
      },
    },
  };
}
