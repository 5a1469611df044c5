import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import { measured } from './shared/measured.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';

type Pose = [center: math.ReadonlyVec3, eye: math.ReadonlyVec3, up: math.ReadonlyVec3];

/** Billboards near and far from the origin, with some seen from almost along `up`. */
const poses: domains.Domain<Pose> = (random) => {
  const [toEye, up] = random.pick([
    domains.vec3Pairs(1e-3, 1e5),
    domains.args(domains.vec3s(1e-20, 1e20), domains.vec3s(1e-20, 1e20)),
  ])(random);
  const center = math.vec3Scale(domains.vec3s(1e-3, 1e3)(random), math.vec3Length(toEye));
  return [center, math.vec3Add(center, toEye), up];
};

const quads: domains.Domain<[...Pose, math.Vec2]> = (random) => {
  const pose = poses(random);
  return [...pose, math.vec2Scale(domains.vec2s(1e-3, 1e3)(random), math.vec3Length(pose[0]))];
};

const poseCases: Record<string, Pose> = {
  'seen from along up': [
    [1, 2, 3],
    [1, 7, 3],
    [0, 1, 0],
  ],
  'seen from along an up of Z': [
    [1, 2, 3],
    [1, 2, -3],
    [0, 0, 2],
  ],
  'the eye at the center': [
    [1, 2, 3],
    [1, 2, 3],
    [0.6, 0.8, 0],
  ],
  'no up': [
    [1, 2, 3],
    [4, 6, 8],
    [0, 0, 0],
  ],
};
const quadCases = Object.fromEntries(
  Object.entries(poseCases).map(([name, pose]): [string, [...Pose, math.Vec2]] => [name, [...pose, [2, 3]]]),
);

/** How much the turn about the view magnifies rounding. A fallback magnifies nothing. */
function conditionOf(...[center, eye, up]: Pose): number {
  const toEye = math.vec3Subtract(eye, center);
  const area = math.vec3Length(math.vec3Cross(toEye, up));
  return area === 0 ? 1 : (math.vec3Length(toEye) * math.vec3Length(up)) / area;
}

const condition = measured('1 / the sine from the view to up', conditionOf);
const BASIS = 'Normalisations and two cross products, the first of which cancels as up nears the view.';

const rotation = tolerances.orientation({
  k: 16,
  scale: condition,
  reason: `${BASIS} At a half turn the sign is free.`,
});
const corner = tolerances.floats({
  k: 24,
  scale: scales.larger(scales.inputs('center'), scales.product(scales.inputs('corner'), condition)),
  reason: `${BASIS} Two axes are then added to the center.`,
});

/** The inverses of cameras that may be scaled, whose rows are perpendicular. */
const views: domains.Domain<Float64Array> = (random) => math.mat4InverseAffine(domains.transforms(random));
const ROWS = 'Normalisations and two cross products of perpendicular rows.';

export default [
  mirror('billboardRotation', {
    domain: poses,
    cases: poseCases,
    tolerance: rotation,
  }),
  mirror('billboardRotationLocked', {
    domain: poses,
    cases: poseCases,
    tolerance: rotation,
  }),
  mirror('billboardRotationAligned', {
    domain: domains.args(views),
    cases: { 'no view': [new Float64Array(16)] },
    tolerance: tolerances.orientation({
      k: 16,
      scale: scales.unit,
      reason: `${ROWS} At a half turn the sign is free.`,
    }),
  }),
  mirror('billboardCorner', {
    domain: quads,
    cases: quadCases,
    tolerance: corner,
  }),
  mirror('billboardCornerLocked', {
    domain: quads,
    cases: quadCases,
    tolerance: corner,
  }),
  mirror('billboardCornerAligned', {
    domain: (random) => {
      const [center, , , offset] = quads(random);
      return [center, views(random), offset];
    },
    cases: { 'no view': [[1, 2, 3], new Float64Array(16), [2, 3]] },
    tolerance: tolerances.floats({
      k: 16,
      scale: scales.inputs('center', 'corner'),
      reason: `${ROWS} Two axes are then added to the center.`,
    }),
  }),
];
