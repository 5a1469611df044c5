import { newVec3, newVec4 } from './internal/create.ts';
import { writeRotationOfColumns } from './internal/columns.ts';
import { length3 } from './internal/length.ts';
import { newAabb, toObbFrame } from './internal/shapes.ts';
import { quatMultiply, quatNormalize, quatRotateVec3 } from './quat.ts';
import { mat4FromRotationTranslationScale } from './compose.ts';
import { mat4TargetTo } from './transform.ts';
import type {
  Aabb,
  Filled,
  Obb,
  Quat,
  ReadonlyMat4,
  ReadonlyObb,
  ReadonlySphere,
  ReadonlyVec3,
  Vec3,
  WritableAabb,
  WritableObb,
  WritableVec3,
} from './types.ts';

const local = /* @__PURE__ */ newVec3<Vec3>();
const turn = /* @__PURE__ */ newVec4<Quat>();
const basis = /* @__PURE__ */ new Float64Array(16);
const UNSCALED = /* @__PURE__ */ new Float64Array([1, 1, 1]);

/** The smallest axis-aligned box around an oriented bounding box (OBB). */
export function aabbFromObb<Out extends WritableAabb = Aabb>(
  obb: ReadonlyObb,
  out: Out = newAabb(),
): Filled<Out> {
  mat4FromRotationTranslationScale<Float64Array>(obb.rotation, obb.center, obb.halfExtents, basis);
  for (let row = 0; row < 3; row++) {
    const reach = Math.abs(basis[row]) + Math.abs(basis[row + 4]) + Math.abs(basis[row + 8]);
    out.min[row] = basis[row + 12] - reach;
    out.max[row] = basis[row + 12] + reach;
  }
  return out;
}

/** Whether `p` is in the oriented bounding box, faces included. */
export function obbContainsPoint(obb: ReadonlyObb, p: ReadonlyVec3): boolean {
  const { 0: x, 1: y, 2: z } = toObbFrame(obb, p, local);
  const { halfExtents } = obb;
  return Math.abs(x) <= halfExtents[0] && Math.abs(y) <= halfExtents[1] && Math.abs(z) <= halfExtents[2];
}

/** The point of the solid oriented box that is nearest to `p`. For a point inside, it is exactly `p`. */
export function obbClosestPoint<Out extends WritableVec3 = Vec3>(
  obb: ReadonlyObb,
  p: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  const { center, halfExtents } = obb;
  const inside = obbContainsPoint(obb, p);
  toObbFrame(obb, p, local);
  for (let axis = 0; axis < 3; axis++)
    local[axis] = Math.min(Math.max(local[axis], -halfExtents[axis]), halfExtents[axis]);
  quatRotateVec3(obb.rotation, local, local);
  for (let axis = 0; axis < 3; axis++) out[axis] = inside ? p[axis] : center[axis] + local[axis];
  return out;
}

/** Whether the oriented box and the sphere overlap. Touching counts, and an empty sphere meets nothing. */
export function obbIntersectsSphere(obb: ReadonlyObb, sphere: ReadonlySphere): boolean {
  toObbFrame(obb, sphere, local);
  let distanceSquared = 0;
  for (let axis = 0; axis < 3; axis++) {
    const gap = Math.max(Math.abs(local[axis]) - obb.halfExtents[axis], 0);
    distanceSquared += gap * gap;
  }
  return distanceSquared <= sphere[3] * sphere[3] && sphere[3] >= 0;
}

/**
 * Whether two oriented bounding boxes overlap, by the separating axis test (SAT) of Gottschalk, Lin and Manocha.
 * Touching counts. On the axes that come from two edges it errs toward true by its rounding error, so overlapping
 * boxes with parallel edges are never taken to be apart.
 */
