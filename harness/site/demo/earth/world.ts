// The scene: a bunny on each city, largest first, and past those, more in the cities' surroundings.

import * as math from 'twinmath';
import { type Compute, createScene, type Placement } from 'twinmath/compute';
import cities from 'virtual:cities';
import { EARTH_RADIUS, upAt } from '../../cities/globe.ts';
import { bounds, levels } from './bunny.ts';

const CAPACITY = 1_000_000;
export const CITY_COUNT: number = cities.length;

const heightFor = (population: number): number => 1500 + 9 * Math.sqrt(population);
export const TALLEST: number = 1.2 * heightFor(cities[0][3]);

export const scene = createScene([{ bounds, capacity: CAPACITY, levels }]);
const ids: number[] = [];

function placementOf(i: number): Placement {
  const [, longitude, latitude, population] = cities[i % CITY_COUNT];
  const random = (stream: number): number => math.u32ToUnitFloat(math.hashCombine(stream, i));
  const spread = i < CITY_COUNT ? 0 : 0.6;
  const up = upAt(longitude + spread * (random(0) - 0.5), latitude + spread * (random(1) - 0.5));
  return {
    position: math.vec3Scale(up, EARTH_RADIUS),
    rotation: math.quatMultiply(
      math.quatFromTo([0, 1, 0], up),
      math.quatFromAxisAngle([0, 1, 0], 2 * Math.PI * random(2)),
    ),
    scale: i < CITY_COUNT ? heightFor(population) : 700,
    data: i % CITY_COUNT,
  };
}

/** Only the instances that come or go are uploaded. */
export function setCount(count: number): void {
  while (ids.length < count) ids.push(scene.add(0, placementOf(ids.length)));
  while (ids.length > count) scene.remove(ids.pop()!);
}

/** The city whose bunny a ray meets first, by a cast on the GPU. The ray is relative to `origin`. */
export async function pickCity(
  compute: Compute,
  origin: math.ReadonlyVec3,
  ray: math.Ray,
): Promise<string | undefined> {
  const count = ids.length;
  const spheres = new Float32Array(4 * count + 4);
  for (let i = 0; i < count; i++) {
    const { position, scale } = scene.get(ids[i]);
    const center = math.vec3Scale(position, 1 + (bounds[1] * scale[1]) / EARTH_RADIUS);
    spheres.set([...math.vec3Subtract(center, origin), 0.5 * scale[1]], 4 * i);
  }
  spheres.set([...math.vec3Negate(origin), EARTH_RADIUS], 4 * count);
  const { index } = await compute.raycastSpheres(ray, spheres);
  return index[0] < count ? cities[index[0] % CITY_COUNT][0] : undefined;
}
