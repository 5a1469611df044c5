// A first-person camera in 4D, whose orientation is `skipY(rotation) × pitch`. Y is gravity: no turn but the
// pitch ever touches it.

import { newMatrix, newVec4 } from './internal/create.ts';
import {
  type ReadonlyRotor3,
  type Rotor3,
  rotor3Identity,
  rotor3Multiply,
  rotor3Normalize,
  rotor3ToMat3,
  type WritableRotor3,
} from './rotor3.ts';
import type {
  Filled,
  Mat4,
  MatrixFrom,
  ReadonlyMat3,
  ReadonlyVec4,
  Vec4,
  WritableMat4,
  WritableVec4,
} from './types.ts';
import { vec4Copy } from './vec4.ts';

/**
 * A first-person camera in 4D, as from {@link camera4dCreate}. Y is up, and only the pitch ever tilts it. Its
 * orientation is `skipY(rotation) × pitch`, where {@link mat4SkipY} puts a 3D rotation on X, Z and W. Each turn
 * renormalises the rotation.
 */
export interface Camera4d {
  position: Vec4;
  /** A unit rotor whose three axes stand for X, Z and W. */
  rotation: Rotor3;
  /** How far it looks up, from −π/2 to π/2. */
  pitch: number;
}
export interface ReadonlyCamera4d {
  readonly position: ReadonlyVec4;
  readonly rotation: ReadonlyRotor3;
  readonly pitch: number;
}
export interface WritableCamera4d {
  position: WritableVec4;
  rotation: WritableRotor3;
  pitch: number;
}

function newCamera<Out>(): Out {
  return { position: newVec4(), rotation: newVec4(), pitch: -0 } as Out;
}

const next = /* @__PURE__ */ newCamera<Camera4d>();
const turn = /* @__PURE__ */ newVec4<Rotor3>();
const level = /* @__PURE__ */ new Float64Array(9);
const axes = /* @__PURE__ */ new Float64Array(16);
const view = /* @__PURE__ */ new Float64Array(16);

function copy<Out extends WritableCamera4d>(camera: ReadonlyCamera4d, out: Out): Out {
  vec4Copy(out.position, camera.position);
  vec4Copy(out.rotation, camera.rotation);
  out.pitch = camera.pitch;
  return out;
}

/** Applies `turn` about the camera's own level axes. Normalising each time keeps error from building up. */
function turned<Out extends WritableCamera4d>(camera: ReadonlyCamera4d, out: Out): Out {
  const { rotation } = copy(camera, next);
  rotor3Normalize(rotor3Multiply(rotation, turn, rotation), rotation);
  return copy(next, out);
}

/** The 4D matrix that does to X, Z and W what `m` does to X, Y and Z. It leaves Y alone. */
export function mat4SkipY<M extends ReadonlyMat3, Out extends WritableMat4 = MatrixFrom<M>>(
  m: M,
  out: Out = newMatrix(16, m),
): Filled<Out> {
  // From the end, so that `out` may start where `m` does.
  out[15] = m[8];
  out[14] = m[7];
  out[12] = m[6];
  out[11] = m[5];
  out[10] = m[4];
  out[8] = m[3];
  out[3] = m[2];
  out[2] = m[1];
  out[0] = m[0];
  out[1] = out[4] = out[6] = out[7] = out[9] = out[13] = 0;
  out[5] = 1;
  return out;
}

/**
 * A level first-person camera in 4D that faces −Z, at a copy of `position` or at the origin.
 *
 * @cpuOnly It only allocates. In WGSL, write `Camera4d(position, rotor3Identity(), 0.0)`.
 */
export function camera4dCreate(position?: ReadonlyVec4): Camera4d {
  const camera = newCamera<Camera4d>();
  for (let i = 0; i < 4; i++) camera.position[i] = position ? position[i] : 0;
  rotor3Identity(camera.rotation);
  camera.pitch = 0;
  return camera;
}

/** Turns in the camera's level XZ plane. A positive angle turns left, as in {@link rotor3FromYawPitch}. */
export function camera4dYaw<Out extends WritableCamera4d = Camera4d>(
  camera: ReadonlyCamera4d,
  angle: number,
  out: Out = newCamera(),
): Filled<Out> {
  turn[0] = Math.cos(angle / 2);
  turn[1] = Math.sin(angle / 2);
  turn[2] = turn[3] = 0;
  return turned(camera, out);
}

