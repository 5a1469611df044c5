// three-mesh-bvh and Rapier, as a careful user would call them: one query object, reused, and only one number kept.

import RAPIER from '@dimforge/rapier3d-simd-compat';
import * as THREE from 'three';
import { type HitPointInfo, MeshBVH, type SplitStrategy } from 'three-mesh-bvh';
import { F32_MAX } from 'twinmath';
import type { Mesh } from '../../tests/support/meshes.ts';
import type { Contender } from '../matrix.ts';

type Floats = Float32Array | Float64Array;

/** A contender that answers each element of `queries`, given the index of its first float. */
export function eachOf(queries: Floats, width: number, answer: (at: number) => number): Contender {
  const out = new Float64Array(queries.length / width);
  return () => {
    for (let i = 0; i < out.length; i++) out[i] = answer(width * i);
    return out;
  };
}

/** It reorders the indices, so it gets a copy. */
export function buildWithThree({ positions, indices }: Mesh, strategy: SplitStrategy): MeshBVH {
  const geometry = new THREE.BufferGeometry().setAttribute(
    'position',
    new THREE.BufferAttribute(positions, 3),
  );
  return new MeshBVH(geometry.setIndex(new THREE.BufferAttribute(indices.slice(), 1)), { strategy });
}

export function castWithThree(bvh: MeshBVH, rays: Floats): Contender {
  const ray = new THREE.Ray();
  return eachOf(rays, 8, (at) => {
    ray.origin.fromArray(rays, at);
    ray.direction.fromArray(rays, at + 3);
    return bvh.raycastFirst(ray, THREE.DoubleSide, 0, rays[at + 7])?.distance ?? F32_MAX;
  });
}

/** How many hits each ray has. It does not sort them. */
export function castAllWithThree(bvh: MeshBVH, rays: Floats): Contender {
  const ray = new THREE.Ray();
  return eachOf(rays, 8, (at) => {
    ray.origin.fromArray(rays, at);
    ray.direction.fromArray(rays, at + 3);
    return bvh.raycast(ray, THREE.DoubleSide).length;
  });
}

/** The depth of each capsule, by the shape cast of three-mesh-bvh's character example. */
export function penetrateWithThree(bvh: MeshBVH, capsules: Floats): Contender {
  const [axis, box] = [new THREE.Line3(), new THREE.Box3()];
  let nearest = 0;
  const callbacks: Parameters<MeshBVH['shapecast']>[0] = {
    intersectsBounds: (bounds) => box.intersectsBox(bounds),
    intersectsTriangle(triangle) {
      nearest = Math.min(nearest, triangle.closestPointToSegment(axis));
    },
  };
  return eachOf(capsules, 7, (at) => {
    const radius = (nearest = capsules[at + 6]);
    box.makeEmpty().expandByPoint(axis.start.fromArray(capsules, at));
    box.expandByPoint(axis.end.fromArray(capsules, at + 3)).expandByScalar(radius);
    bvh.shapecast(callbacks);
    return radius - nearest;
  });
}

export function closestWithThree(bvh: MeshBVH, points: Floats): Contender {
  const point = new THREE.Vector3();
  const target: HitPointInfo = { point: new THREE.Vector3(), distance: 0, faceIndex: 0 };
  return eachOf(points, 3, (at) => bvh.closestPointToPoint(point.fromArray(points, at), target)!.distance);
}

/** How many triangles each sphere of 4 floats, or each box of 6, touches. It does not list or sort them. */
export function overlapWithThree(bvh: MeshBVH, shapes: Floats, width: 4 | 6): Contender {
  const [sphere, box] = [new THREE.Sphere(), new THREE.Box3()];
  let found = 0;
  const callbacks: Parameters<MeshBVH['shapecast']>[0] = {
    intersectsBounds: (bounds) => (width === 4 ? sphere : box).intersectsBox(bounds),
    intersectsTriangle(triangle) {
      if (width === 4 ? triangle.intersectsSphere(sphere) : box.intersectsTriangle(triangle)) found++;
    },
  };
  return eachOf(shapes, width, (at) => {
    sphere.center.fromArray(shapes, at);
    sphere.radius = shapes[at + 3];
    box.min.fromArray(shapes, at);
    box.max.fromArray(shapes, at + 3);
    found = 0;
    bvh.shapecast(callbacks);
    return found;
  });
}

export async function worldOfRapier(colliders: () => RAPIER.ColliderDesc[]): Promise<RAPIER.World> {
  await RAPIER.init();
  const world = new RAPIER.World({ x: 0, y: 0, z: 0 });
  for (const collider of colliders()) world.createCollider(collider);
  // A step builds the tree that the world's queries search.
  world.step();
  return world;
}

/** Casts at one collider, which skips the world's broad phase, or at a whole world. */
export function castWithRapier(target: RAPIER.Collider | RAPIER.World, rays: Floats, any = false): Contender {
  const [origin, direction] = [new THREE.Vector3(), new THREE.Vector3()];
  const ray = new RAPIER.Ray(origin, direction);
  return eachOf(rays, 8, (at) => {
    origin.fromArray(rays, at);
    direction.fromArray(rays, at + 3);
    const far = Math.min(rays[at + 7], F32_MAX);
    if (target instanceof RAPIER.World) return target.castRay(ray, far, true)?.timeOfImpact ?? F32_MAX;
    if (any) return Number(target.intersectsRay(ray, far));
    const t = target.castRay(ray, far, false);
    return t !== null && t >= 0 ? t : F32_MAX;
  });
}

export function closestWithRapier(target: RAPIER.Collider | RAPIER.World, points: Floats): Contender {
  const point = new THREE.Vector3();
  const isSolid = target instanceof RAPIER.World;
  return eachOf(points, 3, (at) =>
    point.distanceTo(target.projectPoint(point.fromArray(points, at), isSolid)!.point),
  );
}

/** The capsules are upright and of one size. A miss gives 1. */
export function sweepWithRapier(collider: RAPIER.Collider, capsules: Floats, motions: Floats): Contender {
  const halfHeight = (capsules[4] - capsules[1]) / 2;
  const shape = new RAPIER.Capsule(halfHeight, capsules[6]);
  const [still, center, motion] = [new THREE.Vector3(), new THREE.Vector3(), new THREE.Vector3()];
  const upright = new THREE.Quaternion();
  return eachOf(capsules, 7, (at) => {
    center.fromArray(capsules, at).y += halfHeight;
    motion.fromArray(motions, (3 * at) / 7);
    return collider.castShape(still, shape, center, upright, motion, 0, 1, true)?.time_of_impact ?? 1;
  });
}
