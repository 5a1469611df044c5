// One item of a tree in f64, as the functions on single values take it.

import { newVec3, newVec4 } from '../../../math/internal/create.ts';
import { newAabb } from '../../../math/internal/shapes.ts';
import type { Aabb, Sphere, Vec3 } from '../../../math/types.ts';
import type { Kind } from '../items.ts';
import { BOXES, HIGH, INDEX_BITS, LANES, POINT_WORDS, SPHERES, TRIANGLES } from '../offsets.ts';
import type { Tree } from '../tree.ts';

/** Where an item's first float is among leaves. Its slot is its place among their ids. */
export function startOfItem(kind: Kind, slot: number): number {
  return (slot & -LANES) * kind + (slot & (LANES - 1));
}

export class Item {
  kind: Kind = TRIANGLES;
  index = 0;
  slot = 0;
  readonly corners: readonly Vec3[] = [newVec3(), newVec3(), newVec3()];
  /** A box, or the one around a triangle. */
  readonly box = newAabb<Aabb>();
  readonly sphere = newVec4<Sphere>();

  /** With `matrices`, a triangle is brought into world space by that instance's. */
  load(tree: Tree, slot: number, matrices?: Float64Array, instance = 0): this {
    const { kind, floats } = tree;
    const { corners, box, sphere } = this;
    const at = tree.leaves + startOfItem(kind, slot);
    this.kind = kind;
    this.slot = slot;
    this.index = tree.words[tree.ids + slot] & INDEX_BITS;
    if (kind === SPHERES) for (let k = 0; k < SPHERES; k++) sphere[k] = floats[at + LANES * k];
    for (let axis = 0; axis < 3 && kind !== SPHERES; axis++) {
      if (kind === BOXES) {
        box.min[axis] = floats[at + LANES * axis];
        box.max[axis] = floats[at + LANES * axis + HIGH];
        continue;
      }
      for (let corner = 0, from = at, m = 16 * instance + axis; corner < 3; corner++, from += POINT_WORDS) {
        corners[corner][axis] = matrices
          ? matrices[m] * floats[from] +
            matrices[m + 4] * floats[from + LANES] +
            matrices[m + 8] * floats[from + 2 * LANES] +
            matrices[m + 12]
          : floats[from + LANES * axis];
      }
      box.min[axis] = Math.min(corners[0][axis], corners[1][axis], corners[2][axis]);
      box.max[axis] = Math.max(corners[0][axis], corners[1][axis], corners[2][axis]);
    }
    return this;
  }
}