/** Turns in the camera's YZ plane. A positive angle looks up. It stops at straight up and straight down. */
export function camera4dPitch<Out extends WritableCamera4d = Camera4d>(
  camera: ReadonlyCamera4d,
  angle: number,
  out: Out = newCamera(),
): Filled<Out> {
  copy(camera, next);
  next.pitch = Math.min(Math.max(camera.pitch + angle, -Math.PI / 2), Math.PI / 2);
  return copy(next, out);
}

/** Turns in the camera's level ZW plane. A positive angle tilts forward (−Z) toward +W. */
export function camera4dRotateW<Out extends WritableCamera4d = Camera4d>(
  camera: ReadonlyCamera4d,
  angle: number,
  out: Out = newCamera(),
): Filled<Out> {
  turn[0] = Math.cos(angle / 2);
  turn[1] = turn[2] = 0;
  turn[3] = Math.sin(angle / 2);
  return turned(camera, out);
}

/** Turns in the camera's XW plane. A positive angle tilts right (+X) toward +W. */
export function camera4dRotateXw<Out extends WritableCamera4d = Camera4d>(
  camera: ReadonlyCamera4d,
  angle: number,
  out: Out = newCamera(),
): Filled<Out> {
  turn[0] = Math.cos(angle / 2);
  turn[1] = turn[3] = 0;
  turn[2] = -Math.sin(angle / 2);
  return turned(camera, out);
}

/**
 * Moves along the camera's level axes, whatever its pitch. `input` is the seconds spent going right, up,
 * backward and toward the camera's +W. `walkSpeed` scales the first three and `wSpeed` the last, before they
 * are turned into the world, so walking never changes any point's camera-space W.
 */
export function camera4dMove<Out extends WritableCamera4d = Camera4d>(
  camera: ReadonlyCamera4d,
  input: ReadonlyVec4,
  walkSpeed: number,
  wSpeed: number,
  out: Out = newCamera(),
): Filled<Out> {
  const { position, rotation } = copy(camera, next);
  mat4SkipY(rotor3ToMat3(rotation, level), axes);
  for (let i = 0; i < 4; i++) {
    const walk = axes[i] * input[0] + axes[4 + i] * input[1] + axes[8 + i] * input[2];
    position[i] += walk * walkSpeed + axes[12 + i] * input[3] * wSpeed;
  }
  return copy(next, out);
}

/**
 * The camera's orientation, without its position. The columns are its right, up, back and W axes in the world, and
 * the transpose is the inverse. To take a point into camera space, see {@link camera4dViewPoint}.
 */
export function camera4dMatrix<Out extends WritableMat4 = Mat4>(
  camera: ReadonlyCamera4d,
  out: Out = newMatrix(16),
): Filled<Out> {
  const sine = Math.sin(camera.pitch);
  const cosine = Math.cos(camera.pitch);
  mat4SkipY(rotor3ToMat3(camera.rotation, level), axes);
  for (let i = 0; i < 4; i++) {
    out[i] = axes[i];
    out[4 + i] = cosine * axes[4 + i] + sine * axes[8 + i];
    out[8 + i] = cosine * axes[8 + i] - sine * axes[4 + i];
    out[12 + i] = axes[12 + i];
  }
  return out;
}

/** A world point in camera space. X, Y and Z are ready for a 3D projection; W is how far it is from the view. */
export function camera4dViewPoint<Out extends WritableVec4 = Vec4>(
  camera: ReadonlyCamera4d,
  p: ReadonlyVec4,
  out: Out = newVec4(),
): Filled<Out> {
  const { position } = camera;
  const x = p[0] - position[0];
  const y = p[1] - position[1];
  const z = p[2] - position[2];
  const w = p[3] - position[3];
  const m = camera4dMatrix(camera, view);
  for (let i = 0; i < 4; i++) out[i] = m[4 * i] * x + m[4 * i + 1] * y + m[4 * i + 2] * z + m[4 * i + 3] * w;
  return out;
}
