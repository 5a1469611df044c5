import type { Vec2, Vec3, Vec4 } from '../math/types.ts';
import { atomicOf, type Primitive, primitiveOf } from './types.ts';

type Matrix = Float32Array<ArrayBuffer>;

/** WGSL's `f32`, a 32-bit float. It takes 4 bytes. */
export const f32 = /* @__PURE__ */ primitiveOf<number>('f32');
/** WGSL's `f16`, a half float. It takes 2 bytes, and you write and read it as an ordinary number. */
export const f16 = /* @__PURE__ */ primitiveOf<number>('f16');
/** WGSL's `i32`, a signed 32-bit integer. It takes 4 bytes. */
export const i32 = /* @__PURE__ */ primitiveOf<number>('i32');
/** WGSL's `u32`, an unsigned 32-bit integer. It takes 4 bytes. */
export const u32 = /* @__PURE__ */ primitiveOf<number>('u32');
/** WGSL's `atomic<i32>`, which has the bytes of an `i32`. A uniform buffer cannot hold one. */
export const atomicI32 = /* @__PURE__ */ atomicOf('i32');
/** WGSL's `atomic<u32>`, which has the bytes of a `u32`. A uniform buffer cannot hold one. */
export const atomicU32 = /* @__PURE__ */ atomicOf('u32');

/** WGSL's `vec2f`, a vector of 2 floats. It takes 8 bytes, aligned to 8. */
export const vec2f = /* @__PURE__ */ primitiveOf<Vec2>('f32', 2);
/** WGSL's `vec3f`, a vector of 3 floats. It takes 12 bytes, aligned to 16. */
export const vec3f = /* @__PURE__ */ primitiveOf<Vec3>('f32', 3);
/** WGSL's `vec4f`, a vector of 4 floats. It takes 16 bytes, aligned to 16. */
export const vec4f = /* @__PURE__ */ primitiveOf<Vec4>('f32', 4);
/** WGSL's `vec2h`, a vector of 2 half floats. It takes 4 bytes, aligned to 4. */
export const vec2h = /* @__PURE__ */ primitiveOf<Vec2>('f16', 2);
/** WGSL's `vec3h`, a vector of 3 half floats. It takes 6 bytes, aligned to 8. */
export const vec3h = /* @__PURE__ */ primitiveOf<Vec3>('f16', 3);
/** WGSL's `vec4h`, a vector of 4 half floats. It takes 8 bytes, aligned to 8. */
export const vec4h = /* @__PURE__ */ primitiveOf<Vec4>('f16', 4);
/** WGSL's `vec2i`, a vector of 2 signed integers. It takes 8 bytes, aligned to 8. */
export const vec2i = /* @__PURE__ */ primitiveOf<Vec2>('i32', 2);
/** WGSL's `vec3i`, a vector of 3 signed integers. It takes 12 bytes, aligned to 16. */
export const vec3i = /* @__PURE__ */ primitiveOf<Vec3>('i32', 3);
/** WGSL's `vec4i`, a vector of 4 signed integers. It takes 16 bytes, aligned to 16. */
export const vec4i = /* @__PURE__ */ primitiveOf<Vec4>('i32', 4);
/** WGSL's `vec2u`, a vector of 2 unsigned integers. It takes 8 bytes, aligned to 8. */
export const vec2u = /* @__PURE__ */ primitiveOf<Vec2>('u32', 2);
/** WGSL's `vec3u`, a vector of 3 unsigned integers. It takes 12 bytes, aligned to 16. */
export const vec3u = /* @__PURE__ */ primitiveOf<Vec3>('u32', 3);
/** WGSL's `vec4u`, a vector of 4 unsigned integers. It takes 16 bytes, aligned to 16. */
export const vec4u = /* @__PURE__ */ primitiveOf<Vec4>('u32', 4);

