// Quads that turn to the camera. A billboard lies in its own XY plane, and its front is +Z.

import { writeRotationOfColumns } from './internal/columns.ts';
import { newVec3, newVec4 } from './internal/create.ts';
import { type Rotor3, rotor3FromQuat, type WritableRotor3 } from './rotor3.ts';
import { mat4LookAt, mat4TargetTo } from './transform.ts';
import type { Filled, Quat, ReadonlyMat4, ReadonlyVec2, ReadonlyVec3, Vec3, WritableVec3 } from './types.ts';
import { vec3Subtract } from './vec3.ts';

/** A billboard's right, up and front axes, in the first three columns. */
const basis = /* @__PURE__ */ new Float64Array(16);
const origin = /* @__PURE__ */ newVec3<Vec3>();
const toEye = /* @__PURE__ */ newVec3<Vec3>();
const viewUp = /* @__PURE__ */ newVec3<Vec3>();
const rotation = /* @__PURE__ */ newVec4<Quat>();
const DEFAULT_AXIS: ReadonlyVec3 = [-0, 1, -0];

function writeLockedBasis(center: ReadonlyVec3, eye: ReadonlyVec3, axis: ReadonlyVec3): void {
  const hasAxis = axis[0] !== 0 || axis[1] !== 0 || axis[2] !== 0;
  // A look-at keeps its view direction and adjusts its up. So the axis is given as the view, and the way to the
  // eye as the up.
  const view = mat4LookAt(hasAxis ? axis : DEFAULT_AXIS, origin, vec3Subtract(eye, center, toEye), basis);
  const { 0: x0, 4: x1, 8: x2, 1: y0, 5: y1, 9: y2, 2: z0, 6: z1, 10: z2 } = view;
  basis[0] = -x0;
  basis[1] = -x1;
  basis[2] = -x2;
  basis[4] = z0;
  basis[5] = z1;
  basis[6] = z2;
  basis[8] = y0;
  basis[9] = y1;
  basis[10] = y2;
}

function writeAlignedBasis(view: ReadonlyMat4): void {
  // The rows of a view matrix are the camera's axes.
  for (let i = 0; i < 3; i++) {
    viewUp[i] = view[4 * i + 1];
    toEye[i] = view[4 * i + 2];
  }
  mat4TargetTo(toEye, origin, viewUp, basis);
}

function rotorOfBasis<Out extends WritableRotor3>(out: Out): Out {
  writeRotationOfColumns(basis, 4, rotation);
  return rotor3FromQuat(rotation, out);
}

function cornerInBasis<Out extends WritableVec3>(center: ReadonlyVec3, corner: ReadonlyVec2, out: Out): Out {
  const { 0: x, 1: y } = corner;
  for (let i = 0; i < 3; i++) out[i] = center[i] + (basis[i] * x + basis[4 + i] * y);
  return out;
}

/**
 * The rotor, with `s ≥ 0`, that turns a billboard or sprite to face the camera. The quad lies in its own XY plane,
 * and its +Z then points at the eye. Give the camera's own up as `up`, not the world's: the billboard then stands
 * upright on screen at every pose, straight down and rolled included. Its fallbacks are those of
 * {@link mat4LookAt}. To place a vertex directly, use {@link billboardCorner}.
 */
export function billboardRotation<Out extends WritableRotor3 = Rotor3>(
  center: ReadonlyVec3,
  eye: ReadonlyVec3,
  up: ReadonlyVec3,
  out: Out = newVec4(),
): Filled<Out> {
  mat4TargetTo(eye, center, up, basis);
  return rotorOfBasis(out);
}

/**
 * The rotor, with `s ≥ 0`, that keeps a billboard's +Y on `axis` and turns its +Z as near to the eye as that
 * allows, as for a tree or a beam. This is a cylindrical, or axial, billboard. `axis` need not be unit, and zero
 * counts as +Y. An eye on the axis sees the billboard edge-on, at a heading that depends on the axis alone.
 */
export function billboardRotationLocked<Out extends WritableRotor3 = Rotor3>(
  center: ReadonlyVec3,
  eye: ReadonlyVec3,
  axis: ReadonlyVec3,
  out: Out = newVec4(),
): Filled<Out> {
  writeLockedBasis(center, eye, axis);
  return rotorOfBasis(out);
}

/**
 * The rotor, with `s ≥ 0`, of a screen-aligned billboard, which is parallel to the screen and upright on it, as for
 * a label or a particle. It does not depend on where the billboard is, so one rotor serves them all. The view
 * matrix may have scale. Its up and back axes have the fallbacks of {@link mat4LookAt}.
 */
export function billboardRotationAligned<Out extends WritableRotor3 = Rotor3>(
  view: ReadonlyMat4,
  out: Out = newVec4(),
): Filled<Out> {
  writeAlignedBasis(view);
  return rotorOfBasis(out);
}

/**
 * Where a vertex of a billboard lies under {@link billboardRotation}. `corner` is its distance right and up
 * from the center. A counter-clockwise quad is counter-clockwise on screen.
 */
export function billboardCorner<Out extends WritableVec3 = Vec3>(
  center: ReadonlyVec3,
  eye: ReadonlyVec3,
  up: ReadonlyVec3,
  corner: ReadonlyVec2,
  out: Out = newVec3(),
): Filled<Out> {
  mat4TargetTo(eye, center, up, basis);
  return cornerInBasis(center, corner, out);
}

/** {@link billboardCorner} for a billboard that stands on an axis, as under {@link billboardRotationLocked}. */
export function billboardCornerLocked<Out extends WritableVec3 = Vec3>(
  center: ReadonlyVec3,
  eye: ReadonlyVec3,
  axis: ReadonlyVec3,
  corner: ReadonlyVec2,
  out: Out = newVec3(),
): Filled<Out> {
  writeLockedBasis(center, eye, axis);
  return cornerInBasis(center, corner, out);
}

/**
 * {@link billboardCorner} for a screen-aligned billboard, as under {@link billboardRotationAligned}. A square is
 * then a square anywhere on screen.
 */
export function billboardCornerAligned<Out extends WritableVec3 = Vec3>(
  center: ReadonlyVec3,
  view: ReadonlyMat4,
  corner: ReadonlyVec2,
  out: Out = newVec3(),
): Filled<Out> {
  writeAlignedBasis(view);
  return cornerInBasis(center, corner, out);
}
