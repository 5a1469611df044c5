// three-mesh-bvh and Rapier, as a careful user would call them: one ray object, reused, and only the distance kept.

import RAPIER from '@dimforge/rapier3d-simd-compat';
import { BufferAttribute, BufferGeometry, DoubleSide, Ray, Vector3 } from 'three';
import { type HitPointInfo, MeshBVH, type SplitStrategy } from 'three-mesh-bvh';
import { F32_MAX } from 'twinmath';
import type { Mesh } from '../../tests/support/meshes.ts';

/** It reorders the indices, so it gets a copy. */
export function buildWithThree({ positions, indices }: Mesh, strategy: SplitStrategy): MeshBVH {
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
  return new MeshBVH(geometry.setIndex(new BufferAttribute(indices.slice(), 1)), { strategy });
}

export function castWithThree(bvh: MeshBVH, rays: Float32Array, out: Float32Array): Float32Array {
  const ray = new Ray();
  for (let i = 0; i < out.length; i++) {
    ray.origin.fromArray(rays, 8 * i);
    ray.direction.fromArray(rays, 8 * i + 3);
    out[i] = bvh.raycastFirst(ray, DoubleSide)?.distance ?? F32_MAX;
  }
  return out;
}

export function closestWithThree(bvh: MeshBVH, points: Float32Array, out: Float32Array): Float32Array {
  const point = new Vector3();
  const target: HitPointInfo = { point: new Vector3(), distance: 0, faceIndex: 0 };
  for (let i = 0; i < out.length; i++)
    out[i] = bvh.closestPointToPoint(point.fromArray(points, 3 * i), target)!.distance;
  return out;
}

/** A ray cast at the mesh's own collider, which skips the world's broad phase. */
export async function casterOfRapier({
  positions,
  indices,
}: Mesh): Promise<(rays: Float32Array, out: Float32Array) => Float32Array> {
  await RAPIER.init();
  const collider = new RAPIER.World({ x: 0, y: 0, z: 0 }).createCollider(
    RAPIER.ColliderDesc.trimesh(positions, indices),
  );
  const [origin, direction] = [new Vector3(), new Vector3()];
  const ray = new RAPIER.Ray(origin, direction);
  return (rays, out) => {
    for (let i = 0; i < out.length; i++) {
      origin.fromArray(rays, 8 * i);
      direction.fromArray(rays, 8 * i + 3);
      const t = collider.castRay(ray, F32_MAX, false);
      out[i] = t !== null && t >= 0 ? t : F32_MAX;
    }
    return out;
  };
}
