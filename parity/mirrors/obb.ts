import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import { measured } from './shared/measured.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';
import { AXES, TURNED_BOX } from './shared/shapes.ts';

const { obbAt, pointAt, sphereAt, together } = domains;

function cube(center: math.Vec3): math.Obb {
  return { center, halfExtents: [1, 1, 1], rotation: [0, 0, 0, 1] };
}

/** Two boxes. Some have parallel or nearly parallel edges, and some are rods, which only edges can separate. */
const pairs: domains.Domain<[math.Obb, math.Obb]> = (random) => {
  const [a, b] = together(obbAt, obbAt)(random);
  if (random.chance(0.2)) {
    const tilt = domains.vec3s(1e-8, 1e-2)(random);
    b.rotation = random.chance(0.5)
      ? a.rotation
      : math.quatNormalize(math.quatMultiply(a.rotation, [...tilt, 1]));
  } else if (random.chance(0.5)) {
    for (const box of [a, b]) {
      const long = random.integer(0, 2);
      box.halfExtents = box.halfExtents.map((extent, i) => extent * (i === long ? 3 : 0.3)) as math.Vec3;
    }
  }
  return [a, b];
};

function axesOf({ rotation }: math.ReadonlyObb): math.Vec3[] {
  return AXES.map((axis) => math.quatRotateVec3(rotation, axis));
}

/** The gap between the boxes' projections on an axis, times its length. */
function gapAlong(axis: math.Vec3, a: math.ReadonlyObb, b: math.ReadonlyObb): number {
  const reach = (box: math.ReadonlyObb): number =>
    axesOf(box).reduce((sum, edge, i) => sum + box.halfExtents[i] * Math.abs(math.vec3Dot(edge, axis)), 0);
  return Math.abs(math.vec3Dot(math.vec3Subtract(b.center, a.center), axis)) - reach(a) - reach(b);
}

/** The widest gap. The mirror never separates overlapping boxes between two edges, so those axes count only for boxes apart. */
function separation(a: math.ReadonlyObb, b: math.ReadonlyObb): number {
  const faces = [...axesOf(a), ...axesOf(b)];
  const edges = math.obbIntersectsObb(a, b)
    ? []
    : axesOf(a).flatMap((u) => axesOf(b).map((v) => math.vec3Cross(u, v)));
  return Math.max(...[...faces, ...edges].map((axis) => gapAlong(axis, a, b)));
}

/** How far `p` is outside the box. Inside, it is negative. */
function distanceTo(obb: math.ReadonlyObb, p: math.ReadonlyVec3): number {
  const offset = math.vec3Subtract(p, obb.center);
  const gaps = axesOf(obb).map((axis, i) => Math.abs(math.vec3Dot(offset, axis)) - obb.halfExtents[i]);
  return Math.hypot(...gaps.map((gap) => Math.max(gap, 0))) + Math.min(Math.max(...gaps), 0);
}

const fromCenter = measured('the distance from the center', (obb: math.ReadonlyObb, p: math.ReadonlyVec3) =>
  math.vec3Distance(p, obb.center),
);
const ROTATED = 'The offset from the center is rotated into the frame of the box.';

type Placed = [m: math.ReadonlyMat4, obb: math.ReadonlyObb];

/** How the matrix treats the box's edges, longest first. */
function edgesUnder(...[m, obb]: Placed): { axis: math.Vec3; length: number }[] {
  return axesOf(obb)
    .map((edge) => math.mat4TransformDirection(m, edge))
    .map((axis, i) => ({ axis, length: math.vec3Length(axis) * obb.halfExtents[i] }))
    .sort((a, b) => b.length - a.length);
}

const stretchOf = (m: math.ReadonlyMat4): number => Math.max(...math.mat4GetScale(m).map(Math.abs));

/** How much the new frame magnifies the rounding of the two axes that it is built on. A fallback magnifies nothing. */
function frameCondition(...placed: Placed): number {
  const [first, second] = edgesUnder(...placed).map(({ axis }) => axis);
  const area = math.vec3Length(math.vec3Cross(first, second));
  return area === 0 ? 1 : (stretchOf(placed[0]) * (math.vec3Length(first) + math.vec3Length(second))) / area;
}

