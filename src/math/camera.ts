import { mustBe } from '../core/describe.ts';
import { checkKeys } from '../core/options.ts';
import { F32_MAX } from './constants.ts';
import { mat4FromQuat } from './compose.ts';
import { newMatrix, newVec2, newVec4 } from './internal/create.ts';
import { length3 } from './internal/length.ts';
import { newRay } from './internal/shapes.ts';
import { mat4PerspectiveRadGL, mat4PerspectiveRadReverseZ, mat4PerspectiveRadWebGPU } from './projection.ts';
import { quatConjugate, quatNormalize } from './quat.ts';
import { degToRad } from './scalar.ts';
import { mat4LookAt } from './transform.ts';
import type {
  Filled,
  Mat4,
  Quat,
  Ray,
  ReadonlyMat4,
  ReadonlyQuat,
  ReadonlyVec2,
  ReadonlyVec3,
  Vec2,
  WritableMat4,
  WritableRay,
  WritableVec2,
} from './types.ts';

/** A perspective lens. The full vertical angle is either `fovY`, in radians, or `fovYDeg`. */
export type PerspectiveOptions = (
  | { readonly fovY: number; readonly fovYDeg?: undefined }
  | { readonly fovYDeg: number; readonly fovY?: undefined }
) & {
  /** Width over height. */
  readonly aspect: number;
  /** The distance to the near plane. */
  readonly near: number;
  /** The default is `Infinity`. */
  readonly far?: number;
  /** Named as in the projections. The default is `'WebGPU'`: 0 at `near` and 1 at `far`. */
  readonly depth?: 'WebGPU' | 'ReverseZ' | 'GL';
};

/**
 * A perspective camera at an f64 position, for {@link computeViewProjMatrix}. It has either a `rotation`, or a
 * `target` to face and an `up` (+Y by default).
 */
export type Camera = PerspectiveOptions & { readonly position: ReadonlyVec3 } & (
    | { readonly rotation: ReadonlyQuat; readonly target?: undefined; readonly up?: undefined }
    | { readonly target: ReadonlyVec3; readonly up?: ReadonlyVec3; readonly rotation?: undefined }
  );

/**
 * The depth state for `WebGPU` projections, under WebGPU's own names: spread it into a pass's
 * `depthStencilAttachment` and a pipeline's `depthStencil`.
 *
 * @cpuOnly It is pipeline state.
 */
export const DEPTH_FORWARD = /* @__PURE__ */ Object.freeze({
  depthClearValue: 1,
  depthCompare: 'less',
} as const);

/**
 * {@link DEPTH_FORWARD} for reverse-Z projections, such as {@link mat4PerspectiveRadReverseZ}. Use it with the
 * format `depth32float`.
 *
 * @cpuOnly It is pipeline state.
 */
export const DEPTH_REVERSE = /* @__PURE__ */ Object.freeze({
  depthClearValue: 0,
  depthCompare: 'greater',
} as const);

const CAMERA_KEYS = [
  'fovY',
  'fovYDeg',
  'aspect',
  'near',
  'far',
  'depth',
  'position',
  'rotation',
  'target',
  'up',
] as const;

function refuse(option: string, value: unknown, wanted: string): never {
  throw new RangeError(mustBe(`The camera's ${option}`, value, wanted));
}

/**
 * A perspective projection from named options, with WebGPU's depth by default. For plain arguments and a WGSL form,
 * see {@link mat4PerspectiveRadWebGPU}.
 *
 * Throws a RangeError for a lens that cannot be meant, such as degrees given as `fovY`. A canvas with no area is
 * not an error: an `aspect` of 0, infinity or NaN gives the identity.
 *
 * @cpuOnly It takes an options object.
 */
