import * as math from '../../src/math/f64.ts';
import * as shader from '../../src/wgsl/index.ts';
import * as domains from '../domains/index.ts';
import { defineMirror } from '../runner/mirror.ts';
import { Random } from '../runner/random.ts';
import * as tolerances from '../tolerances/index.ts';
import { measured } from '../tolerances/measured.ts';
import * as scales from '../tolerances/scales.ts';

const { boxAt, obbAt, planeAt, rayAt, sphereAt, together } = domains;
const { rayCreate: ray, vec3Cross: cross, vec3Dot: dot, vec3Length: length, vec3Subtract: subtract } = math;

type Corners = [a: math.ReadonlyVec3, b: math.ReadonlyVec3, c: math.ReadonlyVec3];

const UNIT_BOX: math.Aabb = { min: [0, 0, 0], max: [1, 1, 1] };
const RAISED_BOX: math.Aabb = { min: [-64, 3, 0], max: [1, 64, 1] };
/** A third of a turn about the diagonal, which is exact. It reaches 3, 1 and 2 along the world's axes. */
const TURNED_BOX: math.Obb = { center: [1, 1, 1], halfExtents: [1, 2, 3], rotation: [0.5, 0.5, 0.5, 0.5] };
const FLOOR: math.Plane = [0, 1, 0, -1];
const PILL: math.Capsule = { a: [0, 0, 0], b: [0, 4, 0], radius: 1 };
const BALL: math.Sphere = [0, 0, 0, 2];
const TRIANGLE: Corners = [
  [0, 0, 0],
  [4, 0, 0],
  [0, 4, 0],
];

/** The length of the ray's stay in all three slabs, which is negative for a miss. */
function slabMargin(
  { origin, direction, tMin, tMax }: math.ReadonlyRay,
  { min, max }: math.ReadonlyAabb,
): number {
  const crossings = [0, 1, 2].map((i) => [
    (min[i] - origin[i]) / direction[i],
    (max[i] - origin[i]) / direction[i],
  ]);
  return (
    Math.min(tMax, ...crossings.map((pair) => Math.max(...pair))) -
    Math.max(tMin, ...crossings.map((pair) => Math.min(...pair)))
  );
}

const slabDistance = tolerances.floats({
  k: 4,
  scale: scales.result,
  reason: 'Each distance is one subtraction and one division.',
});

/** The ray in the box's frame, and how far rounding there moves a crossing of each pair of faces. */
function inObb(shot: math.ReadonlyRay, obb: math.ReadonlyObb): { margin: number; t: number; tExit: number } {
  const back = math.quatConjugate(obb.rotation);
  const origin = math.quatRotateVec3(back, subtract(shot.origin, obb.center));
  const direction = math.quatRotateVec3(back, shot.direction);
  const reach = length(origin) + length(obb.halfExtents);
  const crossings = (side: number): number[] =>
    direction.map((step, i) => (side * Math.sign(step) * obb.halfExtents[i] - origin[i]) / step);
  const drift = (t: number, i: number): number =>
    (reach + Math.abs(t) * length(direction)) / Math.abs(direction[i]);
  // A crossing matters if rounding could make it the last entry or the first exit.
  const driftAt = (side: number, limit: number): number => {
    const ts = crossings(side);
    const chosen = side * Math.min(side * limit, ...ts.map((t) => side * t).filter(Number.isFinite));
    return Math.max(
      0,
      ...ts.map((t, i) => (Math.abs(t - chosen) < 2 ** -18 * drift(t, i) ? drift(t, i) : 0)),
    );
  };
  const grown = (by: number): boolean =>
    math.rayIntersectObb(shot, { ...obb, halfExtents: math.vec3Add(obb.halfExtents, [by, by, by]) }).hit;
  // The least power of two by which the box must grow or shrink to change the answer.
  let margin = reach * 2 ** -24;
  while (margin < reach * 2 ** -16 && grown(margin) === grown(-margin)) margin *= 2;
  return { margin, t: driftAt(-1, shot.tMin), tExit: driftAt(1, shot.tMax) };
}

function obbDistance(field: 't' | 'tExit'): ReturnType<typeof tolerances.floats> {
  return tolerances.floats({
    k: 12,
    scale: measured(
      'the reach over the speed across the face',
      (shot: math.ReadonlyRay, obb: math.ReadonlyObb) => inObb(shot, obb)[field],
    ),
    reason: 'The origin and the direction are rotated before the slab test.',
  });
}

