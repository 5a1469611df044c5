import * as glMatrix from 'gl-matrix';
import * as mathcat from 'mathcat';
import * as three from 'three';
import { mat4FromRotationTranslationScale } from 'twinmath';
import * as bulk from 'twinmath/bulk';
import * as wgpuMatrix from 'wgpu-matrix';
import { randomFloats } from '../../tests/support/data.ts';
import type { BulkRow } from './row.ts';

export const matrix = mat4FromRotationTranslationScale([0.2, 0.4, 0.4, 0.8], [1, 2, 3], [2, 3, 5]);

/** At a stride over 3, the points are the positions of one vertex buffer, and go to those of another. */
export function transformPointRow(
  count: number,
  stride: number,
  targets?: BulkRow['targets'],
): BulkRow<Float32Array> {
  return {
    count,
    inputs: [randomFloats(stride * count, -10, 10)],
    out: new Float32Array(stride * count),
    targets,
    twinmath: ([points], out) =>
      bulk.mat4TransformPoint(matrix, { data: points, stride }, { data: out, stride }).data,
    peers: {
      three([points], out) {
        const m = new three.Matrix4().fromArray(matrix);
        const p = new three.Vector3();
        for (let at = 0; at < out.length; at += stride)
          p.fromArray(points, at).applyMatrix4(m).toArray(out, at);
        return out;
      },
      'gl-matrix'([points], out) {
        const { set, transformMat4 } = glMatrix.vec3;
        const p = new Float32Array(3);
        for (let at = 0; at < out.length; at += stride) {
          transformMat4(p, set(p, points[at], points[at + 1], points[at + 2]), matrix);
          out[at] = p[0];
          out[at + 1] = p[1];
          out[at + 2] = p[2];
        }
        return out;
      },
      'wgpu-matrix'([points], out) {
        const { vec3 } = wgpuMatrix;
        const p = new Float32Array(3);
        for (let at = 0; at < out.length; at += stride) {
          vec3.transformMat4(vec3.set(points[at], points[at + 1], points[at + 2], p), matrix, p);
          out[at] = p[0];
          out[at + 1] = p[1];
          out[at + 2] = p[2];
        }
        return out;
      },
      mathcat([points], out) {
        const { vec3 } = mathcat;
        const m = [...matrix] as mathcat.Mat4;
        const p: mathcat.Vec3 = [0.5, 0.5, 0.5];
        for (let at = 0; at < out.length; at += stride) {
          vec3.transformMat4(p, vec3.set(p, points[at], points[at + 1], points[at + 2]), m);
          out[at] = p[0];
          out[at + 1] = p[1];
          out[at + 2] = p[2];
        }
        return out;
      },
    },
  };
}