export function computePerspectiveProjection<Out extends WritableMat4 = Mat4>(
  options: PerspectiveOptions,
  out: Out = newMatrix(16),
): Filled<Out> {
  // A whole camera is a lens too.
  checkKeys<Camera>('The camera', options as Camera, CAMERA_KEYS);
  const { fovY, fovYDeg, aspect, near, far = Infinity, depth = 'WebGPU' } = options;
  if (fovYDeg === undefined) {
    if (!(fovY > 0 && fovY < Math.PI)) refuse('fovY', fovY, 'between 0 and π; for degrees, use fovYDeg');
  } else if (fovY !== undefined) refuse('fovY', fovY, 'left out when there is a fovYDeg');
  else if (!(fovYDeg > 0 && fovYDeg < 180)) refuse('fovYDeg', fovYDeg, 'between 0 and 180');
  if (typeof aspect !== 'number' || aspect < 0) refuse('aspect', aspect, 'the width over the height');
  if (!(near > 0 && near < Infinity)) refuse('near', near, 'a positive distance');
  if (!(far > near)) refuse('far', far, "beyond near; to reverse depth, use depth: 'ReverseZ'");
  const angle = fovYDeg === undefined ? fovY : degToRad(fovYDeg);
  const ratio = aspect < Infinity ? aspect : 0;
  if (depth === 'WebGPU') return mat4PerspectiveRadWebGPU(angle, ratio, near, far, out);
  if (depth === 'ReverseZ') return mat4PerspectiveRadReverseZ(angle, ratio, near, far, out);
  if (depth === 'GL') return mat4PerspectiveRadGL(angle, ratio, near, far, out);
  return refuse('depth', depth, "'WebGPU', 'ReverseZ' or 'GL'");
}

const lens = /* @__PURE__ */ new Float64Array(16);
const view = /* @__PURE__ */ new Float64Array(16);
const inverseRotation = /* @__PURE__ */ newVec4<Quat>();
const WORLD_ORIGIN: ReadonlyVec3 = [-0, -0, -0];
const WORLD_UP: ReadonlyVec3 = [-0, 1, -0];

/**
 * A camera's view-projection matrix, `projection × view`, for positions that are relative to `origin`, which is the
 * world's by default. All of it is computed in f64, and narrowed once. For camera-relative rendering far from the
 * world's origin, pass `camera.position`, and give the same origin to {@link packMat4IntoF32} or
 * {@link vec3SplitSubtract}.
 *
 * The lens is checked as in {@link computePerspectiveProjection}. `rotation` need not be unit, and `target` has the
 * fallbacks of {@link mat4LookAt}.
 *
 * @cpuOnly It takes f64, in an options object.
 */
export function computeViewProjMatrix<Out extends WritableMat4 = Mat4>(
  camera: Camera,
  origin: ReadonlyVec3 = WORLD_ORIGIN,
  out: Out = newMatrix(16),
): Filled<Out> {
  const { position, rotation, target, up = WORLD_UP } = camera;
  computePerspectiveProjection(camera, lens);
  if (rotation && !target)
    mat4FromQuat(quatConjugate(quatNormalize(rotation, inverseRotation), inverseRotation), view);
  else if (target && !rotation) mat4LookAt(position, target, up, view);
  else
    throw new TypeError(
      `The camera has ${target ? 'both a rotation and' : 'neither a rotation nor'} a target; it must have one`,
    );
  const x = origin[0] - position[0];
  const y = origin[1] - position[1];
  const z = origin[2] - position[2];
  for (let i = 0; i < 3; i++) view[12 + i] = view[i] * x + view[4 + i] * y + view[8 + i] * z;
  // Calling mat4Multiply would show it a second kind of array, and so slow it for the caller's own matrices.
  for (let i = 0; i < 16; i += 4) {
    out[i] = lens[0] * view[i];
    out[i + 1] = lens[5] * view[i + 1];
    out[i + 2] = lens[10] * view[i + 2] + lens[14] * view[i + 3];
    out[i + 3] = lens[11] * view[i + 2] + lens[15] * view[i + 3];
  }
  return out;
}

/**
 * From normalised device coordinates (NDC), with Y up, to pixels from the top left of a viewport of `size`. Pixel
 * centres are at halves. To project a world point to the screen, first take it to NDC with
 * {@link mat4TransformPoint}. {@link screenToNdc} is the inverse.
 */
export function ndcToScreen<Out extends WritableVec2 = Vec2>(
  ndc: ReadonlyVec2,
  size: ReadonlyVec2,
  out: Out = newVec2(),
): Filled<Out> {
  out[0] = (1 + ndc[0]) * 0.5 * size[0];
  out[1] = (1 - ndc[1]) * 0.5 * size[1];
  return out;
}

/**
 * From a position in pixels, such as the mouse's, to normalised device coordinates (NDC): the inverse of
 * {@link ndcToScreen}. Along an axis with no size, it gives 0. For picking, pass the result to
 * {@link rayFromViewProj}.
 */
