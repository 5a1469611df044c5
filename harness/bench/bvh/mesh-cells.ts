// Every query on one mesh, against three-mesh-bvh and Rapier.

import RAPIER from '@dimforge/rapier3d-simd-compat';
import { CENTER, type MeshBVH, SAH } from 'three-mesh-bvh';
import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { near, unitVec3s } from '../../../parity/domains/basic.ts';
import type { Random } from '../../../parity/runner/random.ts';
import { type Mesh, queriesFor } from '../../tests/support/meshes.ts';
import type { Cell, Contender } from '../matrix.ts';
import { checkAgreement } from '../race.ts';
import { characterCells } from './character-cells.ts';
import * as peers from './peers.ts';
import { drawn, type Floats, kept, pointIn, raysIn } from './queries.ts';

const RAYS = 4096;
const SHAPES = 1000;
/** Of each kind, for brute force. */
const CHECKED_RAYS = 64;

interface Subject {
  readonly mesh: Mesh;
  readonly bvh: bulk.Bvh;
  readonly box: math.ReadonlyAabb;
  /** A hundredth of the box's diagonal, which is about 10 cm in a room. */
  readonly unit: number;
  readonly collider: RAPIER.Collider;
  /** The same work on three-mesh-bvh's quickest tree to build, and on its best. */
  readonly withThree: (contender: (tree: MeshBVH) => Contender) => Record<string, Contender>;
}

function* rayCells({ mesh, bvh, box, unit, collider, withThree }: Subject): Generator<Cell> {
  const { coherent, random } = queriesFor(mesh, RAYS);
  const inside = raysIn(box, RAYS);
  const cellOf = (work: string, rays: Floats | Float64Array, twinmath: Contender): Cell => ({
    work,
    count: RAYS,
    twinmath,
    peers: {
      ...withThree((tree) => peers.castWithThree(tree, rays)),
      Rapier: peers.castWithRapier(collider, rays),
    },
  });
  for (const [work, rays] of Object.entries({
    "A camera's rays, from outside": coherent,
    'Random rays, from outside': random,
    'Rays from inside': inside,
    'Short rays': raysIn(box, RAYS, 5 * unit),
    'Rays straight down': raysIn(box, RAYS, Infinity, [0, -1, 0]),
    'Rays in f64': Float64Array.from(inside),
  })) {
    const hits = bulk.raycastBvh(rays, bvh);
    const expected = bulk.raycastTriangles(rays.subarray(0, 8 * CHECKED_RAYS), mesh);
    for (const field of ['index', 't'] as const)
      checkAgreement(`${work}: ${field}`, hits[field].subarray(0, CHECKED_RAYS), expected[field], 0);
    yield cellOf(work, rays, () => bulk.raycastBvh(rays, bvh, hits).t);
  }
  const ray = new Float32Array(8);
  const hit = bulk.raycastBvh(ray, bvh);
  for (const out of [hit, undefined]) {
    const singly = peers.eachOf(inside, 8, (at) => {
      for (let k = 0; k < 8; k++) ray[k] = inside[at + k];
      return bulk.raycastBvh(ray, bvh, out).t[0];
    });
    yield cellOf(`One ray a call, ${out ? 'with' : 'without'} out`, inside, singly);
  }
  const withNormals = { t: new Float32Array(RAYS), normal: new Float32Array(3 * RAYS) };
  yield cellOf('Rays with normals', inside, () => bulk.raycastBvh(inside, bvh, withNormals).t);
  yield {
    work: 'All the hits of a ray',
    count: RAYS,
    twinmath: peers.eachOf(inside, 8, (at) => bulk.raycastBvhAll(inside.subarray(at, at + 8), bvh).t.length),
    peers: withThree((tree) => peers.castAllWithThree(tree, inside)),
  };
  const flags = new Uint32Array(RAYS);
  yield {
    work: 'Any hit',
    count: RAYS,
    twinmath: () => bulk.raycastBvhAny(inside, bvh, flags),
    peers: { Rapier: peers.castWithRapier(collider, inside, true) },
  };
}

function nearSurface({ mesh: { positions }, unit }: Subject, random: Random): number[] {
  const at = 3 * random.integer(0, positions.length / 3 - 1);
  return near(random, [positions[at], positions[at + 1], positions[at + 2]], unit);
}

function* closestCells(subject: Subject): Generator<Cell> {
  const { bvh, box, collider, withThree } = subject;
  for (const [work, points] of Object.entries({
    'Nearest points, from anywhere': drawn(SHAPES, (random) => pointIn(box, random)),
    'Nearest points, from close by': drawn(SHAPES, (random) => nearSurface(subject, random)),
  })) {
    const out = bulk.closestInBvh(points, bvh);
    yield {
      work,
      count: SHAPES,
      twinmath: () => bulk.closestInBvh(points, bvh, out).distance,
      peers: {
        ...withThree((tree) => peers.closestWithThree(tree, points)),
        Rapier: peers.closestWithRapier(collider, points),
      },
    };
  }
}

