import * as math from '../../src/math/f64.ts';
import * as shader from '../../src/wgsl/index.ts';
import * as domains from '../domains/index.ts';
import { defineMirror } from '../mirror.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';

export default [
  defineMirror({
    snippet: shader.mat4Identity,
    reference: math.mat4Identity,
    domain: domains.args(),
    tolerance: tolerances.exact('It is a constant.'),
  }),
  defineMirror({
    snippet: shader.mat4Multiply,
    reference: math.mat4Multiply,
    domain: domains.args(domains.mat4s, domains.mat4s),
    cases: { zero: [new Float64Array(16), math.mat4Identity()] },
    tolerance: tolerances.floats({
      k: 2,
      scale: scales.terms,
      reason: 'Each entry is a sum of four products.',
    }),
  }),
];
