// Trees of spheres and of boxes, against Rapier's world and against no tree.

import RAPIER from '@dimforge/rapier3d-simd-compat';
import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import type { Cell } from '../matrix.ts';
import { boxesAround, shuffledSpheres } from '../../tests/support/data.ts';
import { castWithRapier, closestWithRapier, worldOfRapier } from './peers.ts';
import { drawn, pointIn, raysIn } from './queries.ts';

export const CLOUD: math.Aabb = { min: [-100, -100, -100], max: [100, 100, 100] };
const QUERIES = 1000;
/** Past this many items, casting with no tree takes too long to be worth timing. */
const MOST_WITHOUT_TREE = 1000;

function turningCamera(degrees: number): math.Frustum[] {
  const projection = math.mat4PerspectiveDegWebGPU(degrees, 16 / 9, 0.1, 1000);
  return Array.from({ length: 16 }, (_, i) => {
    const view = math.mat4LookAt([0, 0, 0], [Math.sin(0.4 * i), 0.1, Math.cos(0.4 * i)], [0, 1, 0]);
    return math.frustumFromMatrix(math.mat4Multiply(projection, view));
  });
}

export async function* solidCells(kind: 'spheres' | 'boxes', count: number): AsyncGenerator<Cell> {
  // The fewer they are the larger, so that about as many rays hit.
  const growth = Math.sqrt(1e5 / count);
  const spheres = shuffledSpheres(count).map((x, at) => (at % 4 === 3 ? growth * x : x));
  const items = kind === 'spheres' ? spheres : boxesAround(spheres);
  const bvh = bulk.createBvh(kind === 'spheres' ? { spheres } : { aabbs: items });
  const [cast, cull] =
    kind === 'spheres' ? [bulk.raycastSpheres, bulk.cullSpheres] : [bulk.raycastAabbs, bulk.cullAabbs];
  const world = await worldOfRapier(() =>
    Array.from({ length: count }, (_, i) => {
      const [x, y, z, r] = spheres.subarray(4 * i);
      const shape = kind === 'spheres' ? RAPIER.ColliderDesc.ball(r) : RAPIER.ColliderDesc.cuboid(r, r, r);
      return shape.setTranslation(x, y, z);
    }),
  );

  const rays = raysIn(CLOUD, QUERIES);
  const hits = bulk.raycastBvh(rays, bvh);
  const castAll = { count: QUERIES, twinmath: () => bulk.raycastBvh(rays, bvh, hits).t, tolerance: 1e-3 };
  yield { work: 'Rays', ...castAll, peers: { Rapier: castWithRapier(world, rays) } };
  if (count <= MOST_WITHOUT_TREE)
    yield { work: 'Rays, against no tree', ...castAll, peers: { 'brute force': () => cast(rays, items).t } };

  const points = drawn(QUERIES, (random) => pointIn(CLOUD, random));
  const nearest = bulk.closestInBvh(points, bvh);
  yield {
    work: 'Nearest points',
    count: QUERIES,
    twinmath: () => bulk.closestInBvh(points, bvh, nearest).distance,
    peers: { Rapier: closestWithRapier(world, points) },
  };
  world.free();

  const out = new Uint32Array(count);
  for (const [share, degrees] of [
    ['10%', 60],
    ['1%', 17],
  ] as const) {
    const frustums = turningCamera(degrees);
    yield {
      work: `A cull that keeps ${share}`,
      count: frustums.length,
      twinmath: () => frustums.map((frustum) => bulk.cullBvh(frustum, bvh, out).length),
      peers: { 'brute force': () => frustums.map((frustum) => cull(frustum, items, out).length) },
    };
  }
}
