import * as math from '../../src/math/f64.ts';
import * as shader from '../../src/wgsl/index.ts';
import * as domains from '../domains/index.ts';
import { defineMirror } from '../mirror.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';

const { args, vec3s } = domains;

const planes: domains.Domain<math.Plane> = (random) => [
  ...domains.unitVec3s(random),
  domains.floats()(random),
];

export default [
  defineMirror({
    snippet: shader.planeFromPointNormal,
    reference: math.planeFromPointNormal,
    domain: args(vec3s(), vec3s(1e-25, 1e30)),
    cases: {
      'a zero normal': [
        [1, 2, 3],
        [0, 0, 0],
      ],
    },
    tolerance: tolerances.floats({
      k: 6,
      scale: scales.terms,
      reason: 'A normalisation, then a dot product with the point.',
    }),
  }),
  defineMirror({
    snippet: shader.planeNormalize,
    reference: math.planeNormalize,
    domain: args((random): math.Plane => [...vec3s(1e-20, 1e20)(random), domains.floats()(random)]),
    cases: { 'a zero normal': [[0, 0, 0, 5]] },
    tolerance: tolerances.floats({
      k: 10,
      scale: scales.result,
      reason: 'A normalisation, and a division by the length that it gives.',
    }),
  }),
  defineMirror({
    snippet: shader.planeSignedDistance,
    reference: math.planeSignedDistance,
    domain: args(planes, vec3s()),
    cases: {
      'on the plane': [
        [0.6, 0.8, 0, -5],
        [3, 4, 7],
      ],
    },
    tolerance: tolerances.floats({
      k: 3,
      scale: scales.terms,
      reason: 'A sum of three products and the offset.',
    }),
  }),
];
