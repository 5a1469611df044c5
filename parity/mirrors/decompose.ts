import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';
import { moved, nearlyFlat, scaledBy, underScale } from './shared/matrices.ts';

const { args, mat4s } = domains;

/** Translation, rotation and scale, at sizes whose squares leave the range of f32 too. */
const transforms = args<[Float64Array]>(
  domains.oneOf(domains.transforms, (random) => {
    const size = random.magnitude(1e-18, 1e28);
    return math.mat4Scale(domains.transforms(random), [size, size, size]);
  }),
);

const CASES: Record<string, [Float64Array]> = {
  'a mirror': [scaledBy(2, -2, 2)],
  'a collapsed axis': [scaledBy(2, 0, 2)],
  'all but collapsed': [scaledBy(2, 1e-11, 2)],
  'a point': [scaledBy(0, 0, 0)],
  ...nearlyFlat(),
};

/** Children of a slanted parent that squeezes them to a rod, which is a mirror, or to a line, which is not. */
const THIN_CASES = Object.fromEntries(
  [10, 20, 30, 40, 50, 60].flatMap((degrees) =>
    [1e-4, 0].map((width): [string, [Float64Array]] => [
      `${width} wide, over a turn of ${degrees}°`,
      [math.mat4Multiply(scaledBy(1, 1, 1), underScale([width, -width, 1], degrees))],
    ]),
  ),
);

const lengths = tolerances.floats({
  k: 8,
  scale: scales.result,
  reason: 'A sum of squares, and a square root of 4.5 ULP.',
});
const unitAxis = tolerances.floats({
  k: 6,
  scale: scales.unit,
  reason: 'A sum of squares, an inverse square root of 2 ULP, and a product.',
});

export default [
  mirror('mat4Decompose', {
    domain: transforms,
    exactCases: CASES,
    tolerance: tolerances.fields({
      translation: moved,
      rotation: tolerances.orientation({
        k: 16,
        scale: scales.unit,
        reason: 'Three unit axes, sums of them, and a normalisation.',
      }),
      scale: lengths,
    }),
  }),
  mirror('mat4GetTranslation', { domain: args(mat4s), tolerance: moved }),
  mirror('mat4GetScale', {
    domain: transforms,
    exactCases: {
      ...CASES,
      ...THIN_CASES,
    },
    tolerance: lengths,
  }),
  mirror('mat4GetRight', {
    domain: transforms,
    exactCases: CASES,
    tolerance: unitAxis,
  }),
  mirror('mat4GetUp', {
    domain: transforms,
    exactCases: CASES,
    tolerance: unitAxis,
  }),
  mirror('mat4GetForward', {
    domain: transforms,
    exactCases: CASES,
    tolerance: unitAxis,
  }),
];
