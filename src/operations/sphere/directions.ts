// The directions of description.ts, in the order in which cpu/simd.as.ts finds them by sums alone.

/** With each rotation of their components, and the opposites of all, these point at the 66 points of the octahedron. */
const FORMS = [
  [1, 0, 0],
  [0, 1, 1],
  [0, 1, -1],
  [0, 3, 1],
  [0, 3, -1],
  [0, 1, 3],
  [0, 1, -3],
  [2, 1, 1],
  [2, -1, -1],
  [2, 1, -1],
  [2, -1, 1],
];

/** The first of a pair of opposite directions, as a unit vector. */
export interface Direction {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** One over the length of the whole-numbered vector that the kernel uses in its place. */
  readonly scale: number;
}

function listDirections(): Direction[] {
  return [0, 1, 2].flatMap((axis) =>
    FORMS.map((form) => {
      const scale = 1 / Math.hypot(...form);
      const [x, y, z] = [0, 1, 2].map((k) => form[(k + 3 - axis) % 3] * scale);
      return { x, y, z, scale };
    }),
  );
}

export const DIRECTIONS: readonly Direction[] = /* @__PURE__ */ listDirections();

/** How far points extend along each direction, and along its opposite. */
export interface Extents {
  readonly ahead: number[];
  readonly behind: number[];
}

/** The middle of the box, whose faces are the planes of the first form. */
export function middleOf({ ahead, behind }: Extents): number[] {
  return [0, 1, 2].map((axis) => 0.5 * (ahead[axis * FORMS.length] - behind[axis * FORMS.length]));
}
