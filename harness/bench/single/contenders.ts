// Single calls, each library in its own types. A contender works on element `i` of pools that it owns.

import * as glMatrix from 'gl-matrix';
import * as mathcat from 'mathcat';
import * as three from 'three';
import * as twinmath from 'twinmath';
import * as wgpuMatrix from 'wgpu-matrix';
import { domains, Random } from 'twinmath/parity';

export const POOL = 256;

export type Call = (i: number) => ArrayLike<number> | { toArray(): number[] };

export interface SingleRow {
  readonly name: string;
  /** The least ratio of the best peer's time to ours. */
  readonly target: number;
  readonly calls: Readonly<Record<string, Call>>;
}

/** Turns a library's usual array into the kind that element `i` has in this workload. */
export type Vary = <Value extends Iterable<number>>(usual: Value, i: number) => Value;

export function singleRows(vary: Vary): SingleRow[] {
  const random = new Random(1);
  const draw = <Value>(make: () => Value): Value[] => Array.from({ length: POOL + 1 }, make);
  const quats = draw(() => domains.unitQuats(random));
  const points = draw(() => domains.near(random, [0, 0, 0], 10));
  const matrices = quats.map((q, i) => twinmath.mat4FromRotationTranslationScale(q, points[i], [2, 3, 4]));
  const typed = (pool: readonly Iterable<number>[]): Float32Array<ArrayBuffer>[] =>
    pool.map((value, i) => vary(Float32Array.from(value), i));
  // Pushing doubles keeps an array packed.
  const plain = <Value>(pool: readonly Iterable<number>[]): Value[] =>
    pool.map((value, i) => {
      const numbers = [0.5].slice(1);
      numbers.push(...value);
      return vary(numbers, i) as Value;
    });

  const [m, q, p] = [typed(matrices), plain<twinmath.Quat>(quats), plain<twinmath.Vec3>(points)];
  const [tq, tp, pm] = [typed(quats), typed(points), plain<mathcat.Mat4>(matrices)];
  const [mOut, qOut, pOut] = [typed(matrices), plain<twinmath.Quat>(quats), plain<twinmath.Vec3>(points)];
  const [tqOut, tpOut, pmOut] = [typed(quats), typed(points), plain<mathcat.Mat4>(matrices)];
  const [m3, m3Out] = [0, 1].map(() => matrices.map((matrix) => new three.Matrix4().fromArray(matrix)));
  const [q3, q3Out] = [0, 1].map(() => quats.map((quat) => new three.Quaternion().fromArray(quat)));
  const [p3, p3Out] = [0, 1].map(() => points.map((point) => new three.Vector3().fromArray(point)));

  const inverses: Record<string, Call> = {
    'gl-matrix': (i) => glMatrix.mat4.invert(mOut[i], m[i])!,
    'wgpu-matrix': (i) => wgpuMatrix.mat4.inverse(m[i], mOut[i]),
    mathcat: (i) => mathcat.mat4.invert(pmOut[i], pm[i])!,
    three: (i) => m3Out[i].copy(m3[i]).invert(),
  };
  return [
    {
      name: 'mat4Multiply',
      target: 0.9,
      calls: {
        twinmath: (i) => twinmath.mat4Multiply(m[i], m[i + 1], mOut[i]),
        'gl-matrix': (i) => glMatrix.mat4.multiply(mOut[i], m[i], m[i + 1]),
        'wgpu-matrix': (i) => wgpuMatrix.mat4.multiply(m[i], m[i + 1], mOut[i]),
        mathcat: (i) => mathcat.mat4.multiply(pmOut[i], pm[i], pm[i + 1]),
        three: (i) => m3Out[i].multiplyMatrices(m3[i], m3[i + 1]),
      },
    },
    {
      name: 'mat4Inverse',
      target: 0.9,
      calls: { twinmath: (i) => twinmath.mat4Inverse(m[i], mOut[i]), ...inverses },
    },
    {
      name: 'mat4InverseAffine',
      target: 1.5,
      calls: { twinmath: (i) => twinmath.mat4InverseAffine(m[i], mOut[i]), ...inverses },
    },
    {
      name: 'quatMultiply',
      target: 0.9,
      calls: {
        twinmath: (i) => twinmath.quatMultiply(q[i], q[i + 1], qOut[i]),
        'gl-matrix': (i) => glMatrix.quat.multiply(tqOut[i], tq[i], tq[i + 1]),
        'wgpu-matrix': (i) => wgpuMatrix.quat.multiply(tq[i], tq[i + 1], tqOut[i]),
        mathcat: (i) => mathcat.quat.multiply(qOut[i], q[i], q[i + 1]),
        three: (i) => q3Out[i].multiplyQuaternions(q3[i], q3[i + 1]),
      },
    },
    {
      name: 'quatSlerpShortest',
      target: 0.9,
      calls: {
        twinmath: (i) => twinmath.quatSlerpShortest(q[i], q[i + 1], 0.3, qOut[i]),
        'gl-matrix': (i) => glMatrix.quat.slerp(tqOut[i], tq[i], tq[i + 1], 0.3),
        'wgpu-matrix': (i) => wgpuMatrix.quat.slerp(tq[i], tq[i + 1], 0.3, tqOut[i]),
        mathcat: (i) => mathcat.quat.slerp(qOut[i], q[i], q[i + 1], 0.3),
        three: (i) => q3Out[i].slerpQuaternions(q3[i], q3[i + 1], 0.3),
      },
    },
    {
      name: 'mat4TransformPoint',
      target: 0.9,
      calls: {
        twinmath: (i) => twinmath.mat4TransformPoint(m[i], p[i], pOut[i]),
        'gl-matrix': (i) => glMatrix.vec3.transformMat4(tpOut[i], tp[i], m[i]),
        'wgpu-matrix': (i) => wgpuMatrix.vec3.transformMat4(tp[i], m[i], tpOut[i]),
        mathcat: (i) => mathcat.vec3.transformMat4(pOut[i], p[i], pm[i]),
        three: (i) => p3Out[i].copy(p3[i]).applyMatrix4(m3[i]),
      },
    },
  ];
}
