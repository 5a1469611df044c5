// Judges the normals of a caster by the CPU's. Whether its hits are right is another judge's question, so this looks only
// at the rays for which both hit the same item.

import * as bulk from '../../../src/entries/bulk.ts';
import type { BvhCaster } from '../../../src/entries/compute.ts';
import * as math from '../../../src/math/f64.ts';
import { flatnessOf } from '../../domains/index.ts';
import { elementsOf } from '../../runner/twin.ts';

const ROUNDING = 32 * 2 ** -23;

/** How far a normal may be from the CPU's, for a ray that hits the item at `t`. */
type Bound = (item: Float32Array, ray: math.ReadonlyRay, t: number, expected: math.ReadonlyVec3) => number;

/** A ray that starts within rounding of a solid's surface may start on either side, and so has either normal. */
const ANY = 2;

export const NORMAL_BOUNDS = {
  positions: (item) => ROUNDING * flatnessOf(item, item.subarray(3), item.subarray(6)),
  aabbs(item, ray, t) {
    const facesAt = (at: number): number => {
      const way = math.vec3Scale(ray.direction, at);
      const isOn = (face: number, k: number): boolean =>
        Math.abs(face - ray.origin[k % 3] - way[k % 3]) < ROUNDING * Math.abs(way[k % 3]);
      return item.filter(isOn).length;
    };
    // At an edge, the ray may enter by either face.
    return facesAt(ray.tMin) > 0 || facesAt(t) > 1 ? ANY : ROUNDING;
  },
  spheres(item, ray, _, expected) {
    const slack = ROUNDING * (math.vec3Distance(ray.origin, item) + item[3]);
    if (Math.abs(math.vec3Distance(math.rayAt(ray, ray.tMin), item) - item[3]) <= slack) return ANY;
    // The hit slides as the ray nears a tangent, by up to the square root of the error.
    const share = slack / item[3];
    const steepness = Math.abs(math.vec3Dot(expected, math.vec3Normalize(ray.direction)));
    return share / Math.max(steepness, Math.sqrt(share));
  },
} as const satisfies Record<string, Bound>;

const outFor = (
  count: number,
  isPlaced: boolean,
): bulk.Hits & bulk.BvhNormals & { instance?: Uint32Array } => ({
  index: new Uint32Array(count),
  t: new Float32Array(count),
  normal: new Float32Array(3 * count).fill(NaN),
  ...(isPlaced && { instance: new Uint32Array(count) }),
});

/** What is wrong with the normals at the rays' hits, if anything. `itemOf` gives an item's floats in world space. */
export async function checkNormals(
  caster: BvhCaster<bulk.Bvh | bulk.InstanceBvh>,
  bvh: bulk.Bvh | bulk.InstanceBvh,
  rays: Float32Array,
  bound: Bound,
  itemOf: (index: number, instance: number) => Float32Array,
): Promise<string | undefined> {
  const [count, isPlaced] = [rays.length / 8, 'bvhRaycastMasked' in caster.snippets(0)];
  const expected = bulk.raycastBvh(rays, bvh, outFor(count, isPlaced));
  const found = await caster.raycast(rays, outFor(count, isPlaced));
  const [normals, wanted] = [found, expected].map(({ normal }) => elementsOf(normal, 3));
  const wrong = elementsOf(rays, 8).findIndex((floats, i) => {
    const [index, instance] = [found.index[i], found.instance?.[i]];
    if (index === bulk.NO_HIT) return normals[i].some((x) => x !== 0);
    if (index !== expected.index[i] || instance !== expected.instance?.[i]) return false;
    const ray = { origin: floats, direction: floats.subarray(3), tMin: floats[6], tMax: floats[7] };
    const allowed = bound(itemOf(index, instance ?? 0), ray, expected.t[i], wanted[i]);
    const lengthError = Math.abs(math.vec3Length(normals[i]) - math.vec3Length(wanted[i]));
    return !(math.vec3Distance(normals[i], wanted[i]) <= allowed + ROUNDING && lengthError <= ROUNDING);
  });
  if (wrong >= 0) return `ray ${wrong} has the normal ${normals[wrong].join()}, not ${wanted[wrong].join()}`;
  const { index } = await caster.raycast(rays);
  return index.join() === found.index.join() ? undefined : 'asking for normals changes the hits';
}
