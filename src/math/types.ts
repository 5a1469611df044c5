/** A typed array of floats. The library cannot see its length at compile time. */
export type FloatArray = Float32Array | Float64Array;
export type ReadonlyFloatArray = Readonly<Float32Array> | Readonly<Float64Array>;

/** A 2D vector or point, as a plain array. */
export type Vec2 = [x: number, y: number];
/** A 3D vector or point, as a plain array. An input may also be a `Float32Array` or a `Float64Array`. */
export type Vec3 = [x: number, y: number, z: number];
/** A 4D vector, or homogeneous coordinates, as a plain array. */
export type Vec4 = [x: number, y: number, z: number, w: number];
/** A quaternion, which stands for a rotation if it is unit. The real part is last. */
export type Quat = [x: number, y: number, z: number, w: number];
/** The points where `dot(n, p) + d = 0`, with a unit normal. */
export type Plane = [nx: number, ny: number, nz: number, d: number];
/** A solid sphere, as its center and radius. It is empty when its radius is negative. */
export type Sphere = [x: number, y: number, z: number, radius: number];

export type ReadonlyVec2 = Readonly<Vec2> | ReadonlyFloatArray;
export type ReadonlyVec3 = Readonly<Vec3> | ReadonlyFloatArray;
export type ReadonlyVec4 = Readonly<Vec4> | ReadonlyFloatArray;
export type ReadonlyQuat = Readonly<Quat> | ReadonlyFloatArray;
export type ReadonlyPlane = Readonly<Plane> | ReadonlyFloatArray;
export type ReadonlySphere = Readonly<Sphere> | ReadonlyFloatArray;

export type WritableVec2 = Vec2 | FloatArray;
export type WritableVec3 = Vec3 | FloatArray;
export type WritableVec4 = Vec4 | FloatArray;
export type WritableQuat = Quat | FloatArray;
export type WritablePlane = Plane | FloatArray;
export type WritableSphere = Sphere | FloatArray;

/** A 2×2 matrix: 4 floats, column-major. */
export type Mat2 = Float32Array<ArrayBuffer>;
/** A 3×3 matrix: 9 floats, column-major, with no padding. */
export type Mat3 = Float32Array<ArrayBuffer>;
/** A 4×4 matrix: 16 floats, column-major, with the translation at 12 to 14. */
export type Mat4 = Float32Array<ArrayBuffer>;

type PlainMat2 = [...Vec2, ...Vec2];
type PlainMat3 = [...Vec3, ...Vec3, ...Vec3];
type PlainMat4 = [...Vec4, ...Vec4, ...Vec4, ...Vec4];

export type ReadonlyMat2 = Readonly<PlainMat2> | ReadonlyFloatArray;
export type ReadonlyMat3 = Readonly<PlainMat3> | ReadonlyFloatArray;
export type ReadonlyMat4 = Readonly<PlainMat4> | ReadonlyFloatArray;

export type WritableMat2 = PlainMat2 | FloatArray;
export type WritableMat3 = PlainMat3 | FloatArray;
export type WritableMat4 = PlainMat4 | FloatArray;

/**
 * The type of `out`, as a result. The variable that takes the result has no say in it. `NoInfer` would do
 * that too, but a spread of its tuple loses the length.
 */
export type Filled<Out> = [Out][Out extends unknown ? 0 : never];

/** The matrix made from matrices of type `In`: f64 if any of them is. */
export type MatrixFrom<In> = [Extract<In, Readonly<Float64Array>>] extends [never]
  ? Float32Array<ArrayBuffer>
  : Float64Array<ArrayBuffer>;

/** An axis-aligned bounding box (AABB). It is empty when `min > max` on any axis. */
export interface Aabb {
  min: Vec3;
  max: Vec3;
}
export interface ReadonlyAabb {
  readonly min: ReadonlyVec3;
  readonly max: ReadonlyVec3;
}
export interface WritableAabb {
  min: WritableVec3;
  max: WritableVec3;
}

/**
 * An oriented bounding box (OBB), which is turned about its center by a unit quaternion. No half extent is
 * negative.
 */
export interface Obb {
  center: Vec3;
  halfExtents: Vec3;
  rotation: Quat;
}
export interface ReadonlyObb {
  readonly center: ReadonlyVec3;
  readonly halfExtents: ReadonlyVec3;
  readonly rotation: ReadonlyQuat;
}
export interface WritableObb {
  center: WritableVec3;
  halfExtents: WritableVec3;
  rotation: WritableQuat;
}

/** The points within `radius` of the segment from `a` to `b`. It is empty when its radius is negative. */
export interface Capsule {
  a: Vec3;
  b: Vec3;
  radius: number;
}
export interface ReadonlyCapsule {
  readonly a: ReadonlyVec3;
  readonly b: ReadonlyVec3;
  readonly radius: number;
}

/** The points `origin + t * direction` for `t` in `[tMin, tMax]`. The direction need not be unit. */
export interface Ray {
  origin: Vec3;
  direction: Vec3;
  tMin: number;
  tMax: number;
}
export interface ReadonlyRay {
  readonly origin: ReadonlyVec3;
  readonly direction: ReadonlyVec3;
  readonly tMin: number;
  readonly tMax: number;
}
/** A ray as an argument. Without `tMin` and `tMax`, its range is from 0 to infinity. */
export interface RayInput {
  readonly origin: ReadonlyVec3;
  readonly direction: ReadonlyVec3;
  readonly tMin?: number;
  readonly tMax?: number;
}
export interface WritableRay {
  origin: WritableVec3;
  direction: WritableVec3;
  tMin: number;
  tMax: number;
}

/** Where a ray or a segment meets a surface. On a miss, `t` is `F32_MAX`. */
export interface RayHit {
  hit: boolean;
  t: number;
}

/** Where a ray meets a triangle: at `(1 − u − v) a + u b + v c`. On a miss, `t` is `F32_MAX` and `u` and `v` are 0. */
export interface TriangleHit {
  hit: boolean;
  t: number;
  u: number;
  v: number;
}

/** The part of a ray inside a solid. On a miss, both distances are `F32_MAX`. */
export interface RaySpan {
  hit: boolean;
  t: number;
  tExit: number;
}

/**
 * A view frustum, as from {@link frustumFromMatrix}. Its six planes point inward: left, right, bottom, top, depth
 * 0, depth 1.
 */
export interface Frustum {
  planes: [Plane, Plane, Plane, Plane, Plane, Plane];
}
export interface ReadonlyFrustum {
  readonly planes: readonly ReadonlyPlane[];
}
export interface WritableFrustum {
  planes: WritablePlane[];
}
