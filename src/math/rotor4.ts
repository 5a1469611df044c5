// 4D rotors, which act as `R v R⁻¹`.
//
// A rotor is two independent quaternions, its left and right halves: with a vector read as the quaternion
// `[x, y, z, w]`, it acts as `left × v × conjugate(right)`. Both are unit in a true rotor.

import { newMatrix, newVec4 } from './internal/create.ts';
import { quatConjugate, quatMultiply, quatNormalize } from './quat.ts';
import type { ReadonlyRotor3 } from './rotor3.ts';
import type {
  Filled,
  FloatArray,
  Mat4,
  Quat,
  ReadonlyFloatArray,
  ReadonlyVec4,
  Vec4,
  WritableMat4,
  WritableVec4,
} from './types.ts';
import { vec4Normalize } from './vec4.ts';

/** A 4D rotation. `xyzw` is not zero when it turns in two planes at once. It is `array<f32, 8>` in WGSL. */
export type Rotor4 = [
  s: number,
  xy: number,
  xz: number,
  xw: number,
  yz: number,
  yw: number,
  zw: number,
  xyzw: number,
];
export type ReadonlyRotor4 = Readonly<Rotor4> | ReadonlyFloatArray;
export type WritableRotor4 = Rotor4 | FloatArray;

/** The plane in which X turns toward Y. */
export const PLANE_XY = 0;
/** The plane in which X turns toward Z. That is the opposite way to a right-handed turn about Y. */
export const PLANE_XZ = 1;
/** The plane in which X turns toward W. */
export const PLANE_XW = 2;
/** The plane in which Y turns toward Z. */
export const PLANE_YZ = 3;
/** The plane in which Y turns toward W. */
export const PLANE_YW = 4;
/** The plane in which Z turns toward W. */
export const PLANE_ZW = 5;

/** One of the `PLANE_` constants. It is a `u32` in WGSL. */
export type RotationPlane =
  | typeof PLANE_XY
  | typeof PLANE_XZ
  | typeof PLANE_XW
  | typeof PLANE_YZ
  | typeof PLANE_YW
  | typeof PLANE_ZW;

function newRotor4<Out>(): Out {
  return [-0, -0, -0, -0, -0, -0, -0, -0] as Out;
}

const left = /* @__PURE__ */ newVec4<Quat>();
const right = /* @__PURE__ */ newVec4<Quat>();
const otherLeft = /* @__PURE__ */ newVec4<Quat>();
const otherRight = /* @__PURE__ */ newVec4<Quat>();
const step = /* @__PURE__ */ newVec4<Quat>();

function split(r: ReadonlyRotor4, leftHalf: Quat, rightHalf: Quat): void {
  const { 0: s, 1: xy, 2: xz, 3: xw, 4: yz, 5: yw, 6: zw, 7: xyzw } = r;
  leftHalf[0] = xw - yz;
  leftHalf[1] = xz + yw;
  leftHalf[2] = zw - xy;
  leftHalf[3] = s + xyzw;
  rightHalf[0] = -xw - yz;
  rightHalf[1] = xz - yw;
  rightHalf[2] = -zw - xy;
  rightHalf[3] = s - xyzw;
}

function join<Out extends WritableRotor4>(leftHalf: Quat, rightHalf: Quat, out: Out): Out {
  const { 0: lx, 1: ly, 2: lz, 3: lw } = leftHalf;
  const { 0: rx, 1: ry, 2: rz, 3: rw } = rightHalf;
  out[0] = (lw + rw) / 2;
  out[1] = -(lz + rz) / 2;
  out[2] = (ly + ry) / 2;
  out[3] = (lx - rx) / 2;
  out[4] = -(lx + rx) / 2;
  out[5] = (ly - ry) / 2;
  out[6] = (lz - rz) / 2;
  out[7] = (lw - rw) / 2;
  return out;
}