function* overlapCells(subject: Subject): Generator<Cell> {
  const { bvh, unit, withThree } = subject;
  const out = new Uint32Array(bvh.count);
  const radius = 1.5 * unit;
  const boxAround = (center: number[]): number[] =>
    [-radius, radius].flatMap((by) => center.map((x) => x + by));
  for (const [work, width, shapes] of [
    ['Overlap with a sphere', 4, drawn(SHAPES, (random) => [...nearSurface(subject, random), radius])],
    ['Overlap with a box', 6, drawn(SHAPES, (random) => boxAround(nearSurface(subject, random)))],
  ] as const) {
    yield {
      work,
      count: SHAPES,
      twinmath: peers.eachOf(
        shapes,
        width,
        (at) => bulk.overlapBvh(shapes.subarray(at, at + width), bvh, out).length,
      ),
      peers: withThree((tree) => peers.overlapWithThree(tree, shapes, width)),
      tolerance: 0.05,
    };
  }
}

function* capsuleCells({ bvh, box, unit, collider, withThree }: Subject): Generator<Cell> {
  const all = drawn(8 * SHAPES, (random) => {
    const [x, y, z] = pointIn(box, random);
    return [x, y, z, x, y + 8 * unit, z, 2.5 * unit];
  });
  const { t: atRest } = bulk.sweepBvh(all, [0, 0, 0], bvh);
  for (const [work, touches] of [
    ['Capsule sweeps', false],
    ['Capsule sweeps that start in contact', true],
  ] as const) {
    const capsules = kept(all, 7, (i) => (atRest[i] === 0) === touches).subarray(0, 7 * SHAPES);
    const count = capsules.length / 7;
    const motions = drawn(count, (random) => math.vec3Scale(unitVec3s(random), 10 * unit), 2);
    const out = bulk.sweepBvh(capsules, motions, bvh);
    yield {
      work,
      count,
      twinmath: () => bulk.sweepBvh(capsules, motions, bvh, out).t.map((t) => Math.min(t, 1)),
      peers: { Rapier: peers.sweepWithRapier(collider, capsules, motions) },
      // Rapier finds a contact by iteration.
      tolerance: 0.02,
    };
  }
  // A depth is defined in the same way for all while the capsule's axis is outside the mesh.
  const { depth: depths } = bulk.penetrateBvh(all, bvh);
  const capsules = kept(all, 7, (i) => depths[i] > 0 && depths[i] < all[7 * i + 6]).subarray(0, 7 * SHAPES);
  const out = bulk.penetrateBvh(capsules, bvh);
  yield {
    work: 'The deepest contact',
    count: capsules.length / 7,
    twinmath: () => bulk.penetrateBvh(capsules, bvh, out).depth,
    peers: withThree((tree) => peers.penetrateWithThree(tree, capsules)),
    tolerance: 0.01,
  };
}

export async function* meshCells(mesh: Mesh, isRoom: boolean): AsyncGenerator<Cell> {
  const bvh = bulk.createBvh(mesh);
  const [center, sah] = [peers.buildWithThree(mesh, CENTER), peers.buildWithThree(mesh, SAH)];
  const world = await peers.worldOfRapier(() => [RAPIER.ColliderDesc.trimesh(mesh.positions, mesh.indices)]);
  const box = bulk.boundsOfPoints(mesh.positions);
  const subject: Subject = {
    mesh,
    bvh,
    box,
    unit: math.vec3Length(math.aabbSize(box)) / 100,
    collider: world.colliders.getAll()[0],
    withThree: (contender) => ({
      'three-mesh-bvh': contender(sah),
      'three-mesh-bvh (CENTER)': contender(center),
    }),
  };
  yield {
    work: 'Build, for each triangle',
    count: bvh.count,
    twinmath: () => void bulk.createBvh(mesh),
    peers: { 'three-mesh-bvh (CENTER)': () => void peers.buildWithThree(mesh, CENTER) },
  };
  yield {
    work: 'Refit, for each triangle',
    count: bvh.count,
    twinmath: () => bvh.refit(mesh),
    peers: { 'three-mesh-bvh (CENTER)': () => center.refit() },
  };
  for (const cells of [rayCells, closestCells, overlapCells, capsuleCells]) yield* cells(subject);
  if (isRoom) yield* characterCells(bvh, world);
  world.free();
}
