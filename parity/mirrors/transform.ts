import * as math from '../../src/math/f64.ts';
import * as shader from '../../src/wgsl/index.ts';
import * as domains from '../domains/index.ts';
import { defineMirror } from '../mirror.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';

const { args, unitQuats, vec3s } = domains;

export default [
  defineMirror({
    snippet: shader.mat4FromRotationTranslationScale,
    reference: math.mat4FromRotationTranslationScale,
    domain: args(unitQuats, vec3s(), domains.scaleFactors),
    cases: {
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
  defineMirror({
    snippet: shader.mat4TransformPoint,
    reference: math.mat4TransformPoint,
    domain: args(domains.mat4s, vec3s()),
    cases: { 'w is zero': [math.mat4PerspectiveDegWebGPU(90, 1, 1, 2), [1, 2, 0]] },
    tolerance: tolerances.floats({
      k: 4,
      scale: scales.terms,
      reason: 'Two sums of four products, and their quotient.',
    }),
  }),
  defineMirror({
    snippet: shader.mat4LookAt,
    reference: math.mat4LookAt,
    domain: (random) => {
      const eye = vec3s()(random);
      return [
        eye,
        domains.near(random, eye, Math.hypot(...eye) * random.magnitude(1e-2, 1e3)),
        vec3s()(random),
      ];
    },
    cases: {
      'up along the view': [
        [0, 5, 0],
        [0, 0, 0],
        [0, 1, 0],
      ],
      'up along a view down Z': [
        [0, 0, -5],
        [0, 0, 0],
        [0, 0, 1],
      ],
      'no up': [
        [1, 2, 3],
        [0, 0, 0],
        [0, 0, 0],
      ],
      'no direction': [
        [1, 2, 3],
        [1, 2, 3],
        [1, 0, 0],
      ],
    },
    tolerance: tolerances.floats({
      k: 8,
      scale: scales.perVector(scales.terms),
      reason: 'Two normalisations and two cross products, the first of which cancels as up nears the view.',
    }),
  }),
];
