import { mustBe } from '../core/describe.ts';
import { checkKeys, checkWhole } from '../core/options.ts';
import { type Camera, computeViewProjMatrix } from './camera.ts';
import { F32_MAX } from './constants.ts';
import { frustumFromMatrix } from './frustum.ts';
import { mat4Multiply } from './mat4.ts';
import { mat4OrthographicReverseZ, mat4OrthographicWebGPU } from './projection.ts';
import { degToRad } from './scalar.ts';
import { mat4LookAt } from './transform.ts';
import type { Frustum, Mat4, ReadonlyVec3, Vec3 } from './types.ts';

/** How {@link computeCascades} splits a view and sizes its shadow maps. */
export interface CascadeOptions {
  /** From 1 to 16. The default is 4. */
  readonly count?: number;
  /** The width and height of each shadow map, in texels. */
  readonly resolution: number;
  /** How far along the camera's view there are shadows. They stop at its `far` if that is nearer. */
  readonly distance: number;
  /** From 0, for slices of equal depth, to 1, for slices that grow by an equal ratio. The default is 0.75. */
  readonly logarithmic?: number;
}

/** The part of the camera's view that a cascade covers. */
export interface CascadeSlice {
  /** Distances along the camera's axis, to compare with a fragment's clip w. */
  readonly near: number;
  readonly far: number;
  /** Of the smallest sphere around the slice. */
  readonly radius: number;
  /** The width of a texel in the world, for a bias. */
  readonly texelSize: number;
}

/** One cascade from {@link computeCascades}. It is also a view for a scene's cull. */
export interface Cascade {
  /** Orthographic, and relative to `origin`. */
  readonly viewProj: Mat4;
  /** The camera's position. */
  readonly origin: Vec3;
  /** The camera's direction of depth. */
  readonly depth: 'WebGPU' | 'ReverseZ';
  /** It has no near plane, so it keeps every caster between the light and the slice. */
  readonly frustum: Frustum;
  /** The camera's view, so that a shadow has the same level of detail as its caster. */
  readonly levelsFrom: { readonly viewProj: Mat4; readonly origin: Vec3 };
  /** It is not enumerable, since it is no field of a view, so a copy made by spreading lacks it. */
  readonly slice: CascadeSlice;
}

function refuse(label: string, value: unknown, wanted: string): never {
  throw new RangeError(mustBe(`computeCascades: ${label}`, value, wanted));
}

/** Where each slice starts, and then where the last ends: the "practical split scheme" of Zhang, Sun, Xu and Lun. */
function splitsOf({ near, far = Infinity }: Camera, options: CascadeOptions): number[] {
  const { count = 4, distance, logarithmic = 0.75 } = options;
  checkWhole('computeCascades: count', count, 1, 16);
  const end = Math.min(distance, far);
  if (typeof distance !== 'number' || !(end > near && end < F32_MAX))
    refuse('distance', distance, "a finite distance beyond the camera's near");
  if (typeof logarithmic !== 'number' || !(logarithmic >= 0 && logarithmic <= 1))
    refuse('logarithmic', logarithmic, 'from 0 to 1');
  const splits = [near];
  for (let i = 1; i < count; i++) {
    const even = near + ((end - near) * i) / count;
    splits.push(even + logarithmic * (near * (end / near) ** (i / count) - even));
  }
  return [...splits, end];
}

/**
 * The views of a cascaded shadow map (CSM), nearest first, for a directional light that shines along
 * `lightDirection`.
 *
 * Each holds the smallest sphere around its slice of the camera's view, so its size does not change as the camera
 * turns, and it moves by whole texels, so the edges of shadows hold still. That is Michal Valient's method, here in
 * f64.
 *
 * The near plane is `distance` nearer to the light than the sphere. Casters beyond it are kept too, so draw with
 * `unclippedDepth`, or clamp the depth in the vertex shader.
 *
 * @cpuOnly It takes f64, in options objects.
 */
export function computeCascades(
  camera: Camera,
  lightDirection: ReadonlyVec3,
  options: CascadeOptions,
): Cascade[] {
  checkKeys('computeCascades: options', options ?? null, ['count', 'resolution', 'distance', 'logarithmic']);
  const cameraViewProj = computeViewProjMatrix(camera, camera.position, new Float64Array(16));
  const { position, aspect, depth = 'WebGPU' } = camera;
  if (depth === 'GL') refuse("the camera's depth", depth, "'WebGPU' or 'ReverseZ', as a view's is");
  const size = lightDirection?.length === 3 ? Math.hypot(...lightDirection) : NaN;
  if (!(size > 0 && size < Infinity))
    refuse('lightDirection', lightDirection, 'three finite numbers, not all zero');
  const resolution = checkWhole('computeCascades: resolution', options.resolution, 2, 2 ** 16);
  const splits = splitsOf(camera, options);

  const origin: Vec3 = [position[0], position[1], position[2]];
  const levelsFrom = { viewProj: Float32Array.from(cameraViewProj), origin };
  const light = mat4LookAt([0, 0, 0], lightDirection, [0, 1, 0], new Float64Array(16));
  const inLight = (axis: number, x: number, y: number, z: number): number =>
    light[axis] * x + light[axis + 4] * y + light[axis + 8] * z;
  // The square of a corner's distance from the camera's axis, at a depth of 1.
  const fovY = camera.fovYDeg === undefined ? camera.fovY : degToRad(camera.fovYDeg);
  const spread = Math.tan(fovY / 2) ** 2 * (1 + (aspect < Infinity ? aspect : 0) ** 2);
  const orthographic = depth === 'ReverseZ' ? mat4OrthographicReverseZ : mat4OrthographicWebGPU;

  return splits.slice(1).map((far, i) => {
    const near = splits[i];
    const ahead = Math.min(((near + far) / 2) * (1 + spread), far);
    const radius = Math.sqrt((far - ahead) ** 2 + far * far * spread);
    // The map is one texel wider than the sphere, which snapping moves by up to half of one.
    const texelSize = (2 * radius) / (resolution - 1);
    const half = (texelSize * resolution) / 2;
    const [x, y, z] = [0, 1, 2].map((axis) => {
      const eye = inLight(axis, ...origin);
      const center = eye + ahead * inLight(axis, cameraViewProj[3], cameraViewProj[7], cameraViewProj[11]);
      return Math.round(center / texelSize) * texelSize - eye;
    });
    const start = -z - half - splits.at(-1)!;
    const lens = orthographic(x - half, x + half, y - half, y + half, start, half - z, new Float64Array(16));
    mat4Multiply(lens, light, lens);
    const frustum = frustumFromMatrix(lens);
    frustum.planes[depth === 'ReverseZ' ? 5 : 4] = [0, 0, 0, F32_MAX];
    const view = { viewProj: Float32Array.from(lens), origin, depth, frustum, levelsFrom };
    return Object.defineProperty(view, 'slice', { value: { near, far, radius, texelSize } }) as Cascade;
  });
}
