import { F32_MAX } from './constants.ts';
import type { RaySpan, ReadonlyAabb, ReadonlyRay } from './types.ts';

function newRaySpan(): RaySpan {
  return { hit: false, t: F32_MAX, tExit: F32_MAX };
}

/**
 * The part of the ray inside a solid box, faces included. A ray that starts inside hits at `tMin`, and
 * `tExit` is at most `tMax`. The empty box, and a box farther than `t = F32_MAX`, are missed.
 */
export function rayIntersectAabb(ray: ReadonlyRay, box: ReadonlyAabb, out: RaySpan = newRaySpan()): RaySpan {
  let tEnter = Math.max(ray.tMin, -F32_MAX);
  let tExit = Math.min(ray.tMax, F32_MAX);
  for (let axis = 0; axis < 3; axis++) {
    const toMin = box.min[axis] - ray.origin[axis];
    const toMax = box.max[axis] - ray.origin[axis];
    const direction = ray.direction[axis];
    if (box.min[axis] > box.max[axis] || (direction === 0 && !(toMin <= 0 && toMax >= 0))) {
      tEnter = F32_MAX;
    } else if (direction !== 0) {
      tEnter = Math.max(tEnter, (direction > 0 ? toMin : toMax) / direction);
      tExit = Math.min(tExit, (direction > 0 ? toMax : toMin) / direction);
    }
  }
  const hit = tEnter <= tExit && tEnter < F32_MAX && tExit > -F32_MAX;
  out.hit = hit;
  out.t = hit ? tEnter : F32_MAX;
  out.tExit = hit ? tExit : F32_MAX;
  return out;
}
