// A tree must change nothing but the speed. So its casts face the judge of the brute-force casts, on their scenes.

import * as bulk from '../../src/entries/bulk.ts';
import { type BvhCaster, createBvhCaster } from '../../src/entries/compute.ts';
import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import { defineCheck, inRounds, type Problem, type Run } from '../runner/check.ts';
import type { Operation } from '../runner/operation.ts';
import { readBack, submitChecked } from '../runner/read-back.ts';
import { elementsOf, packed, type Twin } from '../runner/twin.ts';
import raycasts, { isSliver, judgeTies, pointsOf } from './raycast.ts';
import { checkNormals, NORMAL_BOUNDS } from './shared/normals.ts';

const K = 32;
const CASES_PER_ROUND = 1024;
const MASKS = [1, 2 ** 31, 6, 2 ** 31 + 3];
const [atBoxes, atSpheres, atTriangles] = raycasts;

/** What is wrong with one hit on a mesh, given the triangles that it hit and that the CPU did, if they hit any. */
export function judgeHit(
  ray: Float32Array,
  t: number,
  hit: readonly number[],
  expected: readonly number[],
): Problem {
  const index = [hit.length > 0 ? 0 : bulk.NO_HIT];
  return atTriangles.judge({ index, t: [t] }, ray, Float32Array.from([hit, expected].flat()));
}

/** What is wrong with nearest points, given the CPU's. `reach` is the size of the numbers that they come from. */
export function judgeClosest(
  found: bulk.BvhClosest,
  points: Float32Array,
  bvh: bulk.Bvh | bulk.InstanceBvh,
  reach: number,
  options?: bulk.BvhQueryOptions,
): Problem {
  const slack = K * 2 ** -23 * reach;
  const expected = bulk.closestInBvh(points, bvh, undefined, options).distance;
  const offSurface = bulk.closestInBvh(found.point, bvh, undefined, options).distance;
  const wrong = elementsOf(points, 3).findIndex((p, i) => {
    const errors = [
      found.distance[i] - expected[i],
      offSurface[i],
      math.vec3Distance(p, found.point.subarray(3 * i)) - expected[i],
    ];
    return !errors.every((error) => Math.abs(error) <= slack);
  });
  return wrong < 0
    ? undefined
    : `point ${wrong} is ${expected[wrong]} from the nearest item, not ${found.distance[wrong]}`;
}

/** A cast on buffers. Its output is one buffer, with four words for each ray of eight. */
async function castOnBuffers(
  { device, resources }: Run,
  caster: BvhCaster,
  rays: Float32Array,
): Promise<bulk.Hits> {
  const [given, out] = [resources.upload(rays), resources.buffer(rays.byteLength / 2)];
  await submitChecked(device, (encoder) => caster.encode.raycast(encoder, given, out));
  const bytes = await readBack(device, out);
  return {
    index: new Uint32Array(bytes).filter((_, i) => i % 4 === 0),
    t: new Float32Array(bytes).filter((_, i) => i % 4 === 1),
  };
}

const largest = (...arrays: Float32Array[]): number =>
  Math.max(...arrays.map((array) => array.reduce((most, x) => Math.max(most, Math.abs(x) || 0), 0)));

/** The first hit whose `u` and `v` are not where the ray meets its triangle. A miss, or another item, has zeros. */
function judgeWeights(
  { index, t, u, v }: bulk.BvhHits,
  rays: Float32Array,
  triangles: Float32Array | undefined,
): Problem {
  const wrong = elementsOf(rays, 8).findIndex((ray, i) => {
    if (!triangles || index[i] === bulk.NO_HIT) return u[i] !== 0 || v[i] !== 0;
    const corners = elementsOf(triangles.subarray(9 * index[i], 9 * index[i] + 9), 3);
    const [a, b, c] = corners.map((corner) => math.vec3Subtract(corner, ray));
    const point = math.vec3AddScaled(
      math.vec3AddScaled(math.vec3Scale(a, 1 - u[i] - v[i]), b, u[i]),
      c,
      v[i],
    );
    const reach = Math.max(...[a, b, c].map((corner) => math.vec3Length(corner)));
    // As for rayIntersectTriangle, the bound grows with the triangle's length over the width that the ray sees.
    const [ab, ac] = [b, c].map((corner) => math.vec3Subtract(corner, a));
    const seen = Math.abs(math.vec3Dot(math.vec3Cross(ab, ac), math.vec3Normalize(ray.subarray(3))));
    const bound = (K * 2 ** -23 * reach * (math.vec3Dot(ab, ab) + math.vec3Dot(ac, ac))) / seen;
    return !(math.vec3Distance(point, math.vec3Scale(ray.subarray(3), t[i])) <= bound);
  });
  return wrong < 0 ? undefined : `ray ${wrong} has u = ${u[wrong]} and v = ${v[wrong]}`;
}

