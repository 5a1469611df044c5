import { newMatrix } from './internal/create.ts';
import { mat4OffAxisGL, mat4OffAxisReverseZ, mat4OffAxisWebGPU } from './projection.ts';
import type { Filled, Mat4, MatrixFrom, ReadonlyMat4, ReadonlyPlane, WritableMat4 } from './types.ts';

/**
 * An asymmetric perspective projection from four angles in radians, as a VR headset has for each eye, with depth 0
 * at `near` and 1 at `far`.
 *
 * Each angle is measured outward from the view axis, as in WebXR, so all four are usually positive. Negate OpenXR's
 * `angleLeft` and `angleDown`. `far` may be `Infinity`. A view with no volume, or a `near` of 0, gives the
 * identity.
 */
export function mat4FieldOfViewWebGPU<Out extends WritableMat4 = Mat4>(
  left: number,
  right: number,
  down: number,
  up: number,
  near: number,
  far: number,
  out: Out = newMatrix(16),
): Filled<Out> {
  const { tan } = Math;
  return mat4OffAxisWebGPU(
    -near * tan(left),
    near * tan(right),
    -near * tan(down),
    near * tan(up),
    near,
    far,
    out,
  );
}

/** {@link mat4FieldOfViewWebGPU} for reversed depth: 1 at `near` and 0 at `far`. */
export function mat4FieldOfViewReverseZ<Out extends WritableMat4 = Mat4>(
  left: number,
  right: number,
  down: number,
  up: number,
  near: number,
  far: number,
  out: Out = newMatrix(16),
): Filled<Out> {
  const { tan } = Math;
  return mat4OffAxisReverseZ(
    -near * tan(left),
    near * tan(right),
    -near * tan(down),
    near * tan(up),
    near,
    far,
    out,
  );
}

/** {@link mat4FieldOfViewWebGPU} for WebGL and OpenGL: depth is −1 at `near` and 1 at `far`. */
export function mat4FieldOfViewGL<Out extends WritableMat4 = Mat4>(
  left: number,
  right: number,
  down: number,
  up: number,
  near: number,
  far: number,
  out: Out = newMatrix(16),
): Filled<Out> {
  const { tan } = Math;
  return mat4OffAxisGL(
    -near * tan(left),
    near * tan(right),
    -near * tan(down),
    near * tan(up),
    near,
    far,
    out,
  );
}

/**
 * The projection with its near plane moved to the clipping plane `plane`, so that a planar reflection or a portal
 * clips what is before it. This is Eric Lengyel's oblique frustum: only depth changes, and the far plane tilts just
 * far enough to keep all of the old view.
 *
 * `projection` is perspective, off-axis or orthographic, `WebGPU` or `ReverseZ`, with no view matrix in it. `plane`
 * is in view space and points at what is kept. If the eye is on that side or on the plane, or if the projection has
 * no volume, the result is `projection` unchanged.
 */
export function mat4ObliqueNear<M extends ReadonlyMat4, Out extends WritableMat4 = MatrixFrom<M>>(
  projection: M,
  plane: ReadonlyPlane,
  reverseZ: boolean,
  out: Out = newMatrix(16, projection),
): Filled<Out> {
  const { 0: x, 1: y, 2: z, 3: d } = plane;
  const m = projection;
  const volume = m[10] * m[15] - m[14] * m[11];
  for (let i = 0; i < 16; i++) out[i] = m[i];
  if (m[0] === 0 || m[5] === 0 || volume === 0 || z * m[15] - d * m[11] >= 0) return out;
  // The plane's value at the far corner that is deepest inside it, where depth must stay that of the far plane.
  const farDepth = reverseZ ? 0 : 1;
  const slopeX = x / m[0];
  const slopeY = y / m[5];
  const alongZ = (z - slopeX * m[8] - slopeY * m[9]) * (farDepth * m[15] - m[14]);
  const alongW = (d - slopeX * m[12] - slopeY * m[13]) * (m[10] - farDepth * m[11]);
  const reach = Math.abs(slopeX) + Math.abs(slopeY) + (alongZ + alongW) / volume;
  // A plane that hides the whole view does so at any scale.
  const scale = (reverseZ ? -1 : 1) / (reach > 0 ? reach : 1);
  out[2] = scale * x;
  out[6] = scale * y;
  out[10] = scale * z + (1 - farDepth) * m[11];
  out[14] = scale * d + (1 - farDepth) * m[15];
  return out;
}
