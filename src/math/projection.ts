import { F32_MAX } from './constants.ts';
import { newMatrix } from './internal/create.ts';
import { mat4Identity } from './mat4.ts';
import type { Filled, Mat4, MatrixFrom, ReadonlyMat4, WritableMat4 } from './types.ts';

/** The perspective projection that takes the near plane to `nearDepth` and the far plane to `farDepth`. */
function perspective<Out extends WritableMat4>(
  fovY: number,
  aspect: number,
  near: number,
  far: number,
  nearDepth: number,
  farDepth: number,
  out: Out,
): Out {
  const halfHeight = Math.tan(fovY / 2);
  mat4Identity(out);
  if (halfHeight * aspect === 0 || near === far) return out;
  // Each over far − near, which has a finite limit as the far plane goes to infinity.
  const nearRatio = far >= F32_MAX ? 0 : near / (far - near);
  const farRatio = far >= F32_MAX ? 1 : far / (far - near);
  out[0] = 1 / (halfHeight * aspect);
  out[5] = 1 / halfHeight;
  out[10] = nearDepth * nearRatio - farDepth * farRatio;
  out[11] = -1;
  out[14] = (nearDepth - farDepth) * near * farRatio;
  out[15] = 0;
  return out;
}

/**
 * A camera's perspective projection matrix for WebGPU, with depth 0 at `near` and 1 at `far`. Its depth state is
 * {@link DEPTH_FORWARD}. For a far view without z-fighting, see {@link mat4PerspectiveRadReverseZ}.
 *
 * `fovY` is the full vertical field of view in radians, `aspect` is width over height, and `far` may be `Infinity`.
 * A view with no volume (a zero angle or aspect, or `near` equal to `far`) gives the identity.
 */
export function mat4PerspectiveRadWebGPU<Out extends WritableMat4 = Mat4>(
  fovY: number,
  aspect: number,
  near: number,
  far: number,
  out: Out = newMatrix(16),
): Filled<Out> {
  return perspective(fovY, aspect, near, far, 0, 1, out);
}

/**
 * A reverse-Z perspective projection, with depth 1 at `near` and 0 at `far`. In a float depth buffer, reversed
 * depth keeps its precision at every distance, which cures most z-fighting. Its depth state is
 * {@link DEPTH_REVERSE}.
 *
 * `fovY` is the full vertical field of view in radians, `aspect` is width over height, and `far` may be `Infinity`.
 * A view with no volume (a zero angle or aspect, or `near` equal to `far`) gives the identity.
 */
export function mat4PerspectiveRadReverseZ<Out extends WritableMat4 = Mat4>(
  fovY: number,
  aspect: number,
  near: number,
  far: number,
  out: Out = newMatrix(16),
): Filled<Out> {
  return perspective(fovY, aspect, near, far, 1, 0, out);
}

/**
 * A perspective projection for WebGL and OpenGL, with depth −1 at `near` and 1 at `far`. {@link mat4DepthFromGL}
 * converts it for WebGPU.
 *
 * `fovY` is the full vertical field of view in radians, `aspect` is width over height, and `far` may be `Infinity`.
 * A view with no volume (a zero angle or aspect, or `near` equal to `far`) gives the identity.
 */
export function mat4PerspectiveRadGL<Out extends WritableMat4 = Mat4>(
  fovY: number,
  aspect: number,
  near: number,
  far: number,
  out: Out = newMatrix(16),
): Filled<Out> {
  return perspective(fovY, aspect, near, far, -1, 1, out);
}

/** {@link mat4PerspectiveRadWebGPU} with `fovY` in degrees. */
export function mat4PerspectiveDegWebGPU<Out extends WritableMat4 = Mat4>(
  fovY: number,
  aspect: number,
  near: number,
  far: number,
  out: Out = newMatrix(16),
): Filled<Out> {
  return perspective(fovY * (Math.PI / 180), aspect, near, far, 0, 1, out);
}

/** {@link mat4PerspectiveRadReverseZ} with `fovY` in degrees. */
export function mat4PerspectiveDegReverseZ<Out extends WritableMat4 = Mat4>(
  fovY: number,
  aspect: number,
  near: number,
  far: number,
  out: Out = newMatrix(16),
): Filled<Out> {
  return perspective(fovY * (Math.PI / 180), aspect, near, far, 1, 0, out);
}

/** {@link mat4PerspectiveRadGL} with `fovY` in degrees. */
export function mat4PerspectiveDegGL<Out extends WritableMat4 = Mat4>(
  fovY: number,
  aspect: number,
  near: number,
  far: number,
  out: Out = newMatrix(16),
): Filled<Out> {
  return perspective(fovY * (Math.PI / 180), aspect, near, far, -1, 1, out);
}

