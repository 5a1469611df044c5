// Types and named shapes that the registrations of several families use.

import type { Obb, ReadonlyVec3, Vec3 } from '../../../src/math/index.ts';

export type Corners = [a: ReadonlyVec3, b: ReadonlyVec3, c: ReadonlyVec3];

export const AXES: readonly Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** A right triangle in the XY plane. */
export const TRIANGLE: Corners = [
  [0, 0, 0],
  [4, 0, 0],
  [0, 4, 0],
];

/** A third of a turn about the diagonal, which is exact. It reaches 3, 1 and 2 along the world's axes. */
export const TURNED_BOX: Obb = { center: [1, 1, 1], halfExtents: [1, 2, 3], rotation: [0.5, 0.5, 0.5, 0.5] };
