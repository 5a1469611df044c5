import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';

const { args, vec2s } = domains;

/** One pair in three is parallel or opposite, or nearly so. */
function pairs(low = 1e-6, high = 1e7): domains.Domain<[math.Vec2, math.Vec2]> {
  return (random) => {
    const a = vec2s(low, high)(random);
    if (random.chance(2 / 3)) return [a, vec2s(low, high)(random)];
    return [
      a,
      math.vec2WithLength(
        math.vec2Rotate(a, domains.floats(1e-9, 0.3)(random)),
        domains.floats(low, high)(random),
      ),
    ];
  };
}

const pairCases: Record<string, [math.Vec2, math.Vec2]> = {
  zero: [
    [-1, -2],
    [0, 0],
  ],
  parallel: [
    [1, 2],
    [3, 6],
  ],
  opposite: [
    [0.1, 0.7],
    [-0.2, -1.4],
  ],
};
const angleError = tolerances.floats({
  k: 12,
  scale: scales.unit,
  reason: 'A cross product whose sign is exact, a dot product, and an arctangent of up to π.',
});
const bySize = (k: number, reason: string) => tolerances.floats({ k, scale: scales.inputs('v'), reason });

export default [
  mirror('vec2Cross', {
    domain: pairs(),
    tolerance: tolerances.floats({ k: 1, scale: scales.terms, reason: 'A difference of two products.' }),
  }),
  mirror('vec2Perpendicular', {
    domain: args(vec2s()),
    tolerance: tolerances.exact('The components only trade places.'),
  }),
  mirror('vec2Rotate', {
    domain: args(vec2s(), domains.angles),
    tolerance: bySize(7, 'A sine, a cosine and a sum of two products.'),
  }),
  mirror('vec2SignedAngle', {
    domain: pairs(1e-25, 1e37),
    cases: pairCases,
    tolerance: angleError,
  }),
  mirror('vec2Angle', {
    domain: pairs(1e-25, 1e37),
    cases: pairCases,
    tolerance: angleError,
  }),
  mirror('vec2Project', {
    domain: pairs(1e-20, 1e30),
    cases: pairCases,
    tolerance: bySize(10, 'Two dot products and a division.'),
  }),
  mirror('vec2Reflect', {
    domain: pairs(1e-20, 1e30),
    cases: pairCases,
    tolerance: bySize(22, 'Twice a projection, and a difference.'),
  }),
];
