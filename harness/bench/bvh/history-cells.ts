// Trees that have been edited or wrapped, each against the tree that a user could have built instead. A ratio near 1 is
// the aim here.

import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { loadRoom } from '../../tests/support/meshes.ts';
import type { Cell, Contender } from '../matrix.ts';
import { randomFloats, shuffledSpheres } from '../../tests/support/data.ts';
import { knot, scattered } from './instance-cells.ts';
import { drawn, pointIn, raysIn } from './queries.ts';
import { CLOUD } from './solid-cells.ts';

const QUERIES = 1000;
const INSTANCES = 10_000;
const SPHERES = 20_000;

function raysOn(work: string, edited: bulk.Bvh | bulk.InstanceBvh, fresh: bulk.Bvh | bulk.InstanceBvh): Cell {
  const rays = raysIn(CLOUD, QUERIES);
  const [twinmath, peer] = [edited, fresh].map((tree): Contender => {
    const hits = bulk.raycastBvh(rays, tree);
    return () => bulk.raycastBvh(rays, tree, hits).t;
  });
  return { work, count: QUERIES, twinmath, peers: { 'a fresh tree': peer } };
}

function drifted(): Cell {
  const spheres = shuffledSpheres(SPHERES);
  const steps = randomFloats(spheres.length, -0.3, 0.3, 2).map((x, at) => (at % 4 === 3 ? 0 : x));
  const bvh = bulk.createBvh({ spheres });
  for (let frame = 0; frame < 300; frame++) bvh.refit({ spheres: bulk.vec4Add(spheres, steps, spheres) });
  return raysOn('Rays on 20,000 spheres that drifted for 300 frames', bvh, bulk.createBvh({ spheres }));
}

function* editedInstances(): Generator<Cell> {
  const { bvh } = knot();
  const place = (matrices: Float32Array): bulk.InstanceBvh =>
    bulk.createInstanceBvh([bvh], { meshes: 0, matrices });
  const matrices = scattered(INSTANCES);
  const fresh = place(matrices);

  const shown = place(matrices.map(() => NaN));
  shown.refit({ matrices });
  yield raysOn('Rays on 10,000 instances that were built hidden', shown, fresh);

  const parked = bulk.mat4FromScale(new Float32Array(3 * INSTANCES));
  yield raysOn(
    'The same, beside 10,000 of scale 0',
    place(Float32Array.from([...matrices, ...parked])),
    fresh,
  );

  const one = { ids: [7], matrices: matrices.subarray(16 * 7, 16 * 8) };
  yield {
    work: 'Moving one of 10,000 instances',
    count: 100,
    twinmath: () => void Array.from({ length: 100 }, () => fresh.refit(one)),
    peers: { 'refitting all': () => void Array.from({ length: 100 }, () => fresh.refit({ matrices })) },
  };
}

async function wrapped(): Promise<Cell> {
  const room = await loadRoom();
  const bvh = bulk.createBvh(room);
  const box = bulk.boundsOfPoints(room.positions);
  const points = drawn(QUERIES, (random) => pointIn(box, random));
  const world = bulk.createInstanceBvh([bvh], { meshes: 0, matrices: math.mat4Identity() });
  const [twinmath, peer] = [world, bvh].map((tree): Contender => {
    const out = bulk.closestInBvh(points, tree);
    return () => bulk.closestInBvh(points, tree, out).distance;
  });
  return {
    work: 'Nearest points in one instance of a room',
    count: QUERIES,
    twinmath,
    peers: { 'its mesh': peer },
  };
}

export async function* historyCells(): AsyncGenerator<Cell> {
  yield drifted();
  yield await wrapped();
  yield* editedInstances();
}
