import type * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import { mirror } from './shared/by-name.ts';

const { args, integers, oneOf, u32s } = domains;

/** Any word, and those next to a carry. */
const words = oneOf(u32s, u32s, (random) => random.pick([0, 1, 0xffff, 0x10000, 0x80000000, 0xffffffff]));
const generators = args(words, words, words, words);

const ZERO: math.Pcg32 = [0, 0, 0, 0];
const FULL: math.Pcg32 = [0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff];
const tolerance = tolerances.exact('It is integer arithmetic.');

export default [
  mirror('pcg32Seed', {
    domain: args(words, words),
    cases: { zero: [0, 0], 'all bits': [0xffffffff, 0xffffffff], 'a sum of exactly 2^32': [0xffffffff, 0] },
    tolerance,
  }),
  mirror('pcg32Step', {
    domain: args(generators),
    cases: {
      zero: [ZERO],
      'all bits': [FULL],
      // The low words' product is 2^32 − 1, and the increment is 1.
      'a carry from the lowest bit': [[0xcd61d75b, 0, 1, 0]],
    },
    tolerance,
  }),
  mirror('pcg32Output', {
    domain: args(generators),
    cases: { 'no rotation': [[0x89abcdef, 0x01234567, 1, 0]], 'all bits': [FULL] },
    tolerance,
  }),
  mirror('pcg32Advance', {
    domain: args(generators, oneOf(words, integers(0, 1000))),
    cases: { 'no steps': [FULL, 0], 'the most steps': [ZERO, 0xffffffff] },
    tolerance,
  }),
  mirror('pcg32AdvanceWide', {
    domain: args(generators, args(words, words)),
    cases: { 'one step back': [ZERO, [0xffffffff, 0xffffffff]], 'only the high word': [FULL, [0, 1]] },
    tolerance,
  }),
];
