import * as math from '../../src/math/f64.ts';
import * as shader from '../../src/wgsl/index.ts';
import * as domains from '../domains/index.ts';
import { defineMirror } from '../mirror.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';

const { args, unitQuats, vec3s, vec4s } = domains;

export default [
  defineMirror({
    snippet: shader.quatMultiply,
    reference: math.quatMultiply,
    domain: domains.oneOf(args(unitQuats, unitQuats), args(vec4s(), vec4s())),
    cases: {
      'i times j': [
        [1, 0, 0, 0],
        [0, 1, 0, 0],
      ],
      'a rotation and its inverse': [
        [0.2, 0.4, 0.4, 0.8],
        [-0.2, -0.4, -0.4, 0.8],
      ],
    },
    tolerance: tolerances.floats({
      k: 2,
      scale: scales.terms,
      reason: 'Each component is a sum of four products.',
    }),
  }),
  defineMirror({
    snippet: shader.quatNormalize,
    reference: math.quatNormalize,
    domain: args(vec4s(1e-25, 1e38)),
    cases: {
      zero: [[0, 0, 0, 0]],
      'the largest floats': [[math.F32_MAX, -math.F32_MAX, math.F32_MAX, math.F32_MAX]],
    },
    tolerance: tolerances.floats({
      k: 6,
      scale: scales.result,
      reason: 'A sum of squares, an inverse square root of 2 ULP, and a product.',
    }),
  }),
  defineMirror({
    snippet: shader.quatRotateVec3,
    reference: math.quatRotateVec3,
    domain: args(unitQuats, vec3s()),
    cases: {
      identity: [
        [0, 0, 0, 1],
        [1, 2, 3],
      ],
      'a half turn': [
        [0, 1, 0, 0],
        [1, 2, 3],
      ],
      'the zero vector': [
        [0.2, 0.4, 0.4, 0.8],
        [0, 0, 0],
      ],
    },
    tolerance: tolerances.floats({
      k: 16,
      scale: scales.inputs('v'),
      reason: 'Two cross products, with terms up to twice the length of v.',
    }),
  }),
];