/** The orthographic or off-axis projection that takes the near plane to `nearDepth` and the far plane to `farDepth`. */
function fromSides<Out extends WritableMat4>(
  left: number,
  right: number,
  bottom: number,
  top: number,
  near: number,
  far: number,
  nearDepth: number,
  farDepth: number,
  isOrthographic: boolean,
  out: Out,
): Out {
  mat4Identity(out);
  if (left === right || bottom === top || near === far) return out;
  const nearRatio = far >= F32_MAX ? 0 : near / (far - near);
  const farRatio = far >= F32_MAX ? 1 : far / (far - near);
  const zoom = isOrthographic ? 2 : 2 * near;
  const shiftX = (right + left) / (right - left);
  const shiftY = (top + bottom) / (top - bottom);
  out[0] = zoom / (right - left);
  out[5] = zoom / (top - bottom);
  if (isOrthographic) {
    out[10] = far >= F32_MAX ? 0 : (nearDepth - farDepth) / (far - near);
    out[12] = 0 - shiftX;
    out[13] = 0 - shiftY;
    out[14] = nearDepth * farRatio - farDepth * nearRatio;
  } else {
    out[8] = shiftX;
    out[9] = shiftY;
    out[10] = nearDepth * nearRatio - farDepth * farRatio;
    out[11] = -1;
    out[14] = (nearDepth - farDepth) * near * farRatio;
    out[15] = 0;
  }
  return out;
}

/**
 * An orthographic projection of a box, as for 2D or a directional light's shadow map, with depth 0 at `near` and 1
 * at `far`.
 *
 * `near` and `far` are distances along −Z, and may be negative. Depth is linear, so an infinite `far` puts
 * everything at the depth of `near`. A box with no volume gives the identity.
 */
export function mat4OrthographicWebGPU<Out extends WritableMat4 = Mat4>(
  left: number,
  right: number,
  bottom: number,
  top: number,
  near: number,
  far: number,
  out: Out = newMatrix(16),
): Filled<Out> {
  return fromSides(left, right, bottom, top, near, far, 0, 1, true, out);
}

/** {@link mat4OrthographicWebGPU} for reversed depth: 1 at `near` and 0 at `far`. */
export function mat4OrthographicReverseZ<Out extends WritableMat4 = Mat4>(
  left: number,
  right: number,
  bottom: number,
  top: number,
  near: number,
  far: number,
  out: Out = newMatrix(16),
): Filled<Out> {
  return fromSides(left, right, bottom, top, near, far, 1, 0, true, out);
}

/** {@link mat4OrthographicWebGPU} for WebGL and OpenGL: depth is −1 at `near` and 1 at `far`. */
export function mat4OrthographicGL<Out extends WritableMat4 = Mat4>(
  left: number,
  right: number,
  bottom: number,
  top: number,
  near: number,
  far: number,
  out: Out = newMatrix(16),
): Filled<Out> {
  return fromSides(left, right, bottom, top, near, far, -1, 1, true, out);
}

/**
 * A perspective projection of an asymmetric frustum, which need not be centred, as for stereo, portals and tiles,
 * with depth 0 at `near` and 1 at `far`.
 *
 * The four sides are measured on the near plane, and `far` may be `Infinity`. A view with two equal sides, or
 * `near` equal to `far`, gives the identity. For angles in place of sides, see {@link mat4FieldOfViewWebGPU}.
 */
export function mat4OffAxisWebGPU<Out extends WritableMat4 = Mat4>(
  left: number,
  right: number,
  bottom: number,
  top: number,
  near: number,
  far: number,
  out: Out = newMatrix(16),
): Filled<Out> {
  return fromSides(left, right, bottom, top, near, far, 0, 1, false, out);
}

/** {@link mat4OffAxisWebGPU} for reversed depth: 1 at `near` and 0 at `far`. */
export function mat4OffAxisReverseZ<Out extends WritableMat4 = Mat4>(
  left: number,
  right: number,
  bottom: number,
  top: number,
  near: number,
  far: number,
  out: Out = newMatrix(16),
): Filled<Out> {
  return fromSides(left, right, bottom, top, near, far, 1, 0, false, out);
}

/** {@link mat4OffAxisWebGPU} for WebGL and OpenGL: depth is −1 at `near` and 1 at `far`. */
export function mat4OffAxisGL<Out extends WritableMat4 = Mat4>(
  left: number,
  right: number,
  bottom: number,
  top: number,
  near: number,
  far: number,
  out: Out = newMatrix(16),
): Filled<Out> {
  return fromSides(left, right, bottom, top, near, far, -1, 1, false, out);
}

/**
 * Converts a projection from WebGL's clip space to WebGPU's: what `m` takes to depths from −1 to 1, the result
 * takes to 0 to 1. `m` may be a `GL` projection alone, or its product with a view.
 */
export function mat4DepthFromGL<M extends ReadonlyMat4, Out extends WritableMat4 = MatrixFrom<M>>(
  m: M,
  out: Out = newMatrix(16, m),
): Filled<Out> {
  for (let i = 0; i < 16; i++) out[i] = i % 4 === 2 ? 0.5 * m[i] + 0.5 * m[i + 1] : m[i];
  return out;
}
