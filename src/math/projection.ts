import { F32_MAX } from './constants.ts';
import { newMatrix } from './internal/create.ts';
import { mat4Identity } from './mat4.ts';
import type { Mat4, WritableMat4 } from './types.ts';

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
  const excess = far >= F32_MAX ? 0 : near / (far - near);
  const stretch = far >= F32_MAX ? 1 : far / (far - near);
  out[0] = 1 / (halfHeight * aspect);
  out[5] = 1 / halfHeight;
  out[10] = nearDepth * excess - farDepth * stretch;
  out[11] = -1;
  out[14] = (nearDepth - farDepth) * near * stretch;
  out[15] = 0;
  return out;
}

/**
 * A perspective projection with depth 0 at `near` and 1 at `far`.
 *
 * `fovY` is the full vertical angle, and `far` may be `Infinity`. A view with no volume (a zero angle or
 * aspect, or `near` equal to `far`) gives the identity.
 */
export function mat4PerspectiveRadWebGPU<Out extends WritableMat4 = Mat4>(
  fovY: number,
  aspect: number,
  near: number,
  far: number,
  out: Out = newMatrix(16),
): NoInfer<Out> {
  return perspective(fovY, aspect, near, far, 0, 1, out);
}

/**
 * A perspective projection with depth 1 at `near` and 0 at `far`, which suits a float depth buffer best.
 *
 * `fovY` is the full vertical angle, and `far` may be `Infinity`. A view with no volume (a zero angle or
 * aspect, or `near` equal to `far`) gives the identity.
 */
export function mat4PerspectiveRadReverseZ<Out extends WritableMat4 = Mat4>(
  fovY: number,
  aspect: number,
  near: number,
  far: number,
  out: Out = newMatrix(16),
): NoInfer<Out> {
  return perspective(fovY, aspect, near, far, 1, 0, out);
}

/**
 * A perspective projection with depth −1 at `near` and 1 at `far`.
 *
 * `fovY` is the full vertical angle, and `far` may be `Infinity`. A view with no volume (a zero angle or
 * aspect, or `near` equal to `far`) gives the identity.
 */
export function mat4PerspectiveRadGL<Out extends WritableMat4 = Mat4>(
  fovY: number,
  aspect: number,
  near: number,
  far: number,
  out: Out = newMatrix(16),
): NoInfer<Out> {
  return perspective(fovY, aspect, near, far, -1, 1, out);
}

/** {@link mat4PerspectiveRadWebGPU} with `fovY` in degrees. */
export function mat4PerspectiveDegWebGPU<Out extends WritableMat4 = Mat4>(
  fovY: number,
  aspect: number,
  near: number,
  far: number,
  out: Out = newMatrix(16),
): NoInfer<Out> {
  return perspective(fovY * (Math.PI / 180), aspect, near, far, 0, 1, out);
}

/** {@link mat4PerspectiveRadReverseZ} with `fovY` in degrees. */
export function mat4PerspectiveDegReverseZ<Out extends WritableMat4 = Mat4>(
  fovY: number,
  aspect: number,
  near: number,
  far: number,
  out: Out = newMatrix(16),
): NoInfer<Out> {
  return perspective(fovY * (Math.PI / 180), aspect, near, far, 1, 0, out);
}

/** {@link mat4PerspectiveRadGL} with `fovY` in degrees. */
export function mat4PerspectiveDegGL<Out extends WritableMat4 = Mat4>(
  fovY: number,
  aspect: number,
  near: number,
  far: number,
  out: Out = newMatrix(16),
): NoInfer<Out> {
  return perspective(fovY * (Math.PI / 180), aspect, near, far, -1, 1, out);
}
