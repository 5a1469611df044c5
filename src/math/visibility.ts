import { F32_MAX } from './constants.ts';
import { frustumIntersectsAabb } from './frustum.ts';
import { newVec3 } from './internal/create.ts';
import { length3 } from './internal/length.ts';
import { newAabb } from './internal/shapes.ts';
import type {
  Aabb,
  Filled,
  ReadonlyAabb,
  ReadonlyFrustum,
  ReadonlyMat4,
  ReadonlySphere,
  ReadonlyVec3,
  Vec3,
  WritableAabb,
  WritableVec3,
} from './types.ts';

/**
 * One of the eight corners of a frustum, as for drawing it or fitting a shadow map around it. Bit 0 of `index`
 * picks the right side, bit 1 the top, and bit 2 the plane at depth 1. Planes that do not meet in a point, as with
 * an infinite far plane, give zero.
 */
export function frustumCorner<Out extends WritableVec3 = Vec3>(
  frustum: ReadonlyFrustum,
  index: number,
  out: Out = newVec3(),
): Filled<Out> {
  const { 0: ax, 1: ay, 2: az, 3: a } = frustum.planes[index & 1];
  const { 0: bx, 1: by, 2: bz, 3: b } = frustum.planes[index & 2 ? 3 : 2];
  const { 0: cx, 1: cy, 2: cz, 3: c } = frustum.planes[index & 4 ? 5 : 4];
  const x = by * cz - bz * cy;
  const y = bz * cx - bx * cz;
  const z = bx * cy - by * cx;
  const volume = ax * x + ay * y + az * z;
  const scale = volume === 0 ? 0 : -1 / volume;
  out[0] = (a * x + b * (cy * az - cz * ay) + c * (ay * bz - az * by)) * scale;
  out[1] = (a * y + b * (cz * ax - cx * az) + c * (az * bx - ax * bz)) * scale;
  out[2] = (a * z + b * (cx * ay - cy * ax) + c * (ax * by - ay * bx)) * scale;
  return out;
}

const weights = /* @__PURE__ */ new Float64Array(3);

/** Whether the box is outside the sum of three planes, each times its weight. The frustum is inside any such sum. */
function outsidePlaneSum(
  { planes }: ReadonlyFrustum,
  i: number,
  j: number,
  k: number,
  box: ReadonlyAabb,
): boolean {
  const { 0: u, 1: v, 2: w } = weights;
  let height = u * planes[i][3] + v * planes[j][3] + w * planes[k][3];
  let terms = Math.abs(u * planes[i][3]) + Math.abs(v * planes[j][3]) + Math.abs(w * planes[k][3]);
  for (let axis = 0; axis < 3; axis++) {
    const normal = u * planes[i][axis] + v * planes[j][axis] + w * planes[k][axis];
    const term = normal * (normal > 0 ? box.max : box.min)[axis];
    height += term;
    terms += Math.abs(term);
  }
  // A box that touches is kept, however the weights were rounded.
  return height < -(2 ** -48) * terms;
}

/**
 * Whether the box and the frustum share a point. {@link frustumIntersectsAabb} also passes large boxes that are
 * just off an edge or a corner. This tries every separating axis, at some ten times the cost, and the far plane may
 * be infinite. Touching counts as inside, and the WGSL form errs toward true by its own rounding error.
 */
