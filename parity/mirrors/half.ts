import * as math from '../../src/math/f64.ts';
import * as shader from '../../src/wgsl/index.ts';
import * as domains from '../domains/index.ts';
import { defineMirror } from '../mirror.ts';
import * as tolerances from '../tolerances/index.ts';

/** Halfway between two neighbouring halves, or one f32 to either side. */
const ties: domains.Domain<number> = (random) => {
  const code = random.integer(0, 0x7bfe);
  return (
    random.sign() *
    ((math.halfToFloat(code) + math.halfToFloat(code + 1)) / 2) *
    (1 + random.integer(-1, 1) * 2 ** -23)
  );
};

export default [
  defineMirror({
    snippet: shader.floatToHalf,
    reference: math.floatToHalf,
    domain: domains.args(domains.oneOf(domains.floats(1e-9, 1e6), domains.floats(1e-37, 1e38), ties)),
    cases: {
      zero: [0],
      'rounds up': [0.3],
      'a tie goes to even': [1 + 3 * 2 ** -11],
      'the smallest subnormal': [1.5 * 2 ** -25],
      'half of that': [2 ** -25],
      'the largest that stays finite': [65519.996],
      'the smallest that overflows': [65520],
      infinity: [-Infinity],
      'not a number': [NaN],
    },
    tolerance: tolerances.exact('The mirror works on the bits.'),
  }),
  defineMirror({
    snippet: shader.halfToFloat,
    reference: math.halfToFloat,
    domain: domains.args(domains.u32s),
    cases: {
      zero: [0],
      'the largest subnormal': [0x3ff],
      'the smallest normal': [0x400],
      'the largest': [0x7bff],
      infinity: [0xfc00],
    },
    tolerance: tolerances.exact('Every half is an f32.'),
  }),
];
