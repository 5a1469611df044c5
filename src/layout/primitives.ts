import type { Vec2, Vec3, Vec4 } from '../math/types.ts';

export type Scalar = 'f32' | 'f16' | 'i32' | 'u32';

/** A scalar, atomic, vector or matrix type. */
export interface Primitive<Read = unknown> {
  readonly kind: 'primitive';
  readonly name: string;
  readonly scalar: Scalar;
  readonly columns: number;
  readonly rows: number;
  /** Whether a writer's `origin` is subtracted from it. */
  readonly world?: boolean;
  /** Never set. It carries the TypeScript type of the value. */
  readonly value?: Read;
}

type Matrix = Float32Array<ArrayBuffer>;

/* @__NO_SIDE_EFFECTS__ */
function primitive<Read>(
  name: string,
  scalar: Scalar,
  rows = 1,
  columns = 1,
  world = false,
): Primitive<Read> {
  return Object.freeze({ kind: 'primitive', name, scalar, columns, rows, world });
}

export const f32 = primitive<number>('f32', 'f32');
export const f16 = primitive<number>('f16', 'f16');
export const i32 = primitive<number>('i32', 'i32');
export const u32 = primitive<number>('u32', 'u32');
export const atomicI32 = primitive<number>('atomic<i32>', 'i32');
export const atomicU32 = primitive<number>('atomic<u32>', 'u32');

export const vec2f = primitive<Vec2>('vec2f', 'f32', 2);
export const vec3f = primitive<Vec3>('vec3f', 'f32', 3);
export const vec4f = primitive<Vec4>('vec4f', 'f32', 4);
export const vec2h = primitive<Vec2>('vec2h', 'f16', 2);
export const vec3h = primitive<Vec3>('vec3h', 'f16', 3);
export const vec4h = primitive<Vec4>('vec4h', 'f16', 4);
export const vec2i = primitive<Vec2>('vec2i', 'i32', 2);
export const vec3i = primitive<Vec3>('vec3i', 'i32', 3);
export const vec4i = primitive<Vec4>('vec4i', 'i32', 4);
export const vec2u = primitive<Vec2>('vec2u', 'u32', 2);
export const vec3u = primitive<Vec3>('vec3u', 'u32', 3);
export const vec4u = primitive<Vec4>('vec4u', 'u32', 4);

export const mat2x2f = primitive<Matrix>('mat2x2f', 'f32', 2, 2);
export const mat2x3f = primitive<Matrix>('mat2x3f', 'f32', 3, 2);
export const mat2x4f = primitive<Matrix>('mat2x4f', 'f32', 4, 2);
export const mat3x2f = primitive<Matrix>('mat3x2f', 'f32', 2, 3);
export const mat3x3f = primitive<Matrix>('mat3x3f', 'f32', 3, 3);
export const mat3x4f = primitive<Matrix>('mat3x4f', 'f32', 4, 3);
export const mat4x2f = primitive<Matrix>('mat4x2f', 'f32', 2, 4);
export const mat4x3f = primitive<Matrix>('mat4x3f', 'f32', 3, 4);
export const mat4x4f = primitive<Matrix>('mat4x4f', 'f32', 4, 4);
export const mat2x2h = primitive<Matrix>('mat2x2h', 'f16', 2, 2);
export const mat2x3h = primitive<Matrix>('mat2x3h', 'f16', 3, 2);
export const mat2x4h = primitive<Matrix>('mat2x4h', 'f16', 4, 2);
export const mat3x2h = primitive<Matrix>('mat3x2h', 'f16', 2, 3);
export const mat3x3h = primitive<Matrix>('mat3x3h', 'f16', 3, 3);
export const mat3x4h = primitive<Matrix>('mat3x4h', 'f16', 4, 3);
export const mat4x2h = primitive<Matrix>('mat4x2h', 'f16', 2, 4);
export const mat4x3h = primitive<Matrix>('mat4x3h', 'f16', 3, 4);
export const mat4x4h = primitive<Matrix>('mat4x4h', 'f16', 4, 4);

/**
 * A `mat4x4f` that places something in the world. A writer subtracts its `origin` from these in f64 before
 * narrowing them, and leaves other matrices, such as a projection, alone.
 */
export const worldMat4x4f = primitive<Matrix>('mat4x4f', 'f32', 4, 4, true);
