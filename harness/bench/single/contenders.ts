// Single calls, each library in its own types. A contender works on element `i` of pools that it owns.

import * as glMatrix from 'gl-matrix';
import * as mathcat from 'mathcat';
import * as three from 'three';
import * as twinmath from 'twinmath';
import * as wgpuMatrix from 'wgpu-matrix';
// Not from 'twinmath/parity', whose registrations call the timed functions with other kinds of array as they load.
import * as domains from '../../../parity/domains/index.ts';
import { Random } from '../../../parity/runner/random.ts';
import { packedDoubles } from './loop.ts';

export const POOL = 256;

export type Call = (i: number) => ArrayLike<number> | { toArray(): number[] };

/** twinmath's matrices are Float32Arrays or plain arrays, or else every library gets three kinds of array. */
export type Workload = 'f32' | 'plain' | 'mixed';

/** For each function, a call by each library. */
export function singleRows(workload: Workload): Record<string, Record<string, Call>> {
  const random = new Random(1);
  const draw = <Value>(make: () => Value): Value[] => Array.from({ length: POOL + 1 }, make);
  const quats = draw(() => domains.unitQuats(random));
  const points = draw(() => domains.near(random, [0, 0, 0], 10));
  const matrices = quats.map((q, i) => twinmath.mat4FromRotationTranslationScale(q, points[i], [2, 3, 4]));
  const lens = twinmath.mat4PerspectiveDegWebGPU(60, 1.5, 1, 100);
  // By a peer that is timed on Float32Arrays anyway, so that no timed function sees another kind of array.
  const projective = matrices.map((view) => wgpuMatrix.mat4.multiply(lens, view));
  const kinds = [
    (value: Iterable<number>) => Float32Array.from(value),
    packedDoubles,
    (value: Iterable<number>) => Float64Array.from(value),
  ];
  const pool = <Value>(values: readonly Iterable<number>[], kind: number): Value[] =>
    values.map((value, i) => kinds[workload === 'mixed' ? i % 3 : kind](value) as Value);

  const [tm, tg, tmOut, tq, tqOut, tp, tpOut] = [
    matrices,
    projective,
    matrices,
    quats,
    quats,
    points,
    points,
  ].map((values) => pool<Float32Array<ArrayBuffer>>(values, 0));
  const [pm, pg, pmOut] = [matrices, projective, matrices].map((values) => pool<mathcat.Mat4>(values, 1));
  const [q, qOut] = [quats, quats].map((values) => pool<twinmath.Quat>(values, 1));
  const [p, pOut] = [points, points].map((values) => pool<twinmath.Vec3>(values, 1));
  const [m, g, mOut] = workload === 'plain' ? [pm, pg, pmOut] : [tm, tg, tmOut];
  const [m3, g3, m3Out] = [matrices, projective, matrices].map((values) =>
    values.map((matrix) => new three.Matrix4().fromArray(matrix)),
  );
  const [q3, q3Out] = [0, 1].map(() => quats.map((quat) => new three.Quaternion().fromArray(quat)));
  const [p3, p3Out] = [0, 1].map(() => points.map((point) => new three.Vector3().fromArray(point)));

  return {
    mat4Multiply: {
      twinmath: (i) => twinmath.mat4Multiply(m[i], m[i + 1], mOut[i]),
      'gl-matrix': (i) => glMatrix.mat4.multiply(tmOut[i], tm[i], tm[i + 1]),
      'wgpu-matrix': (i) => wgpuMatrix.mat4.multiply(tm[i], tm[i + 1], tmOut[i]),
      mathcat: (i) => mathcat.mat4.multiply(pmOut[i], pm[i], pm[i + 1]),
      three: (i) => m3Out[i].multiplyMatrices(m3[i], m3[i + 1]),
    },
    mat4Inverse: {
      twinmath: (i) => twinmath.mat4Inverse(g[i], mOut[i]),
      'gl-matrix': (i) => glMatrix.mat4.invert(tmOut[i], tg[i])!,
      'wgpu-matrix': (i) => wgpuMatrix.mat4.inverse(tg[i], tmOut[i]),
      mathcat: (i) => mathcat.mat4.invert(pmOut[i], pg[i])!,
      three: (i) => m3Out[i].copy(g3[i]).invert(),
    },
    mat4InverseAffine: {
      twinmath: (i) => twinmath.mat4InverseAffine(m[i], mOut[i]),
      'gl-matrix': (i) => glMatrix.mat4.invert(tmOut[i], tm[i])!,
      'wgpu-matrix': (i) => wgpuMatrix.mat4.inverse(tm[i], tmOut[i]),
      mathcat: (i) => mathcat.mat4.invert(pmOut[i], pm[i])!,
      three: (i) => m3Out[i].copy(m3[i]).invert(),
    },
    quatMultiply: {
      twinmath: (i) => twinmath.quatMultiply(q[i], q[i + 1], qOut[i]),
      'gl-matrix': (i) => glMatrix.quat.multiply(tqOut[i], tq[i], tq[i + 1]),
      'wgpu-matrix': (i) => wgpuMatrix.quat.multiply(tq[i], tq[i + 1], tqOut[i]),
      mathcat: (i) => mathcat.quat.multiply(qOut[i], q[i], q[i + 1]),
      three: (i) => q3Out[i].multiplyQuaternions(q3[i], q3[i + 1]),
    },
    quatSlerpShortest: {
      twinmath: (i) => twinmath.quatSlerpShortest(q[i], q[i + 1], 0.3, qOut[i]),
      'gl-matrix': (i) => glMatrix.quat.slerp(tqOut[i], tq[i], tq[i + 1], 0.3),
      'wgpu-matrix': (i) => wgpuMatrix.quat.slerp(tq[i], tq[i + 1], 0.3, tqOut[i]),
      mathcat: (i) => mathcat.quat.slerp(qOut[i], q[i], q[i + 1], 0.3),
      three: (i) => q3Out[i].slerpQuaternions(q3[i], q3[i + 1], 0.3),
    },
    mat4TransformPoint: {
      twinmath: (i) => twinmath.mat4TransformPoint(m[i], p[i], pOut[i]),
      'gl-matrix': (i) => glMatrix.vec3.transformMat4(tpOut[i], tp[i], tm[i]),
      'wgpu-matrix': (i) => wgpuMatrix.vec3.transformMat4(tp[i], tm[i], tpOut[i]),
      mathcat: (i) => mathcat.vec3.transformMat4(pOut[i], p[i], pm[i]),
      three: (i) => p3Out[i].copy(p3[i]).applyMatrix4(m3[i]),
    },
  };
}