/**
 * Does what `normalize` does. The usual case is written out, because V8 runs out of room to inline the
 * length in these long functions, and then boxes its arguments.
 */
function toUnit(v: ReadonlyVec4, normalize: (v: ReadonlyVec4, out: Quat) => Quat, out: Quat): Quat {
  const length = Math.sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2] + v[3] * v[3]);
  if (!(length > 1e-100 && length < 1e100)) return normalize(v, out);
  for (let i = 0; i < 4; i++) out[i] = v[i] / length;
  return out;
}

/** The 4D rotor that does nothing: 1, then seven zeros. */
export function rotor4Identity<Out extends WritableRotor4 = Rotor4>(out: Out = newRotor4()): Filled<Out> {
  out[0] = 1;
  for (let i = 1; i < 8; i++) out[i] = 0;
  return out;
}

/** The same rotation of X, Y and Z, which leaves W alone. */
export function rotor4FromRotor3<Out extends WritableRotor4 = Rotor4>(
  r: ReadonlyRotor3,
  out: Out = newRotor4(),
): Filled<Out> {
  const { 0: s, 1: xy, 2: xz, 3: yz } = r;
  out[0] = s;
  out[1] = xy;
  out[2] = xz;
  out[4] = yz;
  out[3] = out[5] = out[6] = out[7] = 0;
  return out;
}

/** A turn in one of the six coordinate planes. A positive angle turns its first axis toward its second. */
export function rotor4FromPlaneAngle<Out extends WritableRotor4 = Rotor4>(
  plane: RotationPlane,
  angle: number,
  out: Out = newRotor4(),
): Filled<Out> {
  rotor4Identity(out);
  out[0] = Math.cos(angle / 2);
  out[1 + (plane % 6)] = -Math.sin(angle / 2);
  return out;
}

/**
 * The rotation that takes the direction of `start` to that of `end` in the plane of the two, and leaves the
 * perpendicular plane still. Neither need be unit. Opposite directions give a half turn in the plane of
 * `start` and `[z, w, −x, −y]`, which is XZ for a level 3D one. A zero vector gives the identity.
 */
export function rotor4FromTo<Out extends WritableRotor4 = Rotor4>(
  start: ReadonlyVec4,
  end: ReadonlyVec4,
  out: Out = newRotor4(),
): Filled<Out> {
  const unitStart = toUnit(start, vec4Normalize, otherLeft);
  const inverseStart = quatConjugate(unitStart, otherRight);
  // The left half is the square root of this turn. Whatever axis rounding gives it, `start` lands on `end`.
  const { 0: x, 1: y, 2: z, 3: cosine } = quatMultiply(toUnit(end, vec4Normalize, step), inverseStart, step);
  const sine = Math.sqrt(x * x + y * y + z * z);
  if (cosine < 0 && sine < 1e-15) {
    left[0] = left[2] = left[3] = 0;
    left[1] = 1;
  } else {
    // tan(θ/2) is both sin / (1 + cos) and (1 − cos) / sin. One of them never cancels.
    const scale = cosine < 0 ? (1 - cosine) / sine : 1;
    left[0] = x * scale;
    left[1] = y * scale;
    left[2] = z * scale;
    left[3] = cosine < 0 ? sine : 1 + cosine;
    toUnit(left, quatNormalize, left);
  }
  quatMultiply(quatMultiply(inverseStart, quatConjugate(left, right), right), unitStart, right);
  // Both halves turn by the same angle, which makes `xyzw` exactly zero.
  right[3] = left[3];
  return join(left, right, out);
}

/** The geometric product: the rotation `b`, then `a`. */
export function rotor4Multiply<Out extends WritableRotor4 = Rotor4>(
  a: ReadonlyRotor4,
  b: ReadonlyRotor4,
  out: Out = newRotor4(),
): Filled<Out> {
  split(a, left, right);
  split(b, otherLeft, otherRight);
  return join(quatMultiply(left, otherLeft, left), quatMultiply(right, otherRight, right), out);
}

