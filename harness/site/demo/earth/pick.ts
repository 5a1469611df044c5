// Finds the city under a pointer. It sees what is drawn: only the bunnies that the cull kept, each at its level of detail.

import * as math from 'twinmath/f64';
import { createBvh, cullScene, raycastBvh } from 'twinmath/bulk';
import { EARTH_RADIUS } from '../../cities/globe.ts';
import { DOT_HEIGHT, DOT_LEVEL, indices, levels, VERTEX_FLOATS, vertices } from './bunny.ts';
import { FOV_Y, type View } from './camera.ts';
import { CAPACITY, type World } from './world.ts';

/** Dots that are within this share of the pointer's reach cannot be told apart, so the largest city is taken. */
const SAME_SPOT = 0.3;
const NOT_DRAWN = -1;

const levelTrees = levels.slice(0, DOT_LEVEL).map(({ firstIndex, indexCount, baseVertex }) =>
  createBvh({
    positions: { data: Float32Array.from(vertices), stride: VERTEX_FLOATS },
    indices: Uint32Array.from(indices.slice(firstIndex, firstIndex + indexCount), (i) => baseVertex + i),
  }),
);

/** How far a ray goes until it meets the ground, or has passed all of the Earth. */
function rangeOf(ray: math.Ray): number {
  const ground = math.rayIntersectSphere(ray, [0, 0, 0, EARTH_RADIUS]);
  return ground.hit ? ground.t : math.vec3Length(ray.origin) + EARTH_RADIUS;
}

interface Hit {
  readonly t: number;
  readonly city?: number;
}

interface Bunny {
  readonly city: number;
  readonly level: number;
  readonly height: number;
  readonly matrix: math.ReadonlyMat4;
}

/** The bunnies that a cull left to be drawn. */
class Drawn {
  readonly #world: World;
  readonly #levelOf = new Int8Array(CAPACITY).fill(NOT_DRAWN);

  constructor(world: World, culled: View) {
    this.#world = world;
    // This is the CPU's twin of the cull that the GPU drew from.
    const [lists] = cullScene(world.scene, [culled]);
    for (const [level, { instances }] of lists.entries())
      for (const id of instances) this.#levelOf[id] = level;
  }

  /** Those within `radius` of a ray's range, largest first. */
  *along(ray: math.Ray, radius: number): Generator<Bunny> {
    for (const id of this.#world.idsTouching({ a: ray.origin, b: math.rayAt(ray, rangeOf(ray)), radius })) {
      const level = this.#levelOf[id];
      if (level === NOT_DRAWN) continue;
      const { position, rotation, scale, data } = this.#world.scene.get(id);
      const matrix = math.mat4FromRotationTranslationScale(rotation, position, scale);
      yield { city: data, level, height: scale[1], matrix };
    }
  }

  /**
   * Where a ray ends, and the city if that is on a mesh. The spheres give the few that it may meet, and their triangles
   * decide. A tree of instances would do both steps in one call, but would keep a matrix for each of the million.
   */
  cast(ray: math.Ray): Hit {
    let first: Hit = { t: rangeOf(ray) };
    for (const { city, level, matrix } of this.along(ray, 0)) {
      if (level === DOT_LEVEL) continue;
      // A transformed ray keeps its t, so the hits of bunnies of different sizes compare.
      const [t] = raycastBvh(math.rayTransform(math.mat4Inverse(matrix), ray), levelTrees[level]).t;
      if (t < first.t) first = { t, city };
    }
    return first;
  }
}

/**
 * The index of the city whose bunny is at a point of `view`, after a cull for `culled`. Failing that, it is the nearest
 * that is in sight within `reach`, in heights of the view, among those that are too small to aim at.
 */
export function pickCity(
  world: World,
  view: View,
  culled: View,
  ndc: math.Vec2,
  reach: number,
): number | undefined {
  const drawn = new Drawn(world, culled);
  const ray = math.rayCreate(view.origin, math.rayFromViewProj(view.viewProj, ndc, true).direction);
  const { city } = drawn.cast(ray);
  if (city !== undefined) return city;

  const angle = 2 * Math.tan(FOV_Y / 2) * reach;
  const near: { city: number; toDot: math.Vec3; miss: number }[] = [];
  for (const { city, level, height, matrix } of drawn.along(ray, angle * rangeOf(ray))) {
    const toDot = math.vec3Subtract(math.mat4TransformPoint(matrix, [0, DOT_HEIGHT, 0]), view.origin);
    const miss = math.vec3Angle(ray.direction, toDot) / angle;
    const isSmall = level === DOT_LEVEL || height < 2 * angle * math.vec3Length(toDot);
    if (isSmall && miss <= 1) near.push({ city, toDot, miss: Math.max(miss, SAME_SPOT) });
  }
  near.sort((a, b) => a.miss - b.miss);
  return near.find(({ city, toDot }) => {
    const first = drawn.cast(math.rayCreate(view.origin, math.vec3Normalize(toDot)));
    return first.city === city || first.t > math.vec3Length(toDot);
  })?.city;
}
