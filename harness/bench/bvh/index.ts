// The BVH against three-mesh-bvh and Rapier on real meshes. Each mesh's answers are checked before it is timed.

import { CENTER, SAH } from 'three-mesh-bvh';
import { frustumFromMatrix, mat4LookAt, mat4Multiply, mat4PerspectiveDegWebGPU } from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { type Mesh, MESHES, queriesFor } from '../../tests/support/meshes.ts';
import { checkAgreement, fastest, race } from '../race.ts';
import { shuffledSpheres } from '../scene.ts';
import { figure, printTable, versus } from '../table.ts';
import { buildWithThree, casterOfRapier, castWithThree, closestWithThree } from './peers.ts';

type Row = Record<string, string>;

/** The coherent ones are a picture of 256 × 256. */
const RAYS = 65_536;
const POINTS = 1000;
/** Of each kind, for brute force. */
const CHECKED_RAYS = 300;
const ROUNDS = 5;

const newHits = (count: number): bulk.BvhHits => ({
  index: new Uint32Array(count),
  t: new Float32Array(count),
  u: new Float32Array(count),
  v: new Float32Array(count),
});

/** `times` are in milliseconds, and are shown times `scale`. */
function rowOf(
  work: string,
  times: Record<string, number>,
  peers: string[],
  target?: number,
  scale = 1,
): Row {
  const [peer, time] = fastest(times, peers);
  return {
    Work: work,
    twinmath: figure(scale * times.twinmath),
    Peer: `${figure(scale * time)} ${peer}`,
    '×': target ? versus(time / times.twinmath, target) : (time / times.twinmath).toFixed(2),
  };
}

/** A peer's test is not watertight, so it may see an edge otherwise. One ray in a thousand is allowed for that. */
function checkPeer(peer: string, actual: Float32Array, expected: Float32Array): void {
  const { length } = expected.filter((t, i) => !(Math.abs(actual[i] - t) <= 1e-4 * t));
  if (length > expected.length / 1000)
    throw new Error(`${peer} disagrees on ${length} of ${expected.length} rays`);
  if (length > 0) console.log(`${peer} disagrees on ${length} of ${expected.length} rays.`);
}

