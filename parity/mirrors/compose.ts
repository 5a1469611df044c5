import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';
import { fromQuat, moved, oneRounding, products, scaledBy, sines, turned } from './shared/matrices.ts';

const { angles, args, mat4s, scaleFactors, unitQuats, vec3s } = domains;
const axes = vec3s(1e-25, 1e37);

export default [
  mirror('mat4FromTranslation', args(vec3s()), moved),
  mirror('mat4FromScale', args(scaleFactors), moved),
  mirror('mat4FromBasis', args(vec3s(), vec3s(), vec3s()), moved),
  mirror('mat4FromQuat', args(unitQuats), fromQuat),
  mirror(
    'mat4FromAxisAngle',
    args(axes, angles),
    tolerances.floats({
      k: 24,
      scale: scales.unit,
      reason: 'A normalisation and a polynomial sine, squared and doubled.',
    }),
    { 'no axis': [[0, 0, 0], 1] },
  ),
  mirror('mat4FromRotationX', args(angles), sines),
  mirror('mat4FromRotationY', args(angles), sines),
  mirror('mat4FromRotationZ', args(angles), sines),
  mirror('mat4FromRotationTranslation', args(unitQuats, vec3s()), fromQuat),
  mirror(
    'mat4FromRotationTranslationScale',
    args(unitQuats, vec3s(), scaleFactors),
    tolerances.floats({
      k: 8,
      scale: scales.perVector(scales.result),
      reason: 'Each column is a unit vector, from sums of two products, times its scale.',
    }),
    {
      'a collapsed axis': [
        [0.2, 0.4, 0.4, 0.8],
        [1, 2, 3],
        [2, 0, 2],
      ],
    },
  ),
  mirror('mat4WithTranslation', args(mat4s, vec3s()), moved),
  mirror('mat4Translate', args(mat4s, vec3s()), products),
  mirror('mat4Scale', args(mat4s, scaleFactors), oneRounding),
  mirror('mat4Rotate', args(mat4s, axes, angles), turned(16), {
    'no axis': [scaledBy(2, 3, 5), [0, 0, 0], 1],
  }),
  mirror('mat4RotateX', args(mat4s, angles), turned(3)),
  mirror('mat4RotateY', args(mat4s, angles), turned(3)),
  mirror('mat4RotateZ', args(mat4s, angles), turned(3)),
];
