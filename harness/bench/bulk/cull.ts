// Each peer has a loop of its own, as in a user's program: a shared one could not inline its calls.

import * as glMatrix from 'gl-matrix';
import * as mathcat from 'mathcat';
import * as three from 'three';
import * as bulk from 'twinmath/bulk';
import * as wgpuMatrix from 'wgpu-matrix';
import { boxesAround, frustum } from '../../tests/support/data.ts';
import type { BulkRow, Loop } from './row.ts';

const typedPlanes = frustum.planes.map((plane) => Float32Array.from(plane));
const mathcatPlanes = frustum.planes.map(([x, y, z, constant]): mathcat.Plane3 => ({
  normal: [x, y, z],
  constant,
}));
const threeFrustum = new three.Frustum(
  ...frustum.planes.map(([x, y, z, d]) => new three.Plane(new three.Vector3(x, y, z), d)),
);

const spherePeers: Record<string, Loop<Uint32Array>> = {
  three([spheres], out) {
    const sphere = new three.Sphere();
    let found = 0;
    for (let i = 0; i < out.length; i++) {
      sphere.center.fromArray(spheres, 4 * i);
      sphere.radius = spheres[4 * i + 3];
      if (threeFrustum.intersectsSphere(sphere)) out[found++] = i;
    }
    return out.subarray(0, found);
  },
  'gl-matrix'([spheres], out) {
    const { set, dot } = glMatrix.vec3;
    const center = new Float32Array(3);
    let found = 0;
    for (let i = 0; i < out.length; i++) {
      set(center, spheres[4 * i], spheres[4 * i + 1], spheres[4 * i + 2]);
      let p = 0;
      while (p < 6 && dot(typedPlanes[p], center) + typedPlanes[p][3] >= -spheres[4 * i + 3]) p++;
      if (p === 6) out[found++] = i;
    }
    return out.subarray(0, found);
  },
  'wgpu-matrix'([spheres], out) {
    const { vec3 } = wgpuMatrix;
    const center = new Float32Array(3);
    let found = 0;
    for (let i = 0; i < out.length; i++) {
      vec3.set(spheres[4 * i], spheres[4 * i + 1], spheres[4 * i + 2], center);
      let p = 0;
      while (p < 6 && vec3.dot(typedPlanes[p], center) + typedPlanes[p][3] >= -spheres[4 * i + 3]) p++;
      if (p === 6) out[found++] = i;
    }
    return out.subarray(0, found);
  },
  mathcat([spheres], out) {
    const { vec3, plane3 } = mathcat;
    const center: mathcat.Vec3 = [0.5, 0.5, 0.5];
    let found = 0;
    for (let i = 0; i < out.length; i++) {
      vec3.set(center, spheres[4 * i], spheres[4 * i + 1], spheres[4 * i + 2]);
      let p = 0;
      while (p < 6 && plane3.distanceToPoint(mathcatPlanes[p], center) >= -spheres[4 * i + 3]) p++;
      if (p === 6) out[found++] = i;
    }
    return out.subarray(0, found);
  },
};

/** For each plane, where in a box the corner furthest along its normal is. */
const corners = Int32Array.from(
  frustum.planes.flatMap((plane) => [0, 1, 2].map((axis) => (plane[axis] > 0 ? axis + 3 : axis))),
);

const boxPeers: Record<string, Loop<Uint32Array>> = {
  three([boxes], out) {
    const box = new three.Box3();
    let found = 0;
    for (let i = 0; i < out.length; i++) {
      box.min.fromArray(boxes, 6 * i);
      box.max.fromArray(boxes, 6 * i + 3);
      if (threeFrustum.intersectsBox(box)) out[found++] = i;
    }
    return out.subarray(0, found);
  },
  'gl-matrix'([boxes], out) {
    const { set, dot } = glMatrix.vec3;
    const corner = new Float32Array(3);
    let found = 0;
    for (let i = 0; i < out.length; i++) {
      let p = 0;
      for (; p < 6; p++) {
        set(
          corner,
          boxes[6 * i + corners[3 * p]],
          boxes[6 * i + corners[3 * p + 1]],
          boxes[6 * i + corners[3 * p + 2]],
        );
        if (dot(typedPlanes[p], corner) + typedPlanes[p][3] < 0) break;
      }
      if (p === 6) out[found++] = i;
    }
    return out.subarray(0, found);
  },
  mathcat([boxes], out) {
    const { vec3, plane3 } = mathcat;
    const corner: mathcat.Vec3 = [0.5, 0.5, 0.5];
    let found = 0;
    for (let i = 0; i < out.length; i++) {
      let p = 0;
      for (; p < 6; p++) {
        vec3.set(
          corner,
          boxes[6 * i + corners[3 * p]],
          boxes[6 * i + corners[3 * p + 1]],
          boxes[6 * i + corners[3 * p + 2]],
        );
        if (plane3.distanceToPoint(mathcatPlanes[p], corner) < 0) break;
      }
      if (p === 6) out[found++] = i;
    }
    return out.subarray(0, found);
  },
};

/** twinmath also keeps the few that are within rounding of a plane. */
function checkSameIndices(label: string, actual: ArrayLike<number>, expected: ArrayLike<number>): void {
  const kept = new Set(Array.from(expected));
  const shared = Array.from(actual).filter((index) => kept.has(index)).length;
  if (shared < actual.length || shared < 0.9999 * kept.size)
    throw new Error(`${label} keeps ${actual.length}, of which ${shared} are among twinmath's ${kept.size}`);
}

export function sphereRow(spheres: Float32Array, targets: BulkRow['targets']): BulkRow<Uint32Array> {
  const count = spheres.length / 4;
  const twinmath: Loop<Uint32Array> = ([items], out) => bulk.cullSpheres(frustum, items, out);
  return {
    count,
    inputs: [spheres],
    out: new Uint32Array(count),
    targets,
    twinmath,
    peers: spherePeers,
    check: checkSameIndices,
  };
}

export function boxRow(spheres: Float32Array): BulkRow<Uint32Array> {
  const count = spheres.length / 4;
  const twinmath: Loop<Uint32Array> = ([items], out) => bulk.cullAabbs(frustum, items, out);
  return {
    count,
    inputs: [boxesAround(spheres)],
    out: new Uint32Array(count),
    targets: [5, 4],
    twinmath,
    peers: boxPeers,
    check: checkSameIndices,
  };
}