/** WGSL's `mat2x2f`, a matrix of 2 columns of 2 floats. It takes 16 bytes, aligned to 8. */
export const mat2x2f = /* @__PURE__ */ primitiveOf<Matrix>('f32', 2, 2);
/** WGSL's `mat2x3f`, a matrix of 2 padded columns of 3 floats. It takes 32 bytes, aligned to 16. */
export const mat2x3f = /* @__PURE__ */ primitiveOf<Matrix>('f32', 3, 2);
/** WGSL's `mat2x4f`, a matrix of 2 columns of 4 floats. It takes 32 bytes, aligned to 16. */
export const mat2x4f = /* @__PURE__ */ primitiveOf<Matrix>('f32', 4, 2);
/** WGSL's `mat3x2f`, a matrix of 3 columns of 2 floats. It takes 24 bytes, aligned to 8. */
export const mat3x2f = /* @__PURE__ */ primitiveOf<Matrix>('f32', 2, 3);
/** WGSL's `mat3x3f`, a matrix of 3 padded columns of 3 floats. It takes 48 bytes, aligned to 16. */
export const mat3x3f = /* @__PURE__ */ primitiveOf<Matrix>('f32', 3, 3);
/** WGSL's `mat3x4f`, a matrix of 3 columns of 4 floats. It takes 48 bytes, aligned to 16. */
export const mat3x4f = /* @__PURE__ */ primitiveOf<Matrix>('f32', 4, 3);
/** WGSL's `mat4x2f`, a matrix of 4 columns of 2 floats. It takes 32 bytes, aligned to 8. */
export const mat4x2f = /* @__PURE__ */ primitiveOf<Matrix>('f32', 2, 4);
/** WGSL's `mat4x3f`, a matrix of 4 padded columns of 3 floats. It takes 64 bytes, aligned to 16. */
export const mat4x3f = /* @__PURE__ */ primitiveOf<Matrix>('f32', 3, 4);
/** WGSL's `mat4x4f`, a matrix of 4 columns of 4 floats. It takes 64 bytes, aligned to 16. */
export const mat4x4f = /* @__PURE__ */ primitiveOf<Matrix>('f32', 4, 4);
/** WGSL's `mat2x2h`, a matrix of 2 columns of 2 half floats. It takes 8 bytes, aligned to 4. */
export const mat2x2h = /* @__PURE__ */ primitiveOf<Matrix>('f16', 2, 2);
/** WGSL's `mat2x3h`, a matrix of 2 padded columns of 3 half floats. It takes 16 bytes, aligned to 8. */
export const mat2x3h = /* @__PURE__ */ primitiveOf<Matrix>('f16', 3, 2);
/** WGSL's `mat2x4h`, a matrix of 2 columns of 4 half floats. It takes 16 bytes, aligned to 8. */
export const mat2x4h = /* @__PURE__ */ primitiveOf<Matrix>('f16', 4, 2);
/** WGSL's `mat3x2h`, a matrix of 3 columns of 2 half floats. It takes 12 bytes, aligned to 4. */
export const mat3x2h = /* @__PURE__ */ primitiveOf<Matrix>('f16', 2, 3);
/** WGSL's `mat3x3h`, a matrix of 3 padded columns of 3 half floats. It takes 24 bytes, aligned to 8. */
export const mat3x3h = /* @__PURE__ */ primitiveOf<Matrix>('f16', 3, 3);
/** WGSL's `mat3x4h`, a matrix of 3 columns of 4 half floats. It takes 24 bytes, aligned to 8. */
export const mat3x4h = /* @__PURE__ */ primitiveOf<Matrix>('f16', 4, 3);
/** WGSL's `mat4x2h`, a matrix of 4 columns of 2 half floats. It takes 16 bytes, aligned to 4. */
export const mat4x2h = /* @__PURE__ */ primitiveOf<Matrix>('f16', 2, 4);
/** WGSL's `mat4x3h`, a matrix of 4 padded columns of 3 half floats. It takes 32 bytes, aligned to 8. */
export const mat4x3h = /* @__PURE__ */ primitiveOf<Matrix>('f16', 3, 4);
/** WGSL's `mat4x4h`, a matrix of 4 columns of 4 half floats. It takes 32 bytes, aligned to 8. */
export const mat4x4h = /* @__PURE__ */ primitiveOf<Matrix>('f16', 4, 4);

/**
 * A `mat4x4f` that places something in the world. A writer subtracts its `origin` from these in f64 before
 * narrowing them, and leaves other matrices, such as a projection, alone.
 */
export const worldMat4x4f: Primitive<Matrix> = {
  kind: 'matrix',
  name: 'mat4x4f',
  scalar: 'f32',
  columns: 4,
  rows: 4,
  world: true,
};