/**
 * Negates the six bivector components, but not `xyzw`. For a true rotor (see {@link rotor4Normalize}), that is the
 * opposite rotation.
 */
export function rotor4Reverse<Out extends WritableRotor4 = Rotor4>(
  r: ReadonlyRotor4,
  out: Out = newRotor4(),
): Filled<Out> {
  out[0] = r[0];
  for (let i = 1; i < 7; i++) out[i] = -r[i];
  out[7] = r[7];
  return out;
}

/**
 * The nearest true rotor, which is one that only rotates. A 4D rotor is a pair of quaternions, its halves, and in a
 * true one both are unit. Dividing by the length of all eight components would not give one, so each half is
 * normalised. A half that is zero becomes the identity.
 */
export function rotor4Normalize<Out extends WritableRotor4 = Rotor4>(
  r: ReadonlyRotor4,
  out: Out = newRotor4(),
): Filled<Out> {
  split(r, left, right);
  return join(toUnit(left, quatNormalize, left), toUnit(right, quatNormalize, right), out);
}

/**
 * Rotates a 4D vector by a true rotor: the sandwich product `r v r⁻¹`. See {@link rotor4Normalize} for one that has
 * drifted.
 */
export function rotor4RotateVec4<Out extends WritableVec4 = Vec4>(
  r: ReadonlyRotor4,
  v: ReadonlyVec4,
  out: Out = newVec4(),
): Filled<Out> {
  split(r, left, right);
  return quatMultiply(quatMultiply(left, v, left), quatConjugate(right, right), out);
}

/**
 * Spherical interpolation: it turns from one true rotor to another at a constant rate in both planes, the short way
 * round, so `t = 1` may give `−b`. `t` is not clamped. Every result is a true rotor, even where `b` takes every
 * vector to the opposite of where `a` does, so that no one path is the shortest.
 */
export function rotor4Slerp<Out extends WritableRotor4 = Rotor4>(
  a: ReadonlyRotor4,
  b: ReadonlyRotor4,
  t: number,
  out: Out = newRotor4(),
): Filled<Out> {
  split(a, left, right);
  split(b, otherLeft, otherRight);
  // The halves may only change sign together: negating one of them negates every vector.
  let dot = 0;
  for (let i = 0; i < 8; i++) dot += a[i] * b[i];
  const sign = dot < 0 ? -1 : 1;
  for (let half = 0; half < 2; half++) {
    const start = half === 0 ? left : right;
    const end = half === 0 ? otherLeft : otherRight;
    const { 0: x, 1: y, 2: z, 3: w } = quatMultiply(quatConjugate(start, step), end, step);
    const sine = Math.sqrt(x * x + y * y + z * z);
    const angle = t * Math.atan2(sine, sign * w);
    const scale = sine === 0 ? 0 : (sign * Math.sin(angle)) / sine;
    // Between opposite halves any axis serves, and X is taken.
    step[0] = sine === 0 ? Math.sin(angle) : x * scale;
    step[1] = y * scale;
    step[2] = z * scale;
    step[3] = Math.cos(angle);
    quatMultiply(start, step, start);
  }
  return join(left, right, out);
}

/**
 * The matrix of a true rotor: column i is the image of axis i. It is a 4D rotation, not a 3D transform, so
 * apply it with {@link mat4TransformVec4}.
 */
export function rotor4ToMat4<Out extends WritableMat4 = Mat4>(
  r: ReadonlyRotor4,
  out: Out = newMatrix(16),
): Filled<Out> {
  split(r, left, right);
  quatConjugate(right, right);
  for (let column = 0; column < 4; column++) {
    for (let row = 0; row < 4; row++) step[row] = row === column ? 1 : 0;
    quatMultiply(quatMultiply(left, step, step), right, step);
    for (let row = 0; row < 4; row++) out[4 * column + row] = step[row];
  }
  return out;
}
