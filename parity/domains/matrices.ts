import { checkWhole } from '../../src/core/options.ts';
import {
  mat4FromRotationTranslationScale,
  mat4LookAt,
  mat4Multiply,
  mat4PerspectiveRadReverseZ,
  mat4PerspectiveRadWebGPU,
  type Vec3,
} from '../../src/math/f64.ts';
import { type Domain, near, oneOf, unitQuats, unitVec3s, vec3s } from './basic.ts';

/** Scales from 1e-6 to 1e6: uniform, uneven, and now and then mirrored. */
export const scaleFactors: Domain<Vec3> = (random) => {
  const size = random.magnitude(1e-4, 1e4);
  const spread = random.pick([1, 3, 100]);
  const factor = (): number => size * random.magnitude(1 / spread, spread) * (random.chance(0.1) ? -1 : 1);
  return [factor(), factor(), factor()];
};

/** Model matrices, each made of a translation, a rotation and a scale. */
export const transforms: Domain<Float64Array> = (random) =>
  mat4FromRotationTranslationScale(unitQuats(random), vec3s()(random), scaleFactors(random));

/** The arguments of a perspective projection, in radians. One far plane in four is at infinity. */
export const lenses: Domain<[fovY: number, aspect: number, near: number, far: number]> = (random) => {
  const nearDistance = random.magnitude(1e-3, 1e3);
  const far = random.chance(0.25) ? Infinity : nearDistance * random.magnitude(1.1, 1e6);
  return [
    random.chance(0.5) ? random.between(0.2, 3) : random.magnitude(1e-3, 1),
    random.magnitude(0.2, 5),
    nearDistance,
    far,
  ];
};

/** A perspective camera, as `cameras` draws it. */
export interface Camera {
  /** Its position. */
  readonly eye: Vec3;
  /** The unit direction that it looks along. */
  readonly forward: Vec3;
  /** The arguments of its projection. */
  readonly lens: ReturnType<typeof lenses>;
  /** Its projection matrix times its view matrix. */
  readonly viewProj: Float64Array;
}

/** Perspective cameras with either depth direction, up to 1,000 near distances from the origin. */
export const cameras: Domain<Camera> = (random) => {
  const lens = lenses(random);
  const eye = near(random, [0, 0, 0], lens[2] * random.magnitude(0.1, 1e3));
  const forward = unitVec3s(random);
  const view = mat4LookAt(
    eye,
    [eye[0] + forward[0], eye[1] + forward[1], eye[2] + forward[2]],
    unitVec3s(random),
  );
  const projection = random.pick([mat4PerspectiveRadWebGPU, mat4PerspectiveRadReverseZ])(...lens);
  return { eye, forward, lens, viewProj: mat4Multiply(projection, view) };
};

/** The view-projection matrices of {@link cameras}. */
export const viewProjections: Domain<Float64Array> = (random) => cameras(random).viewProj;

/** Matrices with no structure, at a common scale. */
export function denseMatrices(size: 2 | 3 | 4): Domain<Float64Array> {
  checkWhole('domains.denseMatrices: size', size, 2, 4);
  return (random) => {
    const scale = random.magnitude(1e-6, 1e6);
    return Float64Array.from({ length: size * size }, () => scale * random.gaussian());
  };
}

/** 4 × 4 matrices of every kind: transforms, view-projections and dense matrices. */
export const mat4s: Domain<Float64Array> = oneOf(transforms, viewProjections, denseMatrices(4));

/** Transforms, and products of two, which have shear. */
export const affineMatrices: Domain<Float64Array> = oneOf(transforms, (random) =>
  mat4Multiply(
    transforms(random),
    mat4FromRotationTranslationScale(unitQuats(random), vec3s()(random), [1, 1, 1]),
  ),
);

/** Dense matrices whose rows and columns each have a scale of their own, over 24 orders of magnitude. */
export function unevenMatrices(size: 2 | 3 | 4): Domain<Float64Array> {
  checkWhole('domains.unevenMatrices: size', size, 2, 4);
  return (random) => {
    const factors = Array.from({ length: 2 * size }, () => random.magnitude(1e-6, 1e6));
    return new Float64Array(size * size).map(
      (_, i) => random.gaussian() * factors[i % size] * factors[size + Math.floor(i / size)],
    );
  };
}

/** Matrices in which one column is zero, or is a multiple of another. */
export function singularMatrices(size: 2 | 3 | 4): Domain<Float64Array> {
  checkWhole('domains.singularMatrices: size', size, 2, 4);
  return (random) => {
    // With ten bits in an entry, f64 finds the determinant exactly, and f32 does not.
    const scale = 2 ** random.integer(-30, 10);
    const m = new Float64Array(size * size).map(() => random.integer(-999, 999) * scale);
    const from = random.integer(0, size - 1);
    const to = (from + random.integer(1, size - 1)) % size;
    const factor = random.pick([0, 1, -3, 0.5]);
    for (let i = 0; i < size; i++) m[to * size + i] = factor * m[from * size + i];
    return m;
  };
}
