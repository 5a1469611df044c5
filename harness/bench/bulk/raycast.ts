// Of the peers, three and mathcat have ray tests. Each loop writes the index of each ray's nearest item.

import * as mathcat from 'mathcat';
import * as three from 'three';
import * as bulk from 'twinmath/bulk';
import { checkAgreement } from '../race.ts';
import { boxesAround, randomFloats, shuffledSpheres } from '../../tests/support/data.ts';
import type { BulkRow, Loop } from './row.ts';

const LENGTH = 1000;

/** Rays of unit direction, from outside the cloud and through it. */
function raysThrough(count: number): Float32Array {
  const directions = bulk.vec3Normalize(randomFloats(3 * count, -1, 1, 4));
  const targets = randomFloats(3 * count, -50, 50, 5);
  const rays = new Float32Array(8 * count);
  for (let i = 0; i < count; i++) {
    const direction = directions.subarray(3 * i, 3 * i + 3);
    rays.set([...direction.map((d, k) => targets[3 * i + k] - 300 * d), ...direction, 0, LENGTH], 8 * i);
  }
  return rays;
}

function threeRay(rays: Float32Array, index: number): three.Ray {
  return new three.Ray(
    new three.Vector3().fromArray(rays, 8 * index),
    new three.Vector3().fromArray(rays, 8 * index + 3),
  );
}

function mathcatRay(rays: Float32Array, index: number): mathcat.Raycast3 {
  const at = 8 * index;
  return mathcat.raycast3.fromValues(
    [rays[at], rays[at + 1], rays[at + 2]],
    [rays[at + 3], rays[at + 4], rays[at + 5]],
    LENGTH,
  );
}

const boxPeers: Record<string, Loop<Uint32Array>> = {
  three([rays, boxes], out) {
    const [box, point] = [new three.Box3(), new three.Vector3()];
    for (let r = 0; r < out.length; r++) {
      const ray = threeRay(rays, r);
      out[r] = bulk.NO_HIT;
      for (let at = 0, best = Infinity; at < boxes.length; at += 6) {
        box.min.fromArray(boxes, at);
        box.max.fromArray(boxes, at + 3);
        if (!ray.intersectBox(box, point)) continue;
        const distance = point.distanceToSquared(ray.origin);
        if (distance < best) [best, out[r]] = [distance, at / 6];
      }
    }
    return out;
  },
  mathcat([rays, boxes], out) {
    const { box3, raycast3 } = mathcat;
    const box: mathcat.Box3 = [0.5, 0.5, 0.5, 0.5, 0.5, 0.5];
    for (let r = 0; r < out.length; r++) {
      const ray = mathcatRay(rays, r);
      out[r] = bulk.NO_HIT;
      for (let at = 0; at < boxes.length; at += 6) {
        box3.set(box, boxes[at], boxes[at + 1], boxes[at + 2], boxes[at + 3], boxes[at + 4], boxes[at + 5]);
        if (!raycast3.intersectsBox3(ray, box)) continue;
        // It gives no distance, so the ray is cut short at the box's last face to be entered.
        ray.length = Math.max(...ray.direction.map((d, k) => (box[d > 0 ? k : k + 3] - ray.origin[k]) / d));
        out[r] = at / 6;
      }
    }
    return out;
  },
};

const spherePeers: Record<string, Loop<Uint32Array>> = {
  three([rays, spheres], out) {
    const [sphere, point] = [new three.Sphere(), new three.Vector3()];
    for (let r = 0; r < out.length; r++) {
      const ray = threeRay(rays, r);
      out[r] = bulk.NO_HIT;
      for (let at = 0, best = Infinity; at < spheres.length; at += 4) {
        sphere.center.fromArray(spheres, at);
        sphere.radius = spheres[at + 3];
        if (!ray.intersectSphere(sphere, point)) continue;
        const distance = point.distanceToSquared(ray.origin);
        if (distance < best) [best, out[r]] = [distance, at / 4];
      }
    }
    return out;
  },
};

const trianglePeers: Record<string, Loop<Uint32Array>> = {
  three([rays, triangles], out) {
    const [a, b, c, point] = Array.from({ length: 4 }, () => new three.Vector3());
    for (let r = 0; r < out.length; r++) {
      const ray = threeRay(rays, r);
      out[r] = bulk.NO_HIT;
      for (let at = 0, best = Infinity; at < triangles.length; at += 9) {
        a.fromArray(triangles, at);
        b.fromArray(triangles, at + 3);
        c.fromArray(triangles, at + 6);
        if (!ray.intersectTriangle(a, b, c, false, point)) continue;
        const distance = point.distanceToSquared(ray.origin);
        if (distance < best) [best, out[r]] = [distance, at / 9];
      }
    }
    return out;
  },
  mathcat([rays, triangles], out) {
    const { raycast3, vec3 } = mathcat;
    const [a, b, c] = Array.from({ length: 3 }, (): mathcat.Vec3 => [0.5, 0.5, 0.5]);
    const result = raycast3.createIntersectsTriangleResult();
    for (let r = 0; r < out.length; r++) {
      const ray = mathcatRay(rays, r);
      out[r] = bulk.NO_HIT;
      for (let at = 0, best = Infinity; at < triangles.length; at += 9) {
        vec3.set(a, triangles[at], triangles[at + 1], triangles[at + 2]);
        vec3.set(b, triangles[at + 3], triangles[at + 4], triangles[at + 5]);
        vec3.set(c, triangles[at + 6], triangles[at + 7], triangles[at + 8]);
        raycast3.intersectsTriangle(result, ray, a, b, c, false);
        if (result.hit && result.fraction < best) [best, out[r]] = [result.fraction, at / 9];
      }
    }
    return out;
  },
};

function trianglesIn(spheres: Float32Array): Float32Array {
  return randomFloats((spheres.length / 4) * 9, -1, 1, 6).map((offset, at) => {
    const sphere = 4 * Math.floor(at / 9);
    return spheres[sphere + (at % 3)] + offset * spheres[sphere + 3];
  });
}

const KINDS = {
  raycastAabbs: { itemsIn: boxesAround, peers: boxPeers },
  raycastSpheres: { itemsIn: (spheres: Float32Array) => spheres, peers: spherePeers },
  raycastTriangles: { itemsIn: trianglesIn, peers: trianglePeers },
};

/** An element is a pair of a ray and an item. Fewer items are larger, so that most rays still hit. */
export function raycastRow(
  name: keyof typeof KINDS,
  rayCount: number,
  itemCount: number,
  targets?: BulkRow['targets'],
): BulkRow<Uint32Array> {
  const { itemsIn, peers } = KINDS[name];
  const growth = Math.cbrt(1e6 / itemCount);
  const spheres = shuffledSpheres(itemCount).map((value, i) => (i % 4 === 3 ? growth * value : value));
  const t = new Float32Array(rayCount);
  return {
    count: rayCount * itemCount,
    inputs: [raysThrough(rayCount), itemsIn(spheres)],
    out: new Uint32Array(rayCount),
    targets,
    twinmath: ([rays, items], index) =>
      (bulk[name] as typeof bulk.raycastSpheres)(rays, items, { index, t }).index,
    peers,
    check: (label, actual, expected) => checkAgreement(label, actual, expected, 0),
  };
}
