import * as math from '../../src/math/f64.ts';
import { CULL_AABBS, CULL_SPHERES } from '../../src/operations/cull/description.ts';
import * as domains from '../domains/index.ts';
import type { Random } from '../runner/random.ts';
import type { Operation } from '../runner/operation.ts';
import { countedList, defineTwin, elementsOf, packed, type Twin } from '../runner/twin.ts';

/** A sphere in or near the view. Half of them just touch a plane from outside. */
function sphereNear(
  random: Random,
  { eye, forward, lens }: domains.Camera,
  planes: math.Plane[],
): math.Sphere {
  const distance = lens[2] * random.magnitude(1, 1e4);
  const p = domains.near(random, math.vec3AddScaled(eye, forward, distance), distance * lens[0]);
  const radius = distance * random.magnitude(1e-7, 0.1);
  const plane = random.pick(planes.filter(([, , , d]) => d < math.F32_MAX));
  const shift = random.chance(0.5) ? 0 : math.planeSignedDistance(plane, p) + radius;
  return [p[0] - shift * plane[0], p[1] - shift * plane[1], p[2] - shift * plane[2], radius];
}

function cull(
  operation: typeof CULL_SPHERES,
  width: number,
  around: (sphere: math.Sphere) => number[],
  /** How far the item reaches to the inner side of the plane. */
  depth: (plane: Float32Array, item: Float32Array) => number,
): Twin & Operation {
  return defineTwin({
    operation,
    fromBuffers: (out: Record<string, Uint32Array>) => countedList(out.indices, out.visibleCount),
    rule: 'ascending, with nothing visible left out, and nothing kept that is outside by 32 × 2^-23 × its coordinates',
    reason: 'Each side widens an item by more than its plane tests can round.',
    draw(random): [Float32Array, Float32Array] {
      const camera = domains.cameras(random);
      const { planes } = math.frustumFromMatrix(camera.viewProj);
      const items = packed(random.integer(1, 4096), () => around(sphereNear(random, camera, planes)));
      return [Float32Array.from(planes.flat()), items];
    },
    judge(indices: Uint32Array, frustum, items) {
      const planes = elementsOf(frustum, 4);
      let next = 0;
      for (const [i, item] of elementsOf(items, width).entries()) {
        const margin = Math.min(...planes.map((plane) => depth(plane, item)));
        const size = item.reduce((sum, value) => sum + Math.abs(value), 0);
        const kept = indices[next] === i;
        if (kept) next++;
        if (kept ? margin < -32 * 2 ** -23 * size : margin >= 0)
          return `item ${i}, [${item.join(', ')}], reaches ${margin} into the view and was ${kept ? 'kept' : 'dropped'}`;
      }
      return next < indices.length ? `index ${indices[next]} is out of order or out of range` : undefined;
    },
  });
}

export default [
  cull(
    CULL_SPHERES,
    4,
    (sphere) => sphere,
    (plane, sphere) => math.planeSignedDistance(plane, sphere) + sphere[3],
  ),
  cull(
    CULL_AABBS,
    6,
    ([x, y, z, radius]) => [x - radius, y - radius, z - radius, x + radius, y + radius, z + radius],
    (plane, box) => {
      const outermost = (axis: number): number => box[plane[axis] > 0 ? axis + 3 : axis];
      return math.planeSignedDistance(plane, [outermost(0), outermost(1), outermost(2)]);
    },
  ),
] as readonly (Twin & Operation)[];