/** How deep the ray gets into the sphere, the lengths involved, and how far rounding them moves `t`. */
function passSphere(
  shot: math.ReadonlyRay,
  [x, y, z, radius]: math.ReadonlySphere,
): { depth: number; reach: number; drift: number } {
  const offset = subtract([x, y, z], shot.origin);
  const speed = length(shot.direction);
  const t = Math.min(Math.max(dot(offset, shot.direction) / speed ** 2, shot.tMin), shot.tMax);
  const halfChord = Math.sqrt(radius ** 2 - (length(cross(offset, shot.direction)) / speed) ** 2);
  const reach = length(offset) + radius;
  return {
    depth: radius - length(math.vec3AddScaled(offset, shot.direction, -t)),
    reach,
    drift: (reach * (1 + (radius / halfChord || 0))) / speed,
  };
}

const sphereDistance = tolerances.floats({
  k: 8,
  scale: measured(
    'the reach, times the radius over the half chord',
    (shot: math.ReadonlyRay, sphere: math.ReadonlySphere) => passSphere(shot, sphere).drift,
  ),
  reason: 'The half chord is the root of a difference, which cancels as the ray grazes.',
});

/**
 * Ranges that only touch a large sphere, where the distance to the center and the half chord cancel.
 * With these radii the two lie on either side of a power of two, so they are rounded differently.
 */
const ENDS_ON_SPHERES = Object.fromEntries(
  [880, 881, 882, 883, 884, 885, 886, 900, 901, 902, 903, 904, 905].flatMap(
    (radius): [string, [math.Ray, math.Sphere]][] => [
      [`ending on a radius of ${radius}`, [ray([0, 0, -21], [0, 0, 7], 0, 3), [0, 0, radius, radius]]],
      [
        `ending on a radius of ${radius}, at once`,
        [ray([0, 0, -21], [0, 0, 7 * 2 ** 20], 0, 3 / 2 ** 20), [0, 0, radius, radius]],
      ],
      [`leaving a radius of ${radius}`, [ray([0, 0, -21], [0, 0, 7], 3), [0, 0, -radius, radius]]],
      [
        `ending on a radius of ${radius}, behind it`,
        [ray([0, 0, 21], [0, 0, 7], -9, -3), [0, 0, radius, radius]],
      ],
      [`leaving a radius of ${radius}, behind it`, [ray([0, 0, 21], [0, 0, 7], -3), [0, 0, -radius, radius]]],
    ],
  ),
);

/** As {@link passSphere}, for the ball of the capsule that the ray comes nearest to, enters or leaves. */
function passCapsule(
  shot: math.ReadonlyRay,
  capsule: math.ReadonlyCapsule,
): { depth: number; reach: number; drift: number } {
  const { a, b, radius } = capsule;
  const reach = math.vec3Distance(shot.origin, a) + math.vec3Distance(a, b) + Math.abs(radius);
  const speed = length(shot.direction);
  const at = (t: number): math.Vec3 => math.rayAt(shot, Math.min(Math.max(t, shot.tMin), shot.tMax));
  const far = (2 * reach) / (speed || 1);
  const { t, tExit } = math.rayIntersectCapsule(shot, capsule);
  const drifts = [t, tExit]
    .filter((end) => end !== shot.tMin && end !== shot.tMax && end < math.F32_MAX)
    .map((end) => subtract(at(end), math.segmentClosestPoint(a, b, at(end))))
    .map((outward) => (reach * radius) / Math.abs(dot(outward, shot.direction)));
  return {
    depth: radius - Math.sqrt(math.segmentClosestPoints(at(-far), at(far), a, b).distanceSquared),
    reach,
    drift: Math.max(reach / speed, ...drifts),
  };
}

const capsuleDistance = tolerances.floats({
  k: 12,
  scale: measured(
    'the reach over the speed across the surface',
    (shot: math.ReadonlyRay, capsule: math.ReadonlyCapsule) => passCapsule(shot, capsule).drift,
  ),
  reason: 'The ray is turned to look along the axis, and then meets a ball.',
});