/** Whether the triangle, if there is one, faces along the direction by more than any rounding. */
function isBackFace(triangle: Float32Array, direction: Float32Array): boolean {
  const [a, b, c] = pointsOf(triangle);
  if (!a || isSliver([a, b, c])) return false;
  return math.vec3Dot(math.triangleNormal(a, b, c), math.vec3Normalize(direction)) > 1e-3;
}

/** A limit must keep what is within it, even just, and turn the rest into misses. So must a point that is not finite. */
async function checkLimit(
  caster: BvhCaster,
  points: Float32Array,
  unlimited: bulk.BvhClosest,
): Promise<Problem> {
  const { distance } = unlimited;
  const maxDistance = distance.toSorted()[distance.length >> 1];
  const spoiled = points.map((x, i) =>
    i < 18 && i % 3 === Math.floor(i / 3) % 3 ? [NaN, Infinity][i & 1] : x,
  );
  const limited = await caster.closest(spoiled, undefined, { maxDistance });
  const answerOf = (found: bulk.BvhClosest, i: number): string =>
    [found.index[i], found.point.subarray(3 * i, 3 * i + 3), found.distance[i]].join();
  const miss = [bulk.NO_HIT, 0, 0, 0, math.F32_MAX].join();
  const wrong = distance.findIndex(
    (gap, i) => answerOf(limited, i) !== (i < 6 || gap > maxDistance ? miss : answerOf(unlimited, i)),
  );
  return wrong < 0 ? undefined : `within ${maxDistance}, point ${wrong} gives ${answerOf(limited, wrong)}`;
}

async function checkRound(
  cast: Twin,
  key: keyof typeof NORMAL_BOUNDS,
  run: Run,
  round: number,
): Promise<Problem[]> {
  const { device, resources, random } = run;
  // The first of the brute-force scenes has few rays, so it comes last.
  const [rays, items] = cast.draw(random, round + 1) as Float32Array[];
  const bvh = bulk.createBvh({ [key]: items } as bulk.BvhItems);
  const width = items.length / bvh.count;
  const caster = resources.keep(createBvhCaster(device, bvh));
  const levels = {
    bulk: bulk.raycastBvh(rays, bvh),
    compute: await caster.raycast(rays),
    encode: await castOnBuffers(run, caster, rays),
  };
  const problems = Object.entries(levels).map(([level, hits]) =>
    cast.judge(hits, rays, items)?.replace(/^/, `${level}: `),
  );
  problems.push(judgeWeights(levels.compute, rays, cast === atTriangles ? items : undefined));
  for (const cullBackFaces of cast === atTriangles ? [false, true] : [false]) {
    const { index } = cullBackFaces
      ? await caster.raycast(rays, undefined, { cullBackFaces })
      : levels.compute;
    if (
      cullBackFaces &&
      index.some((at, i) => isBackFace(items.subarray(9 * at, 9 * at + 9), rays.subarray(8 * i + 3)))
    )
      problems.push('back faces are hit');
    const any = await caster.raycastAny(rays, undefined, { cullBackFaces });
    if (any.some((flag, i) => flag !== Number(index[i] !== bulk.NO_HIT)))
      problems.push('raycastAny disagrees with raycast');
  }
  const points = Float32Array.from(
    elementsOf(rays, 8).flatMap((ray) => (ray.some(Number.isNaN) ? [] : [ray[0], ray[1], ray[2]])),
  );
  const closest = await caster.closest(points);
  problems.push(judgeTies(closest.index, items, width));
  // A nearest point is exactly on its box, so a search that looks no farther at all must find the same as the CPU's.
  if (cast === atBoxes) {
    const { index } = await caster.closest(closest.point, undefined, { maxDistance: 0 });
    if (index.join() !== bulk.closestInBvh(closest.point, bvh).index.join())
      problems.push('a point that is on a box does not find the first such box');
  }
  return [
    ...problems,
    judgeClosest(closest, points, bvh, largest(points, items)),
    await checkLimit(caster, points, closest),
    await checkNormals(caster, bvh, rays, NORMAL_BOUNDS[key], (index) =>
      items.subarray(width * index, width * (index + 1)),
    ),
  ];
}

