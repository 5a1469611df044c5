// The scene: a bunny on each city, largest first, and past those, more in the cities' surroundings.

import * as math from 'twinmath/f64';
import { type Bvh, closestInBvh, createBvh, NO_HIT, overlapBvh, raycastBvh } from 'twinmath/bulk';
import { createScene, type Scene } from 'twinmath/compute';
import { type City, EARTH_RADIUS, upAt } from '../../cities/globe.ts';
import { bounds, bunnyTree, levels } from './bunny.ts';

const CAPACITY = 1_000_000;

/** Where a bunny stands, in degrees, and its height in metres. */
export interface Site {
  readonly longitude: number;
  readonly latitude: number;
  readonly height: number;
}

/** Its points and rays are in metres from the Earth's centre. */
export interface World {
  readonly scene: Scene;
  /** No bunny's bounding sphere reaches this altitude. */
  readonly ceiling: number;
  /** Only the instances that come or go are uploaded. */
  setCount(count: number): void;
  nearestTo(point: math.Vec3): Site;
  /** Where a ray enters the first bounding sphere, or undefined if it meets none. */
  castAtBounds(ray: math.Ray): number | undefined;
  /** The city whose bunny a ray meets first, unless it meets the ground before. */
  pickCity(ray: math.Ray): string | undefined;
}

const heightFor = (population: number): number => 1500 + 9 * Math.sqrt(population);
const random = (stream: number, i: number): number => math.u32ToUnitFloat(math.hashCombine(stream, i));

export function createWorld(cities: readonly City[]): World {
  const scene = createScene([{ bounds, capacity: CAPACITY, levels }]);
  const ids: number[] = [];
  const spheres = new Float32Array(4 * CAPACITY);
  let tree: Bvh | undefined;

  /** The tree of the bunnies' bounding spheres. It is built when it is needed, so the count may change freely. */
  function sphereTree(): Bvh {
    if (tree?.count !== ids.length) tree = createBvh({ spheres: spheres.subarray(0, 4 * ids.length) });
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

  function addBunny(i: number): void {
    const { longitude, latitude, height } = siteOf(i);
    const up = upAt(longitude, latitude);
    const rotation = math.quatMultiply(
      math.quatFromTo([0, 1, 0], up),
      math.quatFromAxisAngle([0, 1, 0], 2 * Math.PI * random(2, i)),
    );
    const position = math.vec3Scale(up, EARTH_RADIUS);
    ids.push(scene.add(0, { position, rotation, scale: height, data: i % cities.length }));
    // The centre of the bounds is on the bunny's upright axis.
    spheres.set(math.vec3AddScaled(position, up, bounds[1] * height), 4 * i);
    spheres[4 * i + 3] = bounds[3] * height;
  }

  return {
    scene,
    ceiling: (bounds[1] + bounds[3]) * siteOf(0).height + 1,

    setCount(count) {
      while (ids.length < count) addBunny(ids.length);
      while (ids.length > count) scene.remove(ids.pop()!);
    },

    nearestTo: (point) => siteOf(closestInBvh(point, sphereTree()).index[0]),

    castAtBounds(ray) {
      const { index, t } = raycastBvh(ray, sphereTree());
      return index[0] === NO_HIT ? undefined : t[0];
    },

    // The spheres give the few bunnies that the ray may meet, and the mesh decides. A tree of instances would
    // do both steps in one call, but would keep a matrix for each of the million.
    pickCity(ray) {
      const ground = math.rayIntersectSphere(ray, [0, 0, 0, EARTH_RADIUS]);
      let nearest = ground.hit ? ground.t : math.vec3Length(ray.origin) + EARTH_RADIUS;
      let city: City | undefined;
      for (const i of overlapBvh({ a: ray.origin, b: math.rayAt(ray, nearest), radius: 0 }, sphereTree())) {
        const { position, rotation, scale, data } = scene.get(ids[i]);
        const toBunny = math.mat4Inverse(math.mat4FromRotationTranslationScale(rotation, position, scale));
        // A transformed ray keeps its t, so the hits of bunnies of different sizes compare.
        const [t] = raycastBvh(math.rayTransform(toBunny, ray), bunnyTree).t;
        if (t < nearest) [nearest, city] = [t, cities[data]];
      }
      return city?.[0];
    },
  };
}
