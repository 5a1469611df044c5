// The scene: a bunny on each city, largest first, and past those, more in the cities' surroundings.

import * as math from 'twinmath/f64';
import * as bulk from 'twinmath/bulk';
import { type City, EARTH_RADIUS, upAt } from '../../cities/globe.ts';
import { bounds, levels } from './bunny.ts';

export const CAPACITY = 1_000_000;
const UPRIGHT: math.Vec3 = [0, 1, 0];

/** Where a bunny stands, in degrees, and its height in metres. */
export interface Site {
  readonly longitude: number;
  readonly latitude: number;
  readonly height: number;
}

/** Its points and rays are in metres from the Earth's centre. An instance's `data` is the index of its city. */
export interface World {
  readonly scene: bulk.Scene;
  /** No bunny's bounding sphere reaches this altitude. */
  readonly ceiling: number;
  /** Only the instances that come or go are uploaded. */
  setCount(count: number): void;
  nearestTo(point: math.Vec3): Site;
  /** Where a ray enters the first bounding sphere, and whose that is. */
  castAtBounds(ray: math.Ray): { t: number; site: Site } | undefined;
  /** The ids of the bunnies whose bounding spheres touch a capsule, largest first. */
  idsTouching(capsule: math.Capsule): Uint32Array;
}

const heightFor = (population: number): number => 1500 + 9 * Math.sqrt(population);
const random = (stream: number, i: number): number => math.u32ToUnitFloat(math.hashCombine(stream, i));

export function createWorld(cities: readonly City[]): World {
  const scene = bulk.createScene([{ bounds, capacity: CAPACITY, levels }]);
  const ids = new Uint32Array(CAPACITY);
  const spheres = new Float32Array(4 * CAPACITY);
  let tree: bulk.Bvh | undefined;

  /** The tree of the bunnies' bounding spheres. It is built when it is needed, so the count may change freely. */
  function sphereTree(): bulk.Bvh {
    if (tree?.count !== scene.count) {
      tree?.destroy();
      tree = bulk.createBvh({ spheres: spheres.subarray(0, 4 * scene.count) });
    }
    return tree;
  }

  function siteOf(i: number): Site {
    const [, longitude, latitude, population] = cities[i % cities.length];
    if (i < cities.length) return { longitude, latitude, height: heightFor(population) };
    return {
      longitude: longitude + 0.6 * (random(0, i) - 0.5),
      latitude: latitude + 0.6 * (random(1, i) - 0.5),
      height: 700,
    };
  }

  function addBunnies(count: number): void {
    const first = scene.count;
    const ups = new Float64Array(3 * count);
    const [heights, turns] = [new Float32Array(count), new Float32Array(count)];
    const data = new Uint32Array(count);
    for (let k = 0, i = first; k < count; k++, i++) {
      const { longitude, latitude, height } = siteOf(i);
      const up = upAt(longitude, latitude);
      ups.set(up, 3 * k);
      heights[k] = height;
      turns[k] = 2 * Math.PI * random(2, i);
      data[k] = i % cities.length;
      // The centre of the bounds is on the bunny's upright axis.
      spheres.set(math.vec3Scale(up, EARTH_RADIUS + bounds[1] * height), 4 * i);
      spheres[4 * i + 3] = bounds[3] * height;
    }
    const placements = {
      positions: bulk.vec3Scale(ups, EARTH_RADIUS),
      rotations: bulk.quatMultiply(
        bulk.quatFromTo(UPRIGHT, Float32Array.from(ups)),
        bulk.quatFromAxisAngle(UPRIGHT, turns),
      ),
      scales: bulk.vec3Scale([1, 1, 1], heights),
      data,
    };
    ids.set(scene.addMany(0, placements), first);
  }

  return {
    scene,
    ceiling: (bounds[1] + bounds[3]) * siteOf(0).height + 1,

    setCount(count) {
      if (count > scene.count) addBunnies(count - scene.count);
      else if (count < scene.count) scene.removeMany(ids.subarray(count, scene.count));
    },

    nearestTo: (point) => siteOf(bulk.closestInBvh(point, sphereTree()).index[0]),

    castAtBounds(ray) {
      const { index, t } = bulk.raycastBvh(ray, sphereTree());
      return index[0] === bulk.NO_HIT ? undefined : { t: t[0], site: siteOf(index[0]) };
    },

    idsTouching: (capsule) => bulk.overlapBvh(capsule, sphereTree()).map((i) => ids[i]),
  };
}
