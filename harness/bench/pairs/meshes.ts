// Mesh against mesh, beside three-mesh-bvh.

import * as THREE from 'three';
import { type MeshBVH, SAH } from 'three-mesh-bvh';
import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import type { Mesh } from '../../tests/support/meshes.ts';
import { buildWithThree } from '../bvh/peers.ts';
import type { Cell } from '../matrix.ts';

/** Turns and scales the second copy about its middle, and moves it by a share of the mesh's size. */
const POSES: Readonly<Record<string, { angle: number; scale: number; shift: number }>> = {
  crossing: { angle: 1, scale: 1, shift: 0.1 },
  grazing: { angle: 2, scale: 1, shift: 0.3 },
  'nearly aligned': { angle: 0.02, scale: 1, shift: 0.002 },
  'a tenth the size': { angle: 1, scale: 0.1, shift: 0.05 },
};

function countWithThree(a: MeshBVH, b: MeshBVH, bToA: THREE.Matrix4): number {
  let count = 0;
  a.bvhcast(b, bToA, {
    intersectsTriangles(first, second) {
      if (first.intersectsTriangle(second)) count++;
      return false;
    },
  });
  return count;
}

export function* meshCells(mesh: Mesh): Generator<Cell> {
  const [a, b] = [bulk.createBvh(mesh), bulk.createBvh(mesh)];
  const peer = buildWithThree(mesh, SAH);
  const box = bulk.boundsOfPoints(mesh.positions);
  const [center, size] = [math.aabbCenter(box), math.aabbSize(box)];
  const out = new Uint32Array(2 ** 22);
  for (const [pose, { angle, scale, shift }] of Object.entries(POSES)) {
    const placed = math.mat4FromRotationTranslationScale(
      math.quatFromAxisAngle(math.vec3Normalize([1, 2, 3]), angle),
      math.vec3AddScaled(center, size, shift),
      [scale, scale, scale],
    );
    const bToA = math.mat4Multiply(placed, math.mat4FromTranslation(math.vec3Negate(center)));
    const matrix = new THREE.Matrix4().fromArray(bToA);
    yield {
      work: `All pairs, ${pose}`,
      count: 1,
      twinmath: () => [bulk.intersectBvhs(a, b, bToA, out).length / 2],
      peers: { 'three-mesh-bvh': () => [countWithThree(peer, peer, matrix)] },
      tolerance: 0.005,
    };
    yield {
      work: `Any pair, ${pose}`,
      count: 1,
      twinmath: () => [Number(bulk.intersectBvhsAny(a, b, bToA))],
      peers: {
        'three-mesh-bvh': () => [
          Number(peer.bvhcast(peer, matrix, { intersectsTriangles: (p, q) => p.intersectsTriangle(q) })),
        ],
      },
    };
  }
}
