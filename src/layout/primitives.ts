import type { Vec2, Vec3, Vec4 } from '../math/types.ts';
import { atomicOf, type Primitive, primitiveOf } from './types.ts';

type Matrix = Float32Array<ArrayBuffer>;

export const f32 = /* @__PURE__ */ primitiveOf<number>('f32');
export const f16 = /* @__PURE__ */ primitiveOf<number>('f16');
export const i32 = /* @__PURE__ */ primitiveOf<number>('i32');
export const u32 = /* @__PURE__ */ primitiveOf<number>('u32');
export const atomicI32 = /* @__PURE__ */ atomicOf('i32');
export const atomicU32 = /* @__PURE__ */ atomicOf('u32');

export const vec2f = /* @__PURE__ */ primitiveOf<Vec2>('f32', 2);
export const vec3f = /* @__PURE__ */ primitiveOf<Vec3>('f32', 3);
export const vec4f = /* @__PURE__ */ primitiveOf<Vec4>('f32', 4);
export const vec2h = /* @__PURE__ */ primitiveOf<Vec2>('f16', 2);
export const vec3h = /* @__PURE__ */ primitiveOf<Vec3>('f16', 3);
export const vec4h = /* @__PURE__ */ primitiveOf<Vec4>('f16', 4);
export const vec2i = /* @__PURE__ */ primitiveOf<Vec2>('i32', 2);
export const vec3i = /* @__PURE__ */ primitiveOf<Vec3>('i32', 3);
export const vec4i = /* @__PURE__ */ primitiveOf<Vec4>('i32', 4);
export const vec2u = /* @__PURE__ */ primitiveOf<Vec2>('u32', 2);
export const vec3u = /* @__PURE__ */ primitiveOf<Vec3>('u32', 3);
export const vec4u = /* @__PURE__ */ primitiveOf<Vec4>('u32', 4);

export const mat2x2f = /* @__PURE__ */ primitiveOf<Matrix>('f32', 2, 2);
export const mat2x3f = /* @__PURE__ */ primitiveOf<Matrix>('f32', 3, 2);
export const mat2x4f = /* @__PURE__ */ primitiveOf<Matrix>('f32', 4, 2);
export const mat3x2f = /* @__PURE__ */ primitiveOf<Matrix>('f32', 2, 3);
export const mat3x3f = /* @__PURE__ */ primitiveOf<Matrix>('f32', 3, 3);
export const mat3x4f = /* @__PURE__ */ primitiveOf<Matrix>('f32', 4, 3);
export const mat4x2f = /* @__PURE__ */ primitiveOf<Matrix>('f32', 2, 4);
export const mat4x3f = /* @__PURE__ */ primitiveOf<Matrix>('f32', 3, 4);
export const mat4x4f = /* @__PURE__ */ primitiveOf<Matrix>('f32', 4, 4);
export const mat2x2h = /* @__PURE__ */ primitiveOf<Matrix>('f16', 2, 2);
export const mat2x3h = /* @__PURE__ */ primitiveOf<Matrix>('f16', 3, 2);
export const mat2x4h = /* @__PURE__ */ primitiveOf<Matrix>('f16', 4, 2);
export const mat3x2h = /* @__PURE__ */ primitiveOf<Matrix>('f16', 2, 3);
export const mat3x3h = /* @__PURE__ */ primitiveOf<Matrix>('f16', 3, 3);
export const mat3x4h = /* @__PURE__ */ primitiveOf<Matrix>('f16', 4, 3);
export const mat4x2h = /* @__PURE__ */ primitiveOf<Matrix>('f16', 2, 4);
export const mat4x3h = /* @__PURE__ */ primitiveOf<Matrix>('f16', 3, 4);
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