export function frustumIntersectsAabbExact(frustum: ReadonlyFrustum, box: ReadonlyAabb): boolean {
  if (!frustumIntersectsAabb(frustum, box)) return false;
  const { planes } = frustum;
  for (let i = 0; i < 4; i++) {
    for (let j = (i | 1) + 1; j < 6; j++) {
      for (let axis = 0; axis < 3; axis++) {
        // The plane through an edge of the frustum that is parallel to this axis.
        weights[0] = Math.abs(planes[j][axis]);
        weights[1] = Math.abs(planes[i][axis]);
        weights[2] = 0;
        if (outsidePlaneSum(frustum, i, j, j, box)) return false;
        for (let k = (j | 1) + 1; k < 6; k++) {
          // The plane through a corner that is parallel to this axis and the next.
          const next = (axis + 1) % 3;
          const u = planes[j][axis] * planes[k][next] - planes[k][axis] * planes[j][next];
          const v = planes[k][axis] * planes[i][next] - planes[i][axis] * planes[k][next];
          const w = planes[i][axis] * planes[j][next] - planes[j][axis] * planes[i][next];
          weights[0] = Math.abs(u);
          weights[1] = Math.abs(v);
          weights[2] = Math.abs(w);
          if (outsidePlaneSum(frustum, i, j, k, box)) return false;
        }
      }
    }
  }
  return true;
}

/**
 * Whether the sphere touches a spot light's cone, as in clustered lighting. The cone is the points within `range`
 * of `apex`, and within `halfAngle` of `axis`. The angle is clamped to between 0 and π/2, `range` may be
 * `Infinity`, and a zero axis shines every way. The WGSL form errs toward true by its own rounding error.
 */
export function sphereIntersectsCone(
  sphere: ReadonlySphere,
  apex: ReadonlyVec3,
  axis: ReadonlyVec3,
  halfAngle: number,
  range: number,
): boolean {
  const x = sphere[0] - apex[0];
  const y = sphere[1] - apex[1];
  const z = sphere[2] - apex[2];
  const { 0: ax, 1: ay, 2: az } = axis;
  const length = length3(ax, ay, az) || 1;
  const along = (x * ax + y * ay + z * az) / length;
  const across = length3(y * az - z * ay, z * ax - x * az, x * ay - y * ax) / length;
  const angle = Math.min(Math.max(halfAngle, 0), Math.PI / 2);
  // The center, along the cone's side and out from it.
  const slant = along * Math.cos(angle) + across * Math.sin(angle);
  const height = across * Math.cos(angle) - along * Math.sin(angle);
  const toSide = height < 0 ? 0 : length3(slant - Math.min(Math.max(slant, 0), range), height, 0);
  return !(Math.max(toSide, length3(x, y, z) - range) > sphere[3]);
}

/**
 * The screen-space bounds of a sphere, as for occlusion tests and levels of detail. They are the tightest box in
 * NDC around its image: a rectangle on the screen, and a range of depths. It serves any projection, alone or times
 * a view, and is not clipped to the screen.
 *
 * In perspective, a sphere that is not wholly in front of the eye has no bounded image, and gives the box from
 * `−F32_MAX` to `F32_MAX`. An empty sphere counts as its center.
 */
export function sphereProjectBounds<Out extends WritableAabb = Aabb>(
  viewProj: ReadonlyMat4,
  sphere: ReadonlySphere,
  out: Out = newAabb(),
): Filled<Out> {
  const m = viewProj;
  const { 0: x, 1: y, 2: z } = sphere;
  const w = m[3] * x + m[7] * y + m[11] * z + m[15];
  const size = Math.max(sphere[3], 0) / w;
  const clearance = 1 - (size * m[3]) ** 2 - (size * m[7]) ** 2 - (size * m[11]) ** 2;
  for (let row = 0; row < 3; row++) {
    if (!(w > 0 && clearance > 0)) {
      out.min[row] = -F32_MAX;
      out.max[row] = F32_MAX;
      continue;
    }
    // The points with one value of this coordinate are a plane. The two that touch the sphere solve a quadratic.
    const center = (m[row] * x + m[row + 4] * y + m[row + 8] * z + m[row + 12]) / w;
    const px = size * (m[row] - center * m[3]);
    const py = size * (m[row + 4] - center * m[7]);
    const pz = size * (m[row + 8] - center * m[11]);
    const lean = size * (px * m[3] + py * m[7] + pz * m[11]);
    const root = Math.sqrt(lean * lean + (px * px + py * py + pz * pz) * clearance);
    out.min[row] = center - (lean + root) / clearance;
    out.max[row] = center - (lean - root) / clearance;
  }
  return out;
}
