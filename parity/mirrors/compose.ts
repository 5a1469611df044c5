import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';
import { fromQuat, moved, oneRounding, products, scaledBy, sines, turned } from './shared/matrices.ts';

const { angles, args, mat4s, scaleFactors, unitQuats, vec3s } = domains;
const axes = vec3s(1e-25, 1e37);

export default [
  mirror('mat4FromTranslation', { domain: args(vec3s()), tolerance: moved }),
  mirror('mat4FromScale', { domain: args(scaleFactors), tolerance: moved }),
  mirror('mat4FromBasis', { domain: args(vec3s(), vec3s(), vec3s()), tolerance: moved }),
  mirror('mat4FromQuat', { domain: args(unitQuats), tolerance: fromQuat }),
  mirror('mat4FromAxisAngle', {
    domain: args(axes, angles),
    exactCases: { 'no axis': [[0, 0, 0], 1] },
    tolerance: tolerances.floats({
      k: 24,
      scale: scales.unit,
      reason: 'A normalisation and a polynomial sine, squared and doubled.',
    }),
  }),
  mirror('mat4FromRotationX', { domain: args(angles), tolerance: sines }),
  mirror('mat4FromRotationY', { domain: args(angles), tolerance: sines }),
  mirror('mat4FromRotationZ', { domain: args(angles), tolerance: sines }),
  mirror('mat4FromRotationTranslation', { domain: args(unitQuats, vec3s()), tolerance: fromQuat }),
  mirror('mat4FromRotationTranslationScale', {
    domain: args(unitQuats, vec3s(), scaleFactors),
    exactCases: {
      'a collapsed axis': [
        [0.2, 0.4, 0.4, 0.8],
        [1, 2, 3],
        [2, 0, 2],
      ],
    },
    tolerance: tolerances.floats({
      k: 8,
      scale: scales.perVector(scales.result),
      reason: 'Each column is a unit vector, from sums of two products, times its scale.',
    }),
  }),
  mirror('mat4WithTranslation', { domain: args(mat4s, vec3s()), tolerance: moved }),
  mirror('mat4Translate', { domain: args(mat4s, vec3s()), tolerance: products }),
  mirror('mat4Scale', { domain: args(mat4s, scaleFactors), tolerance: oneRounding }),
  mirror('mat4Rotate', {
    domain: args(mat4s, axes, angles),
    exactCases: {
      'no axis': [scaledBy(2, 3, 5), [0, 0, 0], 1],
    },
    tolerance: turned(16),
  }),
  mirror('mat4RotateX', { domain: args(mat4s, angles), tolerance: turned(3) }),
  mirror('mat4RotateY', { domain: args(mat4s, angles), tolerance: turned(3) }),
  mirror('mat4RotateZ', { domain: args(mat4s, angles), tolerance: turned(3) }),
];
