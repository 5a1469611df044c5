import * as glMatrix from 'gl-matrix';
import * as mathcat from 'mathcat';
import * as three from 'three';
import * as bulk from 'twinmath/bulk';
import * as wgpuMatrix from 'wgpu-matrix';
import { randomFloats } from '../../tests/support/data.ts';
import { randomQuats } from './quat.ts';
import type { BulkRow } from './row.ts';

export function composeRow(count: number): BulkRow<Float32Array> {
  return {
    count,
    inputs: [randomQuats(count), randomFloats(3 * count, -10, 10, 2), randomFloats(3 * count, 0.5, 2, 3)],
    out: new Float32Array(16 * count),
    targets: [3.5, 2],
    twinmath: ([quats, translations, scales], out) =>
      bulk.mat4FromRotationTranslationScale(quats, translations, scales, out),
    peers: {
      three([quats, translations, scales], out) {
        const [m, q] = [new three.Matrix4(), new three.Quaternion()];
        const [t, s] = [new three.Vector3(), new three.Vector3()];
        for (let i = 0, count = out.length / 16; i < count; i++) {
          m.compose(t.fromArray(translations, 3 * i), q.fromArray(quats, 4 * i), s.fromArray(scales, 3 * i));
          m.toArray(out, 16 * i);
        }
        return out;
      },
      'gl-matrix'([quats, translations, scales], out) {
        const { mat4, quat, vec3 } = glMatrix;
        const m = new Float32Array(16);
        const q = new Float32Array(4);
        const t = new Float32Array(3);
        const s = new Float32Array(3);
        for (let i = 0, count = out.length / 16; i < count; i++) {
          quat.set(q, quats[4 * i], quats[4 * i + 1], quats[4 * i + 2], quats[4 * i + 3]);
          vec3.set(t, translations[3 * i], translations[3 * i + 1], translations[3 * i + 2]);
          vec3.set(s, scales[3 * i], scales[3 * i + 1], scales[3 * i + 2]);
          mat4.fromRotationTranslationScale(m, q, t, s);
          out.set(m, 16 * i);
        }
        return out;
      },
      'wgpu-matrix'([quats, translations, scales], out) {
        const { mat4, quat, vec3 } = wgpuMatrix;
        const m = new Float32Array(16);
        const q = new Float32Array(4);
        const t = new Float32Array(3);
        const s = new Float32Array(3);
        for (let i = 0, count = out.length / 16; i < count; i++) {
          quat.set(quats[4 * i], quats[4 * i + 1], quats[4 * i + 2], quats[4 * i + 3], q);
          vec3.set(translations[3 * i], translations[3 * i + 1], translations[3 * i + 2], t);
          vec3.set(scales[3 * i], scales[3 * i + 1], scales[3 * i + 2], s);
          mat4.setTranslation(mat4.scale(mat4.fromQuat(q, m), s, m), t, m);
          out.set(m, 16 * i);
        }
        return out;
      },
      mathcat([quats, translations, scales], out) {
        const { mat4, quat, vec3 } = mathcat;
        const m = Array.from(randomFloats(16, 0, 1)) as mathcat.Mat4;
        const q: mathcat.Quat = [0.5, 0.5, 0.5, 0.5];
        const t: mathcat.Vec3 = [0.5, 0.5, 0.5];
        const s: mathcat.Vec3 = [0.5, 0.5, 0.5];
        for (let i = 0, count = out.length / 16; i < count; i++) {
          quat.set(q, quats[4 * i], quats[4 * i + 1], quats[4 * i + 2], quats[4 * i + 3]);
          vec3.set(t, translations[3 * i], translations[3 * i + 1], translations[3 * i + 2]);
          vec3.set(s, scales[3 * i], scales[3 * i + 1], scales[3 * i + 2]);
          mat4.fromRotationTranslationScale(m, q, t, s);
          for (let k = 0; k < 16; k++) out[16 * i + k] = m[k];
        }
        return out;
      },
    },
  };
}

const views = new WeakMap<Float32Array, Float32Array[]>();

/** A view of each matrix, made once, so that a peer that takes typed arrays copies nothing. */
function viewsOf(matrices: Float32Array): Float32Array[] {
  if (!views.has(matrices))
    views.set(
      matrices,
      Array.from({ length: matrices.length / 16 }, (_, i) => matrices.subarray(16 * i, 16 * i + 16)),
    );
  return views.get(matrices)!;
}

export function multiplyRow(count: number): BulkRow<Float32Array> {
  return {
    count,
    inputs: [randomFloats(16 * count, -1, 1), randomFloats(16 * count, -1, 1, 2)],
    out: new Float32Array(16 * count),
    targets: [4, 2.2],
    twinmath: ([left, right], out) => bulk.mat4Multiply(left, right, out),
    peers: {
      three([left, right], out) {
        const [a, b] = [new three.Matrix4(), new three.Matrix4()];
        for (let i = 0, count = out.length / 16; i < count; i++) {
          a.fromArray(left, 16 * i)
            .multiply(b.fromArray(right, 16 * i))
            .toArray(out, 16 * i);
        }
        return out;
      },
      'gl-matrix'([left, right], out) {
        const { multiply } = glMatrix.mat4;
        const [a, b, product] = [viewsOf(left), viewsOf(right), viewsOf(out)];
        for (let i = 0; i < a.length; i++) multiply(product[i], a[i], b[i]);
        return out;
      },
      'wgpu-matrix'([left, right], out) {
        const { multiply } = wgpuMatrix.mat4;
        const [a, b, product] = [viewsOf(left), viewsOf(right), viewsOf(out)];
        for (let i = 0; i < a.length; i++) multiply(a[i], b[i], product[i]);
        return out;
      },
      mathcat([left, right], out) {
        const { mat4 } = mathcat;
        const a = Array.from(randomFloats(16, 0, 1)) as mathcat.Mat4;
        const b = Array.from(randomFloats(16, 0, 1)) as mathcat.Mat4;
        for (let i = 0, count = out.length / 16; i < count; i++) {
          for (let k = 0; k < 16; k++) {
            a[k] = left[16 * i + k];
            b[k] = right[16 * i + k];
          }
          mat4.multiply(a, a, b);
          for (let k = 0; k < 16; k++) out[16 * i + k] = a[k];
        }
        return out;
      },
    },
  };
}
