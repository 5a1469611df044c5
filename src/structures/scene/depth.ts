// The fields of a view that depend on which way its depth runs: its occluders and its order.

import { mustBe } from '../../core/describe.ts';
import {
  type ReadonlyMat4,
  type ReadonlyVec3,
  type Vec3,
  vec3Normalize,
  vec3Scale,
} from '../../math/index.ts';
import { checkOccluders, type DepthDirection, type Occluders } from './occluders.ts';

/** The fields of a view that ask for occlusion culling or for sorted lists. */
export interface DepthFields {
  /** A depth pyramid, from `createDepthPyramid`. With no `phase`, what it hides as it stands is dropped. */
  readonly occluders?: Occluders;
  /**
   * `'early'` keeps what the last late phase with these `occluders` found visible. `'late'` keeps what they do not hide,
   * less what the early phase kept.
   *
   * An instance that is added between the phases is drawn by the late one. After a cut to a new place, nearly everything
   * in the frustum is drawn for two frames. Where two surfaces have exactly the same depth, the phases can change which
   * is drawn first, and so which wins.
   */
  readonly phase?: 'early' | 'late';
  /**
   * Sorts each list by the depth of its instances' centres. Ties go to the lower id. The GPU compares depths in f32, so
   * it may swap two that are within rounding of each other.
   */
  readonly order?: 'nearFirst' | 'farFirst';
  /** Which way the depth of `viewProj` runs. An orthographic matrix does not say, so with an `order` it needs this. */
  readonly depth?: DepthDirection;
}

const CHOICES = {
  phase: ['early', 'late'],
  order: ['nearFirst', 'farFirst'],
  depth: ['WebGPU', 'ReverseZ'],
} as const;

/** In perspective, the eye is at a negative z unless depth is reversed. Rounding may leave that in doubt. */
function directionAt(m: ReadonlyMat4, eye: ReadonlyVec3): DepthDirection | undefined {
  const terms = [m[2] * eye[0], m[6] * eye[1], m[10] * eye[2], m[14]];
  const z = terms.reduce((sum, term) => sum + term);
  if (Math.abs(z) <= 2 ** -16 * Math.hypot(...terms)) return undefined;
  return z < 0 ? 'WebGPU' : 'ReverseZ';
}

/**
 * Checks the fields, and gives the direction along which the view's lists are sorted, if they are. `eye` is that of a
 * perspective `viewProj`, relative to the view's origin.
 */
export function readDepthFields(
  view: DepthFields & { readonly viewProj: ReadonlyMat4 },
  eye: ReadonlyVec3 | undefined,
  path: string,
  side: 'bulk' | 'compute',
): Vec3 | undefined {
  for (const key of ['phase', 'order', 'depth'] as const)
    if (view[key] !== undefined && !CHOICES[key].some((choice) => choice === view[key]))
      throw new RangeError(mustBe(`${path}.${key}`, view[key], `'${CHOICES[key].join("' or '")}'`));
  const { viewProj: m, occluders, phase, order } = view;
  if (occluders !== undefined || phase) checkOccluders(`${path}.occluders`, occluders!, side);
  const depth = (eye && directionAt(m, eye)) ?? view.depth ?? occluders?.depth;
  for (const [name, given] of [
    ['depth', view.depth],
    ['occluders.depth', occluders?.depth],
  ])
    if (given && given !== depth)
      throw new RangeError(mustBe(`${path}.${name}`, given, `'${depth}', as the depth of its viewProj is`));
  if (!order) return undefined;
  if (!eye && !depth)
    throw new TypeError(
      mustBe(`${path}.depth`, depth, "'WebGPU' or 'ReverseZ', to order an orthographic view"),
    );
  const row = eye ? 3 : 2;
  const reversed = (order === 'farFirst') !== (!eye && depth === 'ReverseZ');
  return vec3Scale(vec3Normalize([m[row], m[row + 4], m[row + 8]]), reversed ? -1 : 1);
}