async function measureMesh(name: string, mesh: Mesh): Promise<void> {
  const bvh = bulk.createBvh(mesh);
  const queries = queriesFor(mesh, RAYS);
  for (const all of [queries.coherent, queries.random, queries.atVertices]) {
    const rays = all.filter((_, i) => (i >> 3) % Math.floor(RAYS / CHECKED_RAYS) === 0);
    const [hits, expected] = [bulk.raycastBvh(rays, bvh), bulk.raycastTriangles(rays, mesh)];
    for (const field of ['index', 't'] as const)
      checkAgreement(`raycastBvh's ${field}`, hits[field], expected[field], 0);
  }
  const [center, sah] = [buildWithThree(mesh, CENTER), buildWithThree(mesh, SAH)];
  const castWithRapier = await casterOfRapier(mesh);
  const [THREE_CENTER, THREE_SAH] = ['three-mesh-bvh CENTER', 'three-mesh-bvh SAH'];
  const rows = [
    rowOf(
      'Build, ms',
      await race(
        { twinmath: () => bulk.createBvh(mesh), [THREE_CENTER]: () => buildWithThree(mesh, CENTER) },
        ROUNDS,
      ),
      [THREE_CENTER],
      1.5,
    ),
    rowOf(
      'Refit, ms',
      await race({ twinmath: () => bvh.refit(mesh), [THREE_CENTER]: () => center.refit() }, ROUNDS),
      [THREE_CENTER],
      1.8,
    ),
  ];

  const [hits, distances] = [newHits(RAYS), new Float32Array(RAYS)];
  for (const [kind, target] of [
    ['coherent', 5],
    ['random', 3.5],
  ] as const) {
    const rays = queries[kind];
    const peers = {
      [THREE_CENTER]: () => castWithThree(center, rays, distances),
      [THREE_SAH]: () => castWithThree(sah, rays, distances),
      Rapier: () => castWithRapier(rays, distances),
    };
    for (const [peer, cast] of Object.entries(peers))
      checkPeer(peer, cast(), bulk.raycastBvh(rays, bvh, hits).t);
    const [ray, hit] = [new Float32Array(8), newHits(1)];
    const singly = (): void => {
      for (let at = 0; at < rays.length; at += 8) {
        for (let k = 0; k < 8; k++) ray[k] = rays[at + k];
        bulk.raycastBvh(ray, bvh, hit);
      }
    };
    const times = await race({ twinmath: () => bulk.raycastBvh(rays, bvh, hits), singly, ...peers }, ROUNDS);
    rows.push(
      rowOf(`A ${kind} ray, µs`, times, [THREE_CENTER, THREE_SAH], target, 1000 / RAYS),
      rowOf('The same', times, ['Rapier'], 2.5, 1000 / RAYS),
      rowOf(
        'The same, a call each',
        { ...times, twinmath: times.singly },
        [THREE_CENTER, THREE_SAH],
        undefined,
        1000 / RAYS,
      ),
    );
  }

  const points = queries.points.subarray(0, 3 * POINTS);
  const closest = bulk.closestInBvh(points, bvh);
  const gaps = new Float32Array(POINTS);
  checkAgreement(
    "three-mesh-bvh's nearest points",
    closestWithThree(sah, points, gaps),
    closest.distance,
    1e-6,
  );
  const times = await race(
    {
      twinmath: () => bulk.closestInBvh(points, bvh, closest),
      [THREE_CENTER]: () => closestWithThree(center, points, gaps),
      [THREE_SAH]: () => closestWithThree(sah, points, gaps),
    },
    ROUNDS,
  );
  rows.push(rowOf('A nearest point, µs', times, [THREE_CENTER, THREE_SAH], 4.5, 1000 / POINTS));
  printTable(
    `BVH of the ${name}: ${bvh.count} triangles, ${figure(bvh.byteLength / bvh.count)} bytes each; hits equal brute force`,
    rows,
  );
}

async function measureCull(): Promise<void> {
  const spheres = shuffledSpheres(1_000_000);
  const bvh = bulk.createBvh({ spheres });
  const out = new Uint32Array(bvh.count);
  const rows = [];
  for (const [degrees, target] of [
    [60, 4],
    [17, 12],
  ]) {
    const turn = Array.from({ length: 16 }, (_, i) =>
      frustumFromMatrix(
        mat4Multiply(
          mat4PerspectiveDegWebGPU(degrees, 16 / 9, 0.1, 1000),
          mat4LookAt([0, 0, 0], [Math.sin(0.4 * i), 0.1, Math.cos(0.4 * i)], [0, 1, 0]),
        ),
      ),
    );
    let visible = 0;
    for (const frustum of turn) {
      checkAgreement('cullBvh', bulk.cullBvh(frustum, bvh), bulk.cullSpheres(frustum, spheres), 0);
      visible += bulk.cullBvh(frustum, bvh, out).length / turn.length;
    }
    const times = await race(
      {
        twinmath: () => turn.forEach((frustum) => bulk.cullBvh(frustum, bvh, out)),
        cullSpheres: () => turn.forEach((frustum) => bulk.cullSpheres(frustum, spheres, out)),
      },
      ROUNDS,
    );
    rows.push(
      rowOf(
        `${figure((100 * visible) / bvh.count)}% visible, ms`,
        times,
        ['cullSpheres'],
        target,
        1 / turn.length,
      ),
    );
  }
  printTable('cullBvh of a million spheres, with a turning camera', rows);
}

/** Runs the meshes, or the cull, whose names have `filter` in them. */
export default async function run(filter = ''): Promise<void> {
  const all = [...Object.keys(MESHES), 'cull'];
  const names = all.filter((name) => name.includes(filter));
  if (names.length === 0)
    throw new Error(`Nothing has "${filter}" in its name. Choose from: ${all.join('; ')}`);
  for (const name of names) await (name === 'cull' ? measureCull() : measureMesh(name, await MESHES[name]()));
}
