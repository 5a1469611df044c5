// A tree of instances, against three-mesh-bvh's ObjectBVH.

import * as THREE from 'three';
import { acceleratedRaycast, MeshBVH, ObjectBVH, SAH } from 'three-mesh-bvh';
import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { unitQuats } from '../../../parity/domains/basic.ts';
import type { Cell } from '../matrix.ts';
import { eachOf } from './peers.ts';
import { drawn, type Floats, pointIn, raysIn } from './queries.ts';
import { CLOUD } from './solid-cells.ts';

const RAYS = 1000;

/** A knot of 1,024 triangles. */
export function knot(): { geometry: THREE.BufferGeometry; bvh: bulk.Bvh } {
  const geometry = new THREE.TorusKnotGeometry();
  const positions = geometry.attributes.position.array as Float32Array;
  return { geometry, bvh: bulk.createBvh({ positions, indices: geometry.index!.array as Uint16Array }) };
}

/** Matrices all over the cloud. The fewer they are the larger, so that about as many rays hit. */
export function scattered(count: number): Floats {
  const size = Math.sqrt(1e4 / count);
  return drawn(count, (random) => [
    ...math.mat4FromRotationTranslationScale(unitQuats(random), pointIn(CLOUD, random), [
      size,
      0.7 * size,
      size,
    ]),
  ]);
}

export function* instanceCells(count: number): Generator<Cell> {
  const { geometry, bvh } = knot();
  const matrices = scattered(count);
  const world = bulk.createInstanceBvh([bvh], { meshes: 0, matrices });

  THREE.Mesh.prototype.raycast = acceleratedRaycast;
  geometry.boundsTree = new MeshBVH(geometry, { strategy: SAH });
  const copies = new THREE.InstancedMesh(
    geometry,
    new THREE.MeshBasicMaterial({ side: THREE.DoubleSide }),
    count,
  );
  copies.instanceMatrix.set(matrices);
  const buildObjects = (): ObjectBVH => new ObjectBVH(copies);
  const objects = buildObjects();
  const raycaster = new THREE.Raycaster();
  raycaster.firstHitOnly = true;

  const rays = raysIn(CLOUD, RAYS);
  const hits = bulk.raycastBvh(rays, world);
  const castWithThree = eachOf(rays, 8, (at) => {
    raycaster.ray.origin.fromArray(rays, at);
    raycaster.ray.direction.fromArray(rays, at + 3);
    return objects.raycast(raycaster)[0]?.distance ?? math.F32_MAX;
  });
  yield {
    work: 'Rays',
    count: RAYS,
    twinmath: () => bulk.raycastBvh(rays, world, hits).t,
    peers: { ObjectBVH: castWithThree },
  };
  yield {
    work: 'Build, for each instance',
    count,
    twinmath: () => void bulk.createInstanceBvh([bvh], { meshes: 0, matrices }),
    peers: { ObjectBVH: () => void buildObjects() },
  };
  yield {
    work: 'Refit, for each instance',
    count,
    twinmath: () => world.refit({ matrices }),
    peers: { ObjectBVH: () => objects.refit() },
  };
}
