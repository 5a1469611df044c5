import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';

const { args, between, floats, oneOf, u32s, unitVec3s, vec3s } = domains;

const directions = args(oneOf(unitVec3s, vec3s(1e-25, 1e38)));
const coordinates = oneOf(between(-1.1, 1.1), floats(1e-6, 2));

const DIRECTION_EDGES: Record<string, [math.Vec3]> = {
  zero: [[0, 0, 0]],
  'straight down Z': [[0, 0, -1]],
  'on a seam, with a negative zero': [[-0, 1, -2]],
  'on the other seam': [[-1, 0, -2]],
  'on the equator': [[1, -2, 0]],
  'the largest floats': [[math.F32_MAX, -math.F32_MAX, -math.F32_MAX]],
};

const encoding = { k: 5, scale: scales.unit, reason: 'Two sums and a division of 2.5 ULP, then the fold.' };

export default [
  mirror('octahedralEncode', {
    domain: directions,
    cases: DIRECTION_EDGES,
    tolerance: tolerances.floats(encoding),
  }),
  mirror('octahedralDecode', {
    domain: args(args(coordinates, coordinates)),
    cases: { 'the centre': [[0, 0]], 'a corner': [[-1, 1]], 'far outside': [[1e38, -0.25]] },
    tolerance: tolerances.floats({
      k: 8,
      scale: scales.unit,
      reason: 'Two differences, then normalising a vector as short as 1/√3.',
    }),
  }),
  mirror('packOctahedral', {
    domain: directions,
    cases: DIRECTION_EDGES,
    tolerance: tolerances.quantised({
      ...encoding,
      fields: [
        { bits: 16, steps: 32767 },
        { bits: 16, steps: 32767 },
      ],
      unrounded: (direction: math.ReadonlyVec3) => math.octahedralEncode(direction),
    }),
  }),
  mirror('unpackOctahedral', {
    domain: args(u32s),
    cases: { zero: [0], 'the lowest codes': [0x80008000], 'a corner': [0x7fff8001] },
    tolerance: tolerances.floats({
      k: 16,
      scale: scales.unit,
      reason: 'Two divisions of 2.5 ULP, which the map stretches up to 3 times, then normalising.',
    }),
  }),
];