export function obbIntersectsObb(a: ReadonlyObb, b: ReadonlyObb): boolean {
  const { halfExtents: ha } = a;
  const { halfExtents: hb } = b;
  for (let i = 0; i < 4; i++) turn[i] = i < 3 ? -a.rotation[i] : a.rotation[i];
  quatNormalize(quatMultiply(turn, b.rotation, turn), turn);
  // The second box in the frame of the first: its axes are the columns, and its center is `local`.
  mat4FromRotationTranslationScale<Float64Array>(turn, toObbFrame(a, b.center, local), UNSCALED, basis);
  const slack = 2 ** -48 * (ha[0] + ha[1] + ha[2] + hb[0] + hb[1] + hb[2]);
  for (let j = 0; j < 3; j++) {
    const x = basis[4 * j];
    const y = basis[4 * j + 1];
    const z = basis[4 * j + 2];
    const reachOfB =
      hb[0] * Math.abs(basis[j]) + hb[1] * Math.abs(basis[j + 4]) + hb[2] * Math.abs(basis[j + 8]);
    const reachOfA = ha[0] * Math.abs(x) + ha[1] * Math.abs(y) + ha[2] * Math.abs(z);
    if (Math.abs(local[j]) > ha[j] + reachOfB) return false;
    if (Math.abs(local[0] * x + local[1] * y + local[2] * z) > hb[j] + reachOfA) return false;
    const j1 = (j + 1) % 3;
    const j2 = (j + 2) % 3;
    for (let i = 0; i < 3; i++) {
      const i1 = (i + 1) % 3;
      const i2 = (i + 2) % 3;
      const axis1 = basis[4 * j + i1];
      const axis2 = basis[4 * j + i2];
      const reach =
        ha[i1] * Math.abs(axis2) +
        ha[i2] * Math.abs(axis1) +
        hb[j1] * Math.abs(basis[4 * j2 + i]) +
        hb[j2] * Math.abs(basis[4 * j1 + i]);
      if (Math.abs(local[i2] * axis1 - local[i1] * axis2) > reach + slack) return false;
    }
  }
  return true;
}

const axes = [
  /* @__PURE__ */ newVec3<Vec3>(),
  /* @__PURE__ */ newVec3<Vec3>(),
  /* @__PURE__ */ newVec3<Vec3>(),
];
const lengths = /* @__PURE__ */ newVec3<Vec3>();
const look = /* @__PURE__ */ new Float64Array(16);
const ORIGIN: ReadonlyVec3 = [-0, -0, -0];

function newObb<Out>(): Out {
  return { center: newVec3(), halfExtents: newVec3(), rotation: newVec4() } as Out;
}

/**
 * An oriented bounding box around `obb` under an affine matrix. It is the exact image unless the matrix shears the
 * box, as an uneven scale across its axes does. Then it keeps the direction of the longest edge and the plane of
 * the two longest, and grows to hold the rest. A mirror reverses the shortest axis. The rotation has `w ≥ 0`. For
 * an axis-aligned result, see {@link aabbFromObb}.
 */
export function obbTransform<Out extends WritableObb = Obb>(
  m: ReadonlyMat4,
  obb: ReadonlyObb,
  out: Out = newObb(),
): Filled<Out> {
  const { 0: hx, 1: hy, 2: hz } = obb.halfExtents;
  mat4FromRotationTranslationScale<Float64Array>(obb.rotation, obb.center, UNSCALED, basis);
  for (let i = 0; i < 4; i++) {
    const column = i < 3 ? axes[i] : local;
    for (let row = 0; row < 3; row++)
      column[row] = m[row] * basis[4 * i] + m[row + 4] * basis[4 * i + 1] + m[row + 8] * basis[4 * i + 2];
    if (i < 3) lengths[i] = obb.halfExtents[i] * length3(column[0], column[1], column[2]);
  }
  const first = lengths[0] >= Math.max(lengths[1], lengths[2]) ? 0 : lengths[1] >= lengths[2] ? 1 : 2;
  const next = (first + 1) % 3;
  const last = (first + 2) % 3;
  const isInOrder = lengths[next] >= lengths[last];
  // Its Z is along the longest edge, and its Y toward the second longest.
  mat4TargetTo(axes[first], ORIGIN, axes[isInOrder ? next : last], look);
  for (let row = 0; row < 3; row++) {
    basis[4 * first + row] = look[8 + row];
    basis[4 * next + row] = isInOrder ? look[4 + row] : look[row];
    basis[4 * last + row] = isInOrder ? -look[row] : look[4 + row];
  }
  writeRotationOfColumns(basis, 4, out.rotation);
  const { 0: a, 1: b, 2: c } = axes;
  for (let i = 0; i < 3; i++) {
    const x = basis[4 * i];
    const y = basis[4 * i + 1];
    const z = basis[4 * i + 2];
    out.center[i] = local[i] + m[12 + i];
    out.halfExtents[i] =
      hx * Math.abs(x * a[0] + y * a[1] + z * a[2]) +
      hy * Math.abs(x * b[0] + y * b[1] + z * b[2]) +
      hz * Math.abs(x * c[0] + y * c[1] + z * c[2]);
  }
  return out;
}