export function screenToNdc<Out extends WritableVec2 = Vec2>(
  screen: ReadonlyVec2,
  size: ReadonlyVec2,
  out: Out = newVec2(),
): Filled<Out> {
  const { 0: width, 1: height } = size;
  out[0] = width === 0 ? 0 : (2 * screen[0] - width) / width;
  out[1] = height === 0 ? 0 : (height - 2 * screen[1]) / height;
  return out;
}

/**
 * Linear depth from a depth buffer's value: the distance along the view axis at which `projection` gives this NDC
 * depth. It serves every perspective, off-axis and orthographic projection, in each convention. The depth of an
 * infinite far plane gives `F32_MAX`.
 *
 * It is not for {@link mat4ObliqueNear}, under which distance also depends on x and y. There, take the whole point
 * in NDC through the projection's inverse with {@link mat4TransformPoint}.
 */
export function depthToViewDistance(projection: ReadonlyMat4, depth: number): number {
  const divisor = projection[10] - depth * projection[11];
  if (divisor === 0) return F32_MAX;
  return Math.min(Math.max((projection[14] - depth * projection[15]) / divisor, -F32_MAX), F32_MAX);
}

// The planes that hold the points at one NDC x, at one NDC y, and at the near depth.
const xPlane = /* @__PURE__ */ new Float64Array(4);
const yPlane = /* @__PURE__ */ new Float64Array(4);
const nearPlane = /* @__PURE__ */ new Float64Array(4);

/**
 * The pick ray for mouse picking, through a point in NDC from {@link screenToNdc}. It unprojects the point with no
 * inverse matrix, and `reverseZ` says whether the near plane is at depth 1. The ray starts on the near plane, has a
 * unit direction and is unbounded: `tMax` is `F32_MAX`. The projection may be perspective or orthographic, and its
 * far plane may be infinite. Pass a `GL` matrix through {@link mat4DepthFromGL} first.
 *
 * The ray is the line in which two planes of the matrix meet, so it is as accurate in f32 as the matrix is. An
 * orthographic projection with an infinite far plane has no near plane, and draws what is behind the camera too.
 * Its ray is the whole line: `tMin` is `−F32_MAX`. A matrix with no view gives a zero direction.
 */
export function rayFromViewProj<Out extends WritableRay = Ray>(
  viewProj: ReadonlyMat4,
  ndc: ReadonlyVec2,
  reverseZ: boolean,
  out: Out = newRay(),
): Filled<Out> {
  for (let i = 0; i < 4; i++) {
    const w = viewProj[4 * i + 3];
    xPlane[i] = viewProj[4 * i] - ndc[0] * w;
    yPlane[i] = viewProj[4 * i + 1] - ndc[1] * w;
    nearPlane[i] = reverseZ ? w - viewProj[4 * i + 2] : viewProj[4 * i + 2];
  }
  const { 0: ax, 1: ay, 2: az, 3: a } = xPlane;
  const { 0: bx, 1: by, 2: bz, 3: b } = yPlane;
  // Up × right, which is forward unless the matrix mirrors.
  const x = by * az - bz * ay;
  const y = bz * ax - bx * az;
  const z = bx * ay - by * ax;
  const hasNear = nearPlane[0] !== 0 || nearPlane[1] !== 0 || nearPlane[2] !== 0;
  // With no near plane, the origin is the point of the line that is nearest to the world's.
  const nx = hasNear ? nearPlane[0] : x;
  const ny = hasNear ? nearPlane[1] : y;
  const nz = hasNear ? nearPlane[2] : z;
  const n = hasNear ? nearPlane[3] : 0;
  const volume = nx * x + ny * y + nz * z;
  const inverseVolume = volume === 0 ? 0 : 1 / volume;
  // The point in all three planes, by Cramer's rule. Where they share no single point, it is zero.
  const px = a * bx - b * ax;
  const py = a * by - b * ay;
  const pz = a * bz - b * az;
  out.origin[0] = (py * nz - pz * ny - n * x) * inverseVolume;
  out.origin[1] = (pz * nx - px * nz - n * y) * inverseVolume;
  out.origin[2] = (px * ny - py * nx - n * z) * inverseVolume;
  const length = (length3(x, y, z) || 1) * (volume < 0 ? -1 : 1);
  out.direction[0] = x / length;
  out.direction[1] = y / length;
  out.direction[2] = z / length;
  if (hasNear) out.tMin = 0;
  else out.tMin = -F32_MAX;
  out.tMax = F32_MAX;
  return out;
}
