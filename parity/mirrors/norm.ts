import type * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';

const { args, between, floats, oneOf, u32s } = domains;

/** Values in the range and far outside it, and those within a few f32 of the boundary between two codes. */
function values(lowest: 0 | -1, steps: number): domains.Domain<number> {
  return oneOf(
    between(lowest - 0.1, 1.1),
    floats(1e-8, 1e3),
    (random) =>
      ((random.integer(lowest * steps, steps - 1) + 0.5) / steps) * (1 + random.integer(-2, 2) * 2 ** -24),
  );
}

const two = (value: domains.Domain<number>): domains.Domain<[math.Vec2]> => args(args(value, value));
const four = (value: domains.Domain<number>, last = value): domains.Domain<[math.Vec4]> =>
  args(args(value, value, value, last));

const EDGES_2: Record<string, [math.Vec2]> = {
  'the ends': [[-1, 1]],
  ties: [[0.5, -0.5]],
  'next to zero': [[-1e-30, 1e-30]],
  unbounded: [[Infinity, -Infinity]],
};
const EDGES_4: Record<string, [math.Vec4]> = {
  'the ends': [[-1, 0, 1, 1]],
  ties: [[0.5, -0.5, -0.5, 0.5]],
  'next to zero': [[-1e-30, 1e-30, 0, -1e-30]],
  unbounded: [[Infinity, -Infinity, -Infinity, Infinity]],
};

const rounding = tolerances.exact('The mirror rounds in fixed point, where nothing is lost.');
const unpacking = {
  domain: args(u32s),
  cases: {
    zero: [0],
    'all bits': [0xffffffff],
    'the signed ends': [0x80007f81],
    'the lowest byte': [0x7fff8080],
  },
  tolerance: tolerances.floats({ k: 3, scale: scales.result, reason: 'One division, of 2.5 ULP.' }),
} satisfies { cases: Record<string, [number]>; [part: string]: unknown };

export default [
  mirror('packUnorm4x8', {
    domain: four(values(0, 255)),
    cases: EDGES_4,
    tolerance: rounding,
  }),
  mirror('unpackUnorm4x8', { ...unpacking }),
  mirror('packSnorm4x8', {
    domain: four(values(-1, 127)),
    cases: EDGES_4,
    tolerance: rounding,
  }),
  mirror('unpackSnorm4x8', { ...unpacking }),
  mirror('packUnorm2x16', {
    domain: two(values(0, 65535)),
    cases: EDGES_2,
    tolerance: rounding,
  }),
  mirror('unpackUnorm2x16', { ...unpacking }),
  mirror('packSnorm2x16', {
    domain: two(values(-1, 32767)),
    cases: EDGES_2,
    tolerance: rounding,
  }),
  mirror('unpackSnorm2x16', { ...unpacking }),
  mirror('packRgb10a2', {
    domain: four(values(0, 1023), values(0, 3)),
    cases: EDGES_4,
    tolerance: rounding,
  }),
  mirror('unpackRgb10a2', { ...unpacking }),
];
