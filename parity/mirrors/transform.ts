import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';
import { nearlyFlat, products, scaledBy } from './shared/matrices.ts';

const { args, mat4s, vec3s } = domains;

type View = [eye: math.Vec3, center: math.Vec3, up: math.Vec3];

/** Any view. In one of five, up lies along it to the last bit of f32, and in another it is close to that. */
const views: domains.Domain<View> = (random) => {
  const eye = vec3s()(random).map(Math.fround) as math.Vec3;
  const center = domains
    .near(random, eye, Math.hypot(...eye) * random.magnitude(1e-2, 1e3))
    .map(Math.fround) as math.Vec3;
  const along = math.vec3Scale(math.vec3Subtract(eye, center), domains.floats(1e-3, 1e3)(random));
  const close = domains.near(random, along, Math.hypot(...along) * random.magnitude(1e-5, 1e-1));
  return [eye, center, random.chance(0.4) ? random.pick([along, close]) : vec3s()(random)];
};

const VIEW_CASES: Record<string, View> = {
  'up along the view': [
    [0, 5, 0],
    [0, 0, 0],
    [0, 1, 0],
  ],
  'up along a view down Z': [
    [0, 0, -5],
    [0, 0, 0],
    [0, 0, 1],
  ],
  'up along an off-axis view': [
    [1, 2, 3],
    [0, 0, 0],
    [7, 14, 21],
  ],
  'just far enough from a slanted up to keep it': [
    [-2.5e-7, 8.3e-7, -1.2e-6],
    [-1, 0, 1],
    [1, 0, -1],
  ],
  'a hair from straight down': [
    [0, 5, -1e-20],
    [0, 0, 0],
    [0, 1, 0],
  ],
  'a hair from an up of X': [
    [5, 1e-20, 0],
    [0, 0, 0],
    [1, 0, 0],
  ],
  'no up': [
    [1, 2, 3],
    [0, 0, 0],
    [0, 0, 0],
  ],
  'no direction': [
    [1, 2, 3],
    [1, 2, 3],
    [1, 0, 0],
  ],
};

/** How far a view is from falling back on another up, or from the choice between the two that stand in. */
function fallbackMargin(eye: math.ReadonlyVec3, center: math.ReadonlyVec3, up: math.ReadonlyVec3): number {
  const back = math.vec3Normalize(math.vec3Subtract(eye, center));
  const left =
    Math.hypot(...math.vec3Cross(up, back)) / Math.hypot(up[1] * back[2], up[2] * back[0], up[0] * back[1]);
  return left > 1e-6 ? left - 1e-6 : Math.min(1e-6 - (left || 0), Math.abs(Math.abs(back[2]) - 0.9));
}

const look = tolerances.exceptAtJump(
  {
    k: 4,
    scale: scales.unit,
    margin: fallbackMargin,
    reason: 'What is left of that cross product decides the fallback.',
  },
  tolerances.floats({
    k: 8,
    scale: scales.perVector(scales.terms),
    reason: 'Two normalisations and two cross products, the first of which cancels as up nears the view.',
  }),
);

export default [
  mirror('mat4TransformPoint', {
    domain: args(mat4s, vec3s()),
    exactCases: { 'w is zero': [math.mat4PerspectiveDegWebGPU(90, 1, 1, 2), [1, 2, 0]] },
    tolerance: tolerances.floats({
      k: 4,
      scale: scales.terms,
      reason: 'Two sums of four products, and their quotient.',
    }),
  }),
  mirror('mat4TransformDirection', { domain: args(mat4s, vec3s()), tolerance: products }),
  mirror('mat4TransformNormal', {
    domain: args(domains.transforms, vec3s(1e-25, 1e37)),
    exactCases: {
      'a mirror': [scaledBy(2, -3, 5), [1, 2, 3]],
      flattened: [scaledBy(2, 0, 2), [1, 2, 3]],
      ...nearlyFlat<[math.Vec3]>([0, 0, 1]),
      'collapsed to a line': [scaledBy(2, 0, 0), [1, 2, 3]],
      'cofactors below the range of f32': [scaledBy(1e-25, -2e-25, 3e-25), [1, 2, 3]],
      'cofactors above the range of f32': [scaledBy(1e25, 2e25, 3e25), [1, 2, 3]],
    },
    tolerance: tolerances.floats({
      k: 8,
      scale: scales.perVector(scales.terms),
      reason: 'Three cross products, a sum of them and a normalisation.',
    }),
  }),
  mirror('mat4TransformVec4', { domain: args(mat4s, domains.vec4s()), tolerance: products }),
  mirror('mat4LookAt', {
    domain: views,
    exactCases: VIEW_CASES,
    tolerance: look,
  }),
  mirror('mat4TargetTo', {
    domain: views,
    exactCases: VIEW_CASES,
    tolerance: look,
  }),
];