/** A soup of triangles under turns, uneven scales, a mirror, a shear and a matrix that flattens it, with masks. */
async function checkInstances({ device, resources, random }: Run): Promise<Problem[]> {
  const site: domains.Site = { center: [0, 0, 0], size: 1 };
  const positions = packed(60, () =>
    domains.triangleAt(random, { center: domains.pointAt(random, site), size: 0.4 }).flat(),
  );
  // The last triangles lie in the plane x = 0, apart from the rest, so that some of the tree's boxes are flat.
  for (let i = 48 * 9; i < positions.length; i += 3) positions.set([0, positions[i + 1] + 3], i);
  const scales: math.Vec3[] = [
    [1, 1, 1],
    [-1, 2, 1],
    [1, 1, 0],
    ...Array.from({ length: 9 }, () => domains.near(random, [1, 1, 1], 0.7)),
  ];
  const matrices = Float32Array.from(
    scales.flatMap((scale) => [
      ...math.mat4FromRotationTranslationScale(
        domains.unitQuats(random),
        domains.near(random, [0, 0, 0], 2),
        scale,
      ),
    ]),
  );
  // The last is sheared.
  matrices.set(math.vec3Add(matrices.subarray(-16), matrices.subarray(-12)), matrices.length - 16);
  // The first two instances have later twins, which must lose every tie. A mask of 0 hides another from all.
  const masks = Uint32Array.from(scales, (_, i) => (i === 5 ? 0 : MASKS[i % MASKS.length]));
  const bvh = bulk.createInstanceBvh([bulk.createBvh({ positions })], {
    meshes: 0,
    matrices: Float32Array.of(...matrices, ...matrices.subarray(0, 32)),
    masks: Uint32Array.of(...masks, ...masks.subarray(0, 2)),
  });
  const rays = packed(256, () => [
    ...domains.near(random, [0, 0, 0], 5),
    ...domains.unitVec3s(random),
    0,
    Infinity,
  ]);
  const world = bulk.mat4TransformPoint(
    { data: matrices, each: positions.length / 3 },
    { data: positions, repeat: true },
  );
  const cornersOf = ({ index, instance }: Record<'index' | 'instance', Uint32Array>, i: number): number[] => {
    const at = instance[i] * positions.length + 9 * index[i];
    return [...world.subarray(at, at + 9)];
  };
  const caster = resources.keep(createBvhCaster(device, bvh));
  const problems = [];
  const mask = random.pick(MASKS);
  for (const options of [{}, { cullBackFaces: true }, { mask }] as bulk.BvhRayOptions[]) {
    const { cullBackFaces, mask: seen = -1 } = options;
    const expected = bulk.raycastBvh(rays, bvh, undefined, options);
    const hits = await caster.raycast(rays, undefined, options);
    const any = await caster.raycastAny(rays, undefined, options);
    if (any.some((flag, i) => flag !== Number(hits.index[i] !== bulk.NO_HIT)))
      problems.push('raycastAny disagrees with raycast');
    if (hits.instance.some((instance) => instance < masks.length && !(masks[instance] & seen)))
      problems.push('an instance is hit that shares no bit with the mask');
    problems.push(
      ...elementsOf(rays, 8).map((ray, i) =>
        judgeHit(ray, hits.t[i], cornersOf(hits, i), cornersOf(expected, i)),
      ),
    );
    if (hits.instance.some((instance, i) => instance >= scales.length && hits.index[i] !== bulk.NO_HIT))
      problems.push('a tie must take the lower instance');
    if (hits.instance.some((instance, i) => instance !== bulk.NO_HIT && hits.index[i] === bulk.NO_HIT))
      problems.push('a miss must have no instance');
    if (cullBackFaces && hits.t.filter((t, i) => t < expected.t[i] - 1e-3).length > 1)
      problems.push('back faces are hit');
  }
  const points = rays.filter((_, i) => i % 8 < 3);
  for (const options of [{}, { mask }]) {
    const closest = await caster.closest(points, undefined, options);
    problems.push(judgeClosest(closest, points, bvh, largest(points, world), options));
  }
  const placed = (index: number, instance: number): Float32Array =>
    world.subarray(instance * positions.length + 9 * index);
  return [...problems, await checkNormals(caster, bvh, rays, NORMAL_BOUNDS.positions, placed)];
}

function checkOf(kind: string, runRound: (run: Run, round: number) => Promise<Problem[]>): Operation {
  return defineCheck({
    name: `bvh of ${kind}`,
    rule: `${atTriangles.rule}; a nearest point is within ${K} × 2^-23 × the largest coordinate of the surface and of the least distance; a normal is within ${K} × 2^-23 of the CPU's, times a triangle's flatness or a sphere's distance over its radius and the ray's steepness`,
    reason: 'Boxes are grown by more than the test of one item rounds, so the tree adds no error of its own.',
    run: (run) => inRounds(run, CASES_PER_ROUND, runRound),
  });
}

export default [
  checkOf('boxes', (...rest) => checkRound(atBoxes, 'aabbs', ...rest)),
  checkOf('spheres', (...rest) => checkRound(atSpheres, 'spheres', ...rest)),
  checkOf('triangles', (...rest) => checkRound(atTriangles, 'positions', ...rest)),
  checkOf('instances', checkInstances),
];
