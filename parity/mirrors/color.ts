import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';

const { args, between, floats, magnitudes, oneOf, u32s } = domains;

/** A number of few bits, which is often a tie, or the f32 next to it. */
const ties: domains.Domain<number> = (random) =>
  random.pick([random.integer(1, 255), random.integer(1, 1023), 1023]) *
  2 ** random.integer(-26, 7) *
  (1 + random.integer(-1, 1) * 2 ** -23);

const channels = oneOf(between(-0.1, 1), magnitudes(1e-9, 1e6), floats(1e-37, 1e38), ties);

/** Channels of like size, and of any. */
const colors = oneOf<math.Vec3>(args(channels, channels, channels), (random) => {
  const size = oneOf(magnitudes(1e-9, 1e5), ties)(random);
  const brightest = random.integer(0, 2);
  return [0, 1, 2].map((i) => (i === brightest ? size : size * random.between(0, 1))) as math.Vec3;
});

const COLOR_EDGES: Record<string, [math.Vec3]> = {
  black: [[0, -0, 0]],
  negative: [[-1, -1e-30, -Infinity]],
  'too bright': [[Infinity, 65536, 65280]],
  'rounds up to a power of two': [[511.5, 1, 0.5]],
  'half the finest step': [[2 ** -25, 2 ** -21, 2 ** -20]],
};

export default [
  mirror('packRg11b10', {
    domain: args(colors),
    cases: COLOR_EDGES,
    tolerance: tolerances.exact('The mirror works on the bits.'),
  }),
  mirror('unpackRg11b10', {
    domain: (random) => [math.packRg11b10(colors(random))],
    cases: { infinity: [0xf83e07c0], 'the smallest subnormals': [0x00400801] },
    tolerance: tolerances.exact('Every channel is an f32.'),
  }),
  mirror('packRgb9e5', {
    domain: args(colors),
    cases: COLOR_EDGES,
    tolerance: tolerances.exact('Scaling by a power of two is exact, and the rounding is done in integers.'),
  }),
  mirror('unpackRgb9e5', {
    domain: args(u32s),
    cases: { black: [0], 'the brightest': [0xffffffff] },
    tolerance: tolerances.exact('Every channel is an f32.'),
  }),
  mirror('srgbToLinear', {
    domain: args(oneOf(between(0, 1), between(-0.1, 0.1), floats(1e-20, 1e15))),
    cases: { black: [0], white: [1], 'the knee': [0.04045] },
    tolerance: tolerances.floats({
      k: 16,
      scale: scales.result,
      reason:
        'The base is 3 ULP off, which the power of 2.4 magnifies. The root and two products add the rest.',
    }),
  }),
  mirror('linearToSrgb', {
    domain: args(oneOf(between(0, 1), between(-0.01, 0.01), floats(1e-20, 1e37))),
    cases: { black: [0], white: [1], 'the knee': [0.0031308] },
    tolerance: tolerances.floats({
      k: 24,
      scale: scales.result,
      reason:
        'A cube root and two square roots give 9 ULP, and near the knee the offset cancels over half of the power.',
    }),
  }),
];
