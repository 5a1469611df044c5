// Ordinary shapes for property tests, and their twins in three.js.

import fc from 'fast-check';
import * as THREE from 'three';
import {
  type Aabb,
  mat4FromRotationTranslationScale,
  mat4Multiply,
  type Obb,
  type Plane,
  type Ray,
  rayCreate,
  type Sphere,
  type Vec3,
  vec3Normalize,
  vec3Subtract,
} from 'twinmath/f64';
import { between, numbers, unitQuat, unitVec3, vec3 } from './arbitraries.ts';

/** Close enough together that shapes meet about as often as not. */
export const point = numbers(3, 4) as fc.Arbitrary<Vec3>;

const extents = fc.tuple(between(0.1, 4), between(0.1, 4), between(0.1, 4));

export const box: fc.Arbitrary<Aabb> = fc.tuple(point, extents).map(([center, reach]) => ({
  min: center.map((middle, i) => middle - reach[i]) as Vec3,
  max: center.map((middle, i) => middle + reach[i]) as Vec3,
}));
export const obb: fc.Arbitrary<Obb> = fc.record({ center: point, halfExtents: extents, rotation: unitQuat });
export const sphere: fc.Arbitrary<Sphere> = fc
  .tuple(point, between(0.1, 5))
  .map(([center, radius]) => [...center, radius]);
export const plane: fc.Arbitrary<Plane> = fc
  .tuple(unitVec3, between(-4, 4))
  .map(([normal, d]) => [...normal, d]);

/** With a unit direction, as three.js needs. */
export const ray: fc.Arbitrary<Ray> = fc
  .tuple(vec3, point, between(0.01, 1))
  .map(([origin, aim, nudge]) =>
    rayCreate(origin, vec3Normalize(vec3Subtract([aim[0] + nudge, aim[1], aim[2]], origin))),
  );

export const transform: fc.Arbitrary<Float64Array> = fc
  .tuple(unitQuat, vec3, extents, fc.constantFrom(1, -1))
  .map(([rotation, translation, [x, y, z], sign]) =>
    mat4FromRotationTranslationScale(rotation, translation, [sign * x, y, z]),
  );
/** The product of two transforms, which shears. */
export const affine: fc.Arbitrary<Float64Array> = fc
  .tuple(transform, transform)
  .map(([a, b]) => mat4Multiply(a, b));

const vector = (v: ArrayLike<number>): THREE.Vector3 => new THREE.Vector3(v[0], v[1], v[2]);

export const toThree = {
  vector,
  matrix: (m: ArrayLike<number>): THREE.Matrix4 => new THREE.Matrix4().fromArray(m),
  box: ({ min, max }: Aabb): THREE.Box3 => new THREE.Box3(vector(min), vector(max)),
  sphere: (ball: Sphere): THREE.Sphere => new THREE.Sphere(vector(ball), ball[3]),
  plane: (flat: Plane): THREE.Plane => new THREE.Plane(vector(flat), flat[3]),
  ray: ({ origin, direction }: Ray): THREE.Ray => new THREE.Ray(vector(origin), vector(direction)),
  triangle: (a: Vec3, b: Vec3, c: Vec3): THREE.Triangle =>
    new THREE.Triangle(vector(a), vector(b), vector(c)),
};

/** The eight corners of a box. */
export function cornersOf({ min, max }: Aabb): Vec3[] {
  return Array.from({ length: 8 }, (_, i) => [
    (i & 1 ? max : min)[0],
    (i & 2 ? max : min)[1],
    (i & 4 ? max : min)[2],
  ]);
}

/** The eight corners of an oriented box, in the order of {@link cornersOf}. */
export function obbCornersOf({ center, halfExtents: [x, y, z], rotation }: Obb): Vec3[] {
  const turn = new THREE.Quaternion(...rotation);
  return cornersOf({ min: [-x, -y, -z], max: [x, y, z] }).map((corner) =>
    vector(corner).applyQuaternion(turn).add(vector(center)).toArray(),
  );
}
