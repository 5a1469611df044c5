import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';

const { args, between, magnitudes, oneOf, u32s } = domains;

/** Uniform numbers, with some next to each end and some beyond. */
const uniforms = oneOf(
  between(0, 1),
  between(-0.1, 1.1),
  magnitudes(1e-8, 1),
  (random) => 1 - random.magnitude(1e-8, 1),
);

const integerArithmetic = tolerances.exact('It is integer arithmetic.');
const onACircle = tolerances.floats({
  k: 16,
  scale: scales.unit,
  reason: 'An angle of up to 2π is rounded, and its sine is scaled by a square root of 4.5 ULP.',
});

export default [
  mirror('u32ToUnitFloat', {
    domain: args(u32s),
    cases: { zero: [0], 'all bits': [0xffffffff] },
    tolerance: tolerances.exact('24 bits fit an f32.'),
  }),
  mirror('hashU32', {
    domain: args(u32s),
    cases: { zero: [0], 'all bits': [0xffffffff] },
    tolerance: integerArithmetic,
  }),
  mirror('hashCombine', {
    domain: args(u32s, u32s),
    cases: { zeros: [0, 0], 'all bits': [0xffffffff, 0xffffffff] },
    tolerance: integerArithmetic,
  }),
  mirror('sampleUnitDisk', {
    domain: args(args(uniforms, uniforms)),
    cases: { 'the centre': [[0, 0]], 'a full turn at the rim': [[1, 1]] },
    tolerance: onACircle,
  }),
  mirror('sampleUnitSphere', {
    domain: args(args(uniforms, uniforms)),
    cases: { '+Z': [[0, 0.3]], '−Z': [[1, 0.3]] },
    tolerance: onACircle,
  }),
  mirror('sampleQuat', {
    domain: args(args(uniforms, uniforms, uniforms)),
    cases: { 'the identity': [[0, 0, 0]], 'a half turn': [[1, 1, 1]] },
    tolerance: onACircle,
  }),
];
