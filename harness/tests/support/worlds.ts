// Seeded trees of instances with their triangles in world space, for brute force to answer from.

import type * as Bulk from 'twinmath/bulk';
import * as math from 'twinmath/f64';
import { near, unitQuats, unitVec3s } from '../../../parity/domains/basic.ts';
import type { Random } from '../../../parity/runner/random.ts';

const ZERO: math.Vec3 = [0, 0, 0];
/** Plain, sheared, mirrored, and hidden in both ways. */
const SCALES: readonly math.Vec3[] = [[1, 1, 1], [2, 0.5, 1], [-1, 1.5, 1], ZERO, [NaN, 1, 1]];

export interface PlacedTriangle {
  readonly instance: number;
  readonly index: number;
  /** In world space, and counter-clockwise as seen from its front. */
  readonly corners: readonly math.Vec3[];
}

export interface World {
  readonly bvh: Bulk.InstanceBvh;
  readonly bvhs: readonly Bulk.Bvh[];
  readonly placements: { meshes: Uint32Array; matrices: Float64Array; masks: Uint32Array };
  /** Those of the instances that are not hidden, in order. */
  readonly triangles: readonly PlacedTriangle[];
}

/** Twenty instances of two meshes, within about 4 of the origin. */
export function randomWorld(bulk: typeof Bulk, random: Random): World {
  const soups = [30, 45].map((length) =>
    Array.from({ length }, () => {
      const middle = near(random, ZERO, 1);
      return [0, 1, 2].map(() => near(random, middle, 0.6).map(Math.fround) as math.Vec3);
    }),
  );
  const meshes = Uint32Array.from({ length: 20 }, (_, i) => i % 2);
  const scaleOf = (instance: number): math.Vec3 => SCALES[instance % SCALES.length];
  const each = Array.from(meshes, (_, i) =>
    math.mat4Multiply(
      math.mat4FromRotationTranslationScale(unitQuats(random), near(random, ZERO, 2), scaleOf(i)),
      math.mat4FromRotationTranslationScale(unitQuats(random), ZERO, [1, 1, 1]),
    ),
  );
  const masks = meshes.map(() => random.pick([1, 2, 3, 2 ** 31]));
  const placements = { meshes, matrices: Float64Array.from(each.flatMap((matrix) => [...matrix])), masks };
  const bvhs = soups.map((soup) => bulk.createBvh({ positions: soup.flat(2) }));
  const triangles = each.flatMap((matrix, instance) =>
    (scaleOf(instance)[0] ? soups[meshes[instance]] : []).map((own, index) => {
      const corners = own.map((corner) => math.mat4TransformPoint(matrix, corner));
      return { instance, index, corners: scaleOf(instance)[0] < 0 ? corners.toReversed() : corners };
    }),
  );
  return { bvh: bulk.createInstanceBvh(bvhs, placements), bvhs, placements, triangles };
}

/** A ray from within such a world. */
export function randomRay(random: Random): math.Ray {
  return math.rayCreate(near(random, ZERO, 2), unitVec3s(random));
}