/** A triangle, and a ray aimed at a point of its plane that is inside about half of the time. */
const triangleShots: domains.Domain<[math.Ray, ...Corners]> = (random) =>
  together((_, site): [math.Ray, ...Corners] => {
    const [a, b, c] = domains.triangleAt(random, site);
    const aim = math.vec3Lerp(a, math.vec3Lerp(b, c, random.between(-0.1, 1.1)), random.between(0, 1.2));
    return [domains.rayThrough(random, aim, site.size * random.pick([0.1, 0.1, 0.1, 1])), a, b, c];
  })(random)[0];

/** Rays in a triangle's plane that pass well to one side, where all three edge tests are rounding error. */
const EDGE_ON_MISSES = Object.fromEntries(
  Array.from({ length: 64 }, (_, i): [string, [math.Ray, ...Corners]] => {
    const random = new Random(i);
    const [a, b, c] = [0, 1, 2].map(() => domains.unitVec3s(random));
    const along = math.vec3Subtract(b, a);
    const beside = math.vec3Lerp(a, c, 3);
    return [`edge-on and wide of it, #${i}`, [ray(math.vec3AddScaled(beside, along, -3), along), a, b, c]];
  }),
);

/** The triangle as the ray sees it: how far inside the ray passes, and how far rounding moves the results. */
function passTriangle(
  shot: math.ReadonlyRay,
  ...corners: Corners
): { inset: number; reach: number; uv: number; t: number } {
  const speed = length(shot.direction);
  const forward = math.vec3Normalize(shot.direction);
  const offsets = corners.map((corner) => subtract(corner, shot.origin));
  const edges = [0, 1, 2].map((i) => subtract(corners[(i + 2) % 3], corners[(i + 1) % 3]));
  const weights = edges.map((edge, i) => dot(cross(offsets[(i + 1) % 3], edge), forward));
  const area = weights[0] + weights[1] + weights[2];
  const widths = edges.map((edge) => length(cross(edge, forward)));
  const reach = Math.max(...offsets.map((offset) => length(offset)));
  const uv = (reach * Math.max(...widths)) / Math.abs(area);
  const drift = (reach + uv * Math.max(...edges.map((edge) => length(edge)))) / speed;
  const t = weights.reduce((sum, weight, i) => sum + weight * dot(offsets[i], forward), 0) / area / speed;
  const inset = Math.min(
    ...weights.map((weight, i) => (Math.sign(area) * weight) / widths[i]),
    (Math.min(t - shot.tMin, shot.tMax - t) * reach) / drift,
  );
  return { inset, reach, uv, t: drift };
}

function triangleScale(name: string, field: 'reach' | 'uv' | 't'): scales.Scale {
  return measured(
    name,
    (shot: math.ReadonlyRay, ...corners: Corners) => passTriangle(shot, ...corners)[field],
  );
}

const SHEAR =
  'Each vertex is moved and sheared, with an error in proportion to its distance from the origin of the ray.';
const barycentric = tolerances.floats({
  k: 12,
  scale: triangleScale('the reach over the width that the ray sees', 'uv'),
  reason: SHEAR,
});

