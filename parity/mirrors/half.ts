import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import { mirror } from './shared/by-name.ts';

/** Halfway between two neighbouring halves, or one f32 to either side. */
const ties: domains.Domain<number> = (random) => {
  const code = random.integer(0, 0x7bfe);
  return (
    random.sign() *
    ((math.halfToFloat(code) + math.halfToFloat(code + 1)) / 2) *
    (1 + random.integer(-1, 1) * 2 ** -23)
  );
};

const values = domains.oneOf(domains.floats(1e-9, 1e6), domains.floats(1e-37, 1e38), ties);

/** Any two halves but infinity and NaN. */
const finitePairs: domains.Domain<number> = (random) =>
  ((random.u32() & 0x80008000) | random.integer(0, 0x7bff) | (random.integer(0, 0x7bff) << 16)) >>> 0;

export default [
  mirror('floatToHalf', {
    domain: domains.args(values),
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
  mirror('halfToFloat', {
    domain: domains.args(finitePairs),
    cases: {
      zero: [0],
      'the largest subnormal': [0x3ff],
      'the smallest normal': [0x400],
      'the largest': [0x7bff],
      infinity: [0xfc00],
      'not a number': [0x7c01],
    },
    tolerance: tolerances.exact('Every half is an f32.'),
  }),
  mirror('packHalf2', {
    domain: domains.args(domains.args(values, values)),
    cases: { 'an overflow beside a number': [[1e9, 0.3]], 'a number beside an overflow': [[0.3, -1e9]] },
    tolerance: tolerances.exact('The mirror works on the bits.'),
  }),
  mirror('unpackHalf2', {
    domain: domains.args(finitePairs),
    cases: { 'infinity beside a subnormal': [0x7c000001] },
    tolerance: tolerances.exact('Every half is an f32.'),
  }),
];