const FRAME = 'Two axes are rotated, transformed and made perpendicular, which cancels as the matrix shears.';
const longestEdge = measured(
  'the largest stretch times the largest half extent',
  (...[m, obb]: Placed) => stretchOf(m) * Math.max(...obb.halfExtents),
);
const transformed = tolerances.exceptAtJump<Placed>(
  {
    k: 16,
    scale: longestEdge,
    margin(...placed) {
      const [a, b, c] = edgesUnder(...placed).map(({ length }) => length);
      return Math.min(a - b, b - c);
    },
    reason: 'The order of the lengths of the edges picks the frame.',
  },
  tolerances.fields({
    center: tolerances.floats({ k: 3, scale: scales.terms, reason: 'The center is a sum of four terms.' }),
    halfExtents: tolerances.floats({
      k: 8,
      scale: measured(
        'the edges, times the condition of the frame',
        (...placed: Placed) =>
          frameCondition(...placed) * edgesUnder(...placed)[0].length +
          stretchOf(placed[0]) * Math.max(...placed[1].halfExtents),
      ),
      reason: FRAME,
    }),
    rotation: tolerances.orientation({
      k: 8,
      scale: measured('the stretch over the area of the two axes', frameCondition),
      reason: FRAME,
    }),
  }),
);
const scaling = (...scale: math.Vec3): Float64Array =>
  math.mat4FromRotationTranslationScale([0, 0, 0, 1], [4, 5, 6], scale);

export default [
  mirror('aabbFromObb', {
    domain: together(obbAt),
    cases: { turned: [TURNED_BOX] },
    tolerance: tolerances.floats({
      k: 16,
      scale: scales.inputs('obb.center', 'obb.halfExtents'),
      reason: 'Three scaled columns of a rotation are added to the center.',
    }),
  }),
  mirror('obbContainsPoint', {
    domain: together(obbAt, pointAt),
    exactCases: { 'a corner': [TURNED_BOX, [4, 0, 3]], 'just outside': [TURNED_BOX, [4, 2.0009765625, 3]] },
    tolerance: tolerances.decision({ k: 12, scale: fromCenter, margin: distanceTo, reason: ROTATED }),
  }),
  mirror('obbClosestPoint', {
    domain: together(obbAt, pointAt),
    cases: { 'off a corner': [TURNED_BOX, [9, -9, 9]], inside: [TURNED_BOX, [1.1, 1.2, 1.3]] },
    tolerance: tolerances.floats({
      k: 24,
      scale: scales.larger(fromCenter, scales.inputs('obb.center')),
      reason: 'A rotation into the frame of the box, and one back.',
    }),
  }),
  mirror('obbIntersectsSphere', {
    domain: together(obbAt, sphereAt),
    exactCases: {
      'touching an edge': [TURNED_BOX, [7, 6, 1, 5]],
      'just off an edge': [TURNED_BOX, [7, 6, 1, 4.9990234375]],
      'an empty sphere': [TURNED_BOX, [1, 1, 1, -1]],
    },
    tolerance: tolerances.decision({
      k: 16,
      scale: fromCenter,
      margin: (obb: math.ReadonlyObb, [x, y, z, radius]: math.ReadonlySphere) =>
        radius - distanceTo(obb, [x, y, z]),
      reason: ROTATED,
    }),
  }),
  mirror('obbIntersectsObb', {
    domain: pairs,
    exactCases: {
      itself: [TURNED_BOX, TURNED_BOX],
      'touching at a corner': [TURNED_BOX, cube([5, 3, 4])],
      'just apart': [TURNED_BOX, cube([5, 3.0009765625, 4])],
      'two points in one place': [
        { ...TURNED_BOX, halfExtents: [0, 0, 0] },
        { ...TURNED_BOX, halfExtents: [0, 0, 0] },
      ],
    },
    tolerance: tolerances.decision({
      k: 32,
      scale: measured('the sum of the half extents', (a: math.ReadonlyObb, b: math.ReadonlyObb) =>
        [...a.halfExtents, ...b.halfExtents].reduce((sum, extent) => sum + extent),
      ),
      margin: separation,
      reason:
        'Between two edges, the mirror adds 2^-19 of that sum to outweigh the rounding of the rotation.',
    }),
  }),
  mirror('obbTransform', {
    domain: (random) => [domains.transforms(random), ...together(obbAt)(random)],
    exactCases: {
      'a mirrored cube': [scaling(2, -2, 2), cube([1, 2, 3])],
      'a mirror, with a tie for the longest edge': [scaling(1, -2, 2), cube([1, 2, 3])],
      'a shear, with a tie for the longest edge': [
        Float64Array.of(1, 0, 0, 0, 0, 3, 4, 0, 0, 0, 5, 0, 0, 0, 0, 1),
        cube([1, 2, 3]),
      ],
      flattened: [scaling(2, 0, 2), TURNED_BOX],
      'collapsed to a line': [scaling(2, 0, 0), TURNED_BOX],
      'collapsed to a point': [scaling(0, 0, 0), TURNED_BOX],
    },
    tolerance: transformed,
  }),
];