export default [
  defineMirror({
    snippet: shader.rayCreate,
    reference: math.rayCreate,
    domain: domains.args(domains.vec3s(), domains.vec3s(), domains.floats(), domains.floats()),
    cases: { unbounded: [[1, 2, 3], [4, 5, 6], 0, Infinity] },
    tolerance: tolerances.exact('The arguments are only copied.'),
  }),
  defineMirror({
    snippet: shader.rayAt,
    reference: math.rayAt,
    domain: together(rayAt, domains.floats(1e-3, 1e3)),
    tolerance: tolerances.floats({ k: 2, scale: scales.terms, reason: 'One product and one sum.' }),
  }),
  defineMirror({
    snippet: shader.rayClosestPoint,
    reference: math.rayClosestPoint,
    domain: together(rayAt, domains.pointAt),
    cases: {
      still: [ray([1, 2, 3], [0, 0, 0]), [4, 5, 6]],
      'an endless line': [ray([1, 2, 3], [0, 0, 2], -Infinity), [4, 5, -6]],
      'too slow to square': [ray([0, 0, 0], [1e-25, 0, 0]), [4, 5, 6]],
    },
    tolerance: tolerances.floats({
      k: 12,
      scale: scales.larger(
        measured(
          'the distance from the origin of the ray',
          (shot: math.ReadonlyRay, p: math.ReadonlyVec3) =>
            math.vec3Distance(shot.origin, p) + length(shot.origin),
        ),
        scales.perVector(scales.result),
      ),
      reason: 'A quotient of two dot products, then a step along the ray.',
    }),
  }),
  defineMirror({
    snippet: shader.rayTransform,
    reference: math.rayTransform,
    domain: (random) => [domains.transforms(random), ...together(rayAt)(random)],
    tolerance: tolerances.fields({
      origin: tolerances.floats({ k: 3, scale: scales.terms, reason: 'Sums of four terms.' }),
      direction: tolerances.floats({ k: 3, scale: scales.terms, reason: 'Sums of four terms.' }),
      tMin: tolerances.exact('The range is copied.'),
      tMax: tolerances.exact('The range is copied.'),
    }),
  }),
  defineMirror({
    snippet: shader.rayIntersectPlane,
    reference: math.rayIntersectPlane,
    domain: together(rayAt, planeAt),
    exactCases: {
      'starting on it': [ray([0, 1, 0], [0, 1, 0]), FLOOR],
      'only touching it': [ray([0, 1, 0], [0, 1, 0], -1, 0), FLOOR],
      'lying in it': [ray([0, 1, 0], [1, 0, 0], 2), FLOOR],
      'an endless line in it': [ray([0, 1, 0], [1, 0, 0], -Infinity), FLOOR],
      'parallel above': [ray([0, 2, 0], [1, 0, 0], -Infinity), FLOOR],
      'parallel below': [ray([0, 0, 0], [1, 0, 0]), FLOOR],
      'ending on it, at a speed of 7': [ray([0, -20, 0], [0, 7, 0], 0, 3), FLOOR],
      'ending just short of it': [ray([0, -20, 0], [0, 7, 0], 0, 3 - 2 ** -18), FLOOR],
      'a range of one point in it': [ray([0, 1, 0], [1, 0, 0], 2, 2), FLOOR],
      'an empty range in it': [ray([0, 1, 0], [1, 0, 0], 2, 1), FLOOR],
      'a range that is just empty': [ray([0, 0, 0], [0, 1, 0], 1 + 2 ** -23, 1), FLOOR],
      'too slow to arrive': [ray([0, -1e10, 0], [0, 1e-35, 0]), FLOOR],
    },
    tolerance: tolerances.fields({
      hit: tolerances.decision({
        k: 4,
        scale: scales.terms,
        margin: (shot: math.ReadonlyRay, plane: math.ReadonlyPlane) =>
          Math.min(
            ...[shot.tMin, shot.tMax].map((t) =>
              Math.abs(math.planeSignedDistance(plane, math.rayAt(shot, t))),
            ),
          ),
        reason: 'An end of the ray is within rounding of the plane.',
      }),
      t: tolerances.floats({ k: 4, scale: scales.terms, reason: 'The quotient of two dot products.' }),
    }),
  }),
  defineMirror({
    snippet: shader.rayIntersectAabb,
    reference: math.rayIntersectAabb,
    domain: together(rayAt, boxAt),
    exactCases: {
      'in a face': [ray([-2, 1, 0.5], [1, 0, 0]), UNIT_BOX],
      'in a face, with negative zeros': [ray([-2, 1, 0.5], [1, -0, -0]), UNIT_BOX],
      'parallel and outside': [ray([-2, 1.5, 0.5], [1, 0, 0]), UNIT_BOX],
      'through an edge': [ray([-1, 0, 0.5], [1, 1, 0]), UNIT_BOX],
      'ending on a face': [ray([-2, 0.5, 0.5], [1, 0, 0], 0, 2), UNIT_BOX],
      'ending on a face, at a speed of 7': [ray([-21, 0.5, 0.5], [7, 0, 0], 0, 3), UNIT_BOX],
      'touching an edge, at speeds of 7 and 5': [ray([-21, -14, 0.5], [7, 5, 0]), UNIT_BOX],
      'touching an edge, after rounding': [ray([-(2 ** 24), -3 * 2 ** 24, 0.5], [1, 3, 0]), RAISED_BOX],
      'touching an edge behind it, after rounding': [
        ray([-(2 ** 24), -3 * 2 ** 24, 0.5], [-1, -3, 0], -Infinity),
        RAISED_BOX,
      ],
      'still, inside': [ray([0.5, 0.5, 0.5], [0, 0, 0]), UNIT_BOX],
      'in the low face': [ray([-2, 0, 0.5], [1, 0, 0]), UNIT_BOX],
      'a flat box': [ray([0.5, 2, 0.5], [0, -1, 0]), { min: [0, 1, 0], max: [1, 1, 1] }],
      'too slow to have left': [ray([1e10, 0.5, 0.5], [1e-35, 0, 0], -Infinity), UNIT_BOX],
      'too slow to arrive': [ray([-1e10, 0.5, 0.5], [1e-35, 0, 0]), UNIT_BOX],
      'an empty box': [ray([0, 0, 0], [1, 1, 1]), { min: [2, 2, 2], max: [1, 1, 1] }],
      'an empty box, from afar': [ray([-1e10, 0.5, 0.5], [1, 0, 0]), { min: [4, 0, 0], max: [1, 1, 1] }],
    },
    tolerance: tolerances.fields({
      hit: tolerances.decision({
        k: 4,
        scale: scales.terms,
        margin: slabMargin,
        reason: 'Two rounded distances are compared.',
      }),
      t: slabDistance,
      tExit: slabDistance,
    }),
  }),
  defineMirror({
    snippet: shader.rayIntersectObb,
    reference: math.rayIntersectObb,
    domain: together(rayAt, obbAt),
    exactCases: {
      'in a face': [ray([-5, 2, 1], [1, 0, 0]), TURNED_BOX],
      'parallel and outside': [ray([-5, 2.5, 1], [1, 0, 0]), TURNED_BOX],
      'still, inside': [ray([1, 1, 1], [0, 0, 0]), TURNED_BOX],
    },
    tolerance: tolerances.fields({
      hit: tolerances.decision({
        k: 32,
        scale: measured(
          'the reach',
          (shot: math.ReadonlyRay, obb: math.ReadonlyObb) =>
            math.vec3Distance(shot.origin, obb.center) + length(obb.halfExtents),
        ),
        margin: (shot: math.ReadonlyRay, obb: math.ReadonlyObb) => inObb(shot, obb).margin,
        reason: 'Two rotations move the ray, and the margin is known to a factor of two.',
      }),
      t: obbDistance('t'),
      tExit: obbDistance('tExit'),
    }),
  }),
  defineMirror({
    snippet: shader.rayIntersectSphere,
    reference: math.rayIntersectSphere,
    domain: together(rayAt, sphereAt),
    exactCases: {
      'starting inside': [ray([0, 0, 1], [0, 0, 1]), BALL],
      'ending on it, at a speed of 7': [ray([0, 0, -23], [0, 0, 7], 0, 3), BALL],
      ...ENDS_ON_SPHERES,
      grazing: [ray([0, 2, -4], [0, 0, 1]), BALL],
      'a distant small sphere, missed': [ray([0, 0.75, -1e8], [0, 0, 1]), [0, 0, 0, 0.5]],
      'a distant small sphere, hit': [ray([0, 0.25, -1e8], [0, 0, 1]), [0, 0, 0, 0.5]],
      'through a point': [ray([0, 0, -4], [0, 0, 1]), [0, 0, 0, 0]],
      'still, inside': [ray([0, 0, 1], [0, 0, 0], 1, 2), BALL],
      'still, outside': [ray([0, 0, 3], [0, 0, 0]), BALL],
      'too small to square': [ray([0, 2e-30, -1], [0, 0, 1e-25]), [0, 0, 0, 1e-30]],
      'too slow to arrive': [ray([0, 0, -1e10], [0, 0, 1e-35]), BALL],
      'an empty sphere': [ray([0, 0, -4], [0, 0, 1]), [0, 0, 0, -1]],
    },
    tolerance: tolerances.fields({
      hit: tolerances.decision({
        k: 8,
        scale: measured(
          'the reach',
          (shot: math.ReadonlyRay, sphere: math.ReadonlySphere) => passSphere(shot, sphere).reach,
        ),
        margin: (shot: math.ReadonlyRay, sphere: math.ReadonlySphere) => passSphere(shot, sphere).depth,
        reason: 'A cross product and a dot product place the center relative to the ray.',
      }),
      t: sphereDistance,
      tExit: sphereDistance,
    }),
  }),
  defineMirror({
    snippet: shader.rayIntersectCapsule,
    reference: math.rayIntersectCapsule,
    domain: together(rayAt, domains.capsuleAt),
    exactCases: {
      'along the axis': [ray([0, -3, 0], [0, 1, 0]), PILL],
      'parallel and outside': [ray([2, -3, 0], [0, 1, 0]), PILL],
      'square to the axis': [ray([-3, 2, 0], [1, 0, 0]), PILL],
      'past an end': [ray([-3, 5.5, 0], [1, 0, 0]), PILL],
      'still, inside': [ray([0, 2, 0.5], [0, 0, 0], 1, 2), PILL],
      'equal ends, missed': [ray([-3, 2, 0], [1, 0, 0]), { ...PILL, b: PILL.a }],
      'an empty capsule': [ray([-3, 2, 0], [1, 0, 0]), { ...PILL, radius: -1 }],
    },
    tolerance: tolerances.fields({
      hit: tolerances.decision({
        k: 12,
        scale: measured(
          'the reach',
          (shot: math.ReadonlyRay, capsule: math.ReadonlyCapsule) => passCapsule(shot, capsule).reach,
        ),
        margin: (shot: math.ReadonlyRay, capsule: math.ReadonlyCapsule) => passCapsule(shot, capsule).depth,
        reason: 'Two cross products place the axis relative to the ray.',
      }),
      t: capsuleDistance,
      tExit: capsuleDistance,
    }),
  }),
  defineMirror({
    snippet: shader.rayIntersectTriangle,
    reference: math.rayIntersectTriangle,
    domain: triangleShots,
    exactCases: {
      'through an edge': [ray([2, 2, 1], [0, 0, -1]), ...TRIANGLE],
      'through an edge, from behind': [ray([2, 2, 1], [0, 0, -1]), TRIANGLE[0], TRIANGLE[2], TRIANGLE[1]],
      'through the first vertex': [ray([0, 0, 1], [0, 0, -1]), ...TRIANGLE],
      'through the second vertex': [ray([4, 0, 1], [0, 0, -1]), ...TRIANGLE],
      // A fused multiply-add would leave the rounding error of a product where the edge test must give zero.
      'through an edge whose products round': [
        ray([0, 0, 1], [0, 0, -1]),
        [0.1, 0.7, 0],
        [-0.1, -0.7, 0],
        [1, 0, 0],
      ],
      'through that edge of its neighbour': [
        ray([0, 0, 1], [0, 0, -1]),
        [0.1, 0.7, 0],
        [-0.1, -0.7, 0],
        [-1, 0, 0],
      ],
      'just past an edge': [ray([2, 2.0009765625, 1], [0, 0, -1]), ...TRIANGLE],
      'only touching it': [ray([1, 1, 0], [0, 0, 1], 0, 0), ...TRIANGLE],
      'ending on it, at a speed of 7': [ray([1, 1, -21], [0, 0, 7], 0, 3), ...TRIANGLE],
      'in its plane': [ray([-1, 1, 0], [1, 0, 0]), ...TRIANGLE],
      'still, on it': [ray([0, 1, 1], [0, 0, 0]), [0, 0, 0], [0, 4, 0], [0, 0, 4]],
      collapsed: [ray([1, 0, 1], [0, 0, -1]), [0, 0, 0], [0, 0, 0], [4, 0, 0]],
      'too small to square': [ray([1e-30, 1e-30, 1], [0, 0, -1]), [0, 0, 0], [4e-30, 0, 0], [0, 4e-30, 0]],
      'too slow to arrive': [ray([1, 1, -1e10], [0, 0, 1e-35]), ...TRIANGLE],
      'too slow to have left': [ray([1, 1, 1e10], [0, 0, 1e-35], -Infinity), ...TRIANGLE],
      ...EDGE_ON_MISSES,
    },
    tolerance: tolerances.fields({
      hit: tolerances.decision({
        k: 12,
        scale: triangleScale('the reach', 'reach'),
        margin: (shot: math.ReadonlyRay, ...corners: Corners) => passTriangle(shot, ...corners).inset,
        reason: SHEAR,
      }),
      t: tolerances.floats({
        k: 12,
        scale: triangleScale('the reach, times the length over the width that the ray sees', 't'),
        reason: SHEAR,
      }),
      u: barycentric,
      v: barycentric,
    }),
  }),
];
