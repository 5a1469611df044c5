// A tree must change nothing but the speed. So its casts face the judge of the brute-force casts, on their scenes.

import * as bulk from '../../src/entries/bulk.ts';
import { type BvhCaster, createBvhCaster } from '../../src/entries/compute.ts';
import { COPY_DST, COPY_SRC, STORAGE } from '../../src/compute/flags.ts';
import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import type { Operation } from '../runner/operation.ts';
import { Random } from '../runner/random.ts';
import { readBack, submitChecked } from '../runner/read-back.ts';
import { elementsOf, packed, type Twin } from '../runner/twin.ts';
import raycasts from './raycast.ts';

const K = 32;
const CASES_PER_ROUND = 1024;
const [atBoxes, atSpheres, atTriangles] = raycasts;

/** What is wrong with one hit on a mesh, given the triangles that it hit and that the CPU did, if they hit any. */
export function judgeHit(
  ray: Float32Array,
  t: number,
  hit: readonly number[],
  expected: readonly number[],
): string | undefined {
  const index = [hit.length > 0 ? 0 : bulk.NO_HIT];
  return atTriangles.judge({ index, t: [t] }, ray, Float32Array.from([hit, expected, hit, expected].flat()));
}

/** What is wrong with nearest points, given the CPU's. `reach` is the size of the numbers that they come from. */
export function judgeClosest(
  found: bulk.BvhClosest,
  points: Float32Array,
  bvh: bulk.Bvh | bulk.InstanceBvh,
  reach: number,
): string | undefined {
  const slack = K * 2 ** -23 * reach;
  const expected = bulk.closestInBvh(points, bvh).distance;
  const offSurface = bulk.closestInBvh(found.point, bvh).distance;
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

/** A cast on buffers, whose hits come back in one. */
async function castOnBuffers(device: GPUDevice, caster: BvhCaster, rays: Float32Array): Promise<bulk.Hits> {
  const [given, out] = [1, 0.5].map((share) =>
    device.createBuffer({ size: share * rays.byteLength, usage: STORAGE | COPY_DST | COPY_SRC }),
  );
  try {
    device.queue.writeBuffer(given, 0, rays.slice());
    await submitChecked(device, (encoder) => caster.encode.raycast(encoder, given, out));
    const bytes = await readBack(device, out);
    return {
      index: new Uint32Array(bytes).filter((_, i) => i % 4 === 0),
      t: new Float32Array(bytes).filter((_, i) => i % 4 === 1),
    };
  } finally {
    for (const buffer of [given, out]) buffer.destroy();
  }
}

const largest = (...arrays: Float32Array[]): number =>
  Math.max(...arrays.map((array) => array.reduce((most, x) => Math.max(most, Math.abs(x)), 0)));

async function checkRound(
  device: GPUDevice,
  cast: Twin,
  key: string,
  random: Random,
  round: number,
): Promise<(string | undefined)[]> {
  // The first of the brute-force scenes has a single ray, so it comes last.
  const [rays, items] = cast.draw(random, round + 2) as Float32Array[];
  const bvh = bulk.createBvh({ [key]: items } as bulk.BvhItems);
  const caster = createBvhCaster(device, bvh);
  try {
    const levels = {
      bulk: bulk.raycastBvh(rays, bvh),
      compute: await caster.raycast(rays),
      encode: await castOnBuffers(device, caster, rays),
    };
    const problems = Object.entries(levels).map(([level, hits]) =>
      cast.judge(hits, rays, items)?.replace(/^/, `${level}: `),
    );
    const any = await caster.raycastAny(rays);
    if (any.some((flag, i) => flag !== Number(levels.compute.index[i] !== bulk.NO_HIT)))
      problems.push('raycastAny disagrees with raycast');
    const points = rays.filter((_, i) => i % 8 < 3);
    return [...problems, judgeClosest(await caster.closest(points), points, bvh, largest(points, items))];
  } finally {
    caster.destroy();
  }
}

/** A soup of triangles under turns, uneven scales, a mirror and a matrix that flattens it. */
async function checkInstances(device: GPUDevice, random: Random): Promise<(string | undefined)[]> {
  const site: domains.Site = { center: [0, 0, 0], size: 1 };
  const positions = packed(60, () =>
    domains.triangleAt(random, { center: domains.pointAt(random, site), size: 0.4 }).flat(),
  );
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
  const bvh = bulk.createInstanceBvh([bulk.createBvh({ positions })], { meshes: 0, matrices });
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
  const caster = createBvhCaster(device, bvh);
  try {
    const problems = [];
    for (const cullBackFaces of [false, true]) {
      const expected = bulk.raycastBvh(rays, bvh, undefined, { cullBackFaces });
      const hits = await caster.raycast(rays, undefined, { cullBackFaces });
      problems.push(
        ...elementsOf(rays, 8).map((ray, i) =>
          judgeHit(ray, hits.t[i], cornersOf(hits, i), cornersOf(expected, i)),
        ),
      );
      if (cullBackFaces && hits.t.filter((t, i) => t < expected.t[i] - 1e-3).length > 1)
        problems.push('back faces are hit');
    }
    const points = rays.filter((_, i) => i % 8 < 3);
    return [...problems, judgeClosest(await caster.closest(points), points, bvh, largest(points, world))];
  } finally {
    caster.destroy();
  }
}

function checkOf(
  kind: string,
  run: (device: GPUDevice, random: Random, round: number) => Promise<(string | undefined)[]>,
): Operation {
  const name = `bvh of ${kind}`;
  return {
    name,
    rule: `${atTriangles.rule}; a nearest point is within ${K} × 2^-23 × the largest coordinate of the surface and of the least distance`,
    reason: 'Boxes are grown by more than the test of one item rounds, so the tree adds no error of its own.',
    async check(device, seed, cases) {
      const random = new Random(seed, name);
      const problems: string[] = [];
      for (let round = 0; round * CASES_PER_ROUND < cases && problems.length === 0; round++)
        problems.push(
          ...(await run(device, random, round)).flatMap((problem) =>
            problem ? `round ${round}: ${problem}` : [],
          ),
        );
      return problems.slice(0, 5);
    },
  };
}

export default [
  checkOf('boxes', (device, ...rest) => checkRound(device, atBoxes, 'aabbs', ...rest)),
  checkOf('spheres', (device, ...rest) => checkRound(device, atSpheres, 'spheres', ...rest)),
  checkOf('triangles', (device, ...rest) => checkRound(device, atTriangles, 'positions', ...rest)),
  checkOf('instances', checkInstances),
] as readonly Operation[];
