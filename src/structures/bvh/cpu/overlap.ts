// The items that a box, a sphere or a capsule touches.

import { mustBe } from '../../../core/describe.ts';
import { aabbIntersectsAabb, aabbIntersectsSphere } from '../../../math/aabb.ts';
import { newAabb } from '../../../math/internal/shapes.ts';
import { triangleIntersectsAabb } from '../../../math/triangle.ts';
import type { Aabb, ReadonlyAabb } from '../../../math/types.ts';
import { NO_HIT } from '../../../operations/raycast/description.ts';
import { BOXES, TRIANGLES } from '../offsets.ts';
import type { Instances, Tree } from '../tree.ts';
import { MovingCapsule, SWEEP_LENGTH } from './capsule.ts';
import { BOX_MAX, BOX_MIN, CAPSULE_END, INDEX, MOTION, STOPS_AT_ANY } from './exchange.ts';
import type { Item } from './item.ts';
import { checkIndexList, pairWithTriangles } from './lists.ts';
import { listMarked, mark } from './marks.ts';
import { BOX_FIELDS, CAPSULE_FIELDS, checkFields } from './refusals.ts';
import { type Probe, Search } from './search.ts';
import { overlapBox, overlapCapsule } from './simd.generated.ts';
import { copyCapsule, copyNumbers, OTHER } from './single.ts';

const OUT = 'overlapBvh: out';

/** Copies a box, and says whether it was one. */
function copyBox(value: unknown, to: Float64Array): boolean {
  const box = value as Partial<ReadonlyAabb> | undefined;
  const storage = box?.min
    ? copyNumbers(box.min, 3, to, BOX_MIN) | copyNumbers(box.max, 3, to, BOX_MAX)
    : copyNumbers(value, 6, to, BOX_MIN);
  return !(storage & OTHER);
}

/** Copies a capsule, or a sphere as one, with no motion. Says whether it was either. */
function copyRound(value: unknown, to: Float64Array): boolean {
  for (let k = MOTION; k < SWEEP_LENGTH; k++) to[k] = 0;
  if (copyNumbers(value, 4, to, CAPSULE_END) & OTHER) return !(copyCapsule(value, to) & OTHER);
  for (let axis = 0; axis < 3; axis++) to[axis] = to[CAPSULE_END + axis];
  return true;
}

export class OverlapQuery implements Probe {
  kernel = overlapBox;
  readonly width = SWEEP_LENGTH;
  readonly search: Search;
  readonly #box = newAabb<Aabb>();
  readonly #capsule = new MovingCapsule();
  /** The tree whose items it is marking. */
  #marked: Tree;

  constructor(tree: Tree) {
    this.search = new Search(tree, this);
    this.#marked = tree;
  }

  list(shape: unknown, out: Uint32Array | undefined, triangles: boolean): Uint32Array {
    const { search } = this;
    const { tree } = search;
    checkIndexList(OUT, out);
    if (this.#load(shape)) search.run(tree);
    return triangles ? this.#listTriangles(tree.instances!, out) : listMarked(tree, OUT, out);
  }

  /** Searches the marked instances again, each to its end. */
  #listTriangles(instances: Instances, out: Uint32Array | undefined): Uint32Array {
    const { search } = this;
    search.flags = 0;
    const trianglesOf = (instance: number): Uint32Array => {
      this.#marked = instances.meshes[instances.meshOf[instance]];
      search.entered = instance;
      search.enter(instances, instance);
      return listMarked(this.#marked, OUT);
    };
    return pairWithTriangles('overlapBvh', listMarked(search.tree, OUT), trianglesOf, out);
  }

  /** Takes the shape, and says whether it can touch anything. One that is empty or has a NaN in it cannot. */
  #load(shape: unknown): boolean {
    const { search } = this;
    const { given, tree } = search;
    // One triangle is enough to list its instance.
    const flags = tree.instances ? STOPS_AT_ANY : 0;
    if (copyBox(shape, given)) {
      const { min, max } = this.#box;
      for (let axis = 0; axis < 3; axis++) {
        min[axis] = given[BOX_MIN + axis];
        max[axis] = given[BOX_MAX + axis];
        if (!(min[axis] <= max[axis])) return false;
        // The origin is the box's smallest point, which is finite even if the box is not.
        given[axis] = Math.min(Math.max(0, min[axis]), max[axis]);
      }
      this.kernel = overlapBox;
      search.start(flags, BOX_MIN);
      return true;
    }
    if (!copyRound(shape, given)) {
      for (const names of [BOX_FIELDS, CAPSULE_FIELDS]) checkFields('overlapBvh: shape', shape, names);
      throw new TypeError(
        mustBe(
          'overlapBvh: shape',
          shape,
          'one box { min, max }, sphere [x, y, z, radius] or capsule { a, b, radius }',
        ),
      );
    }
    this.kernel = overlapCapsule;
    search.start(flags, MOTION);
    return this.#capsule.load(given);
  }

  enter(instances: Instances, instance: number): void {
    const { search } = this;
    search.enter(instances, instance);
    if (search.isOver) mark(search.tree, instance);
    search.found[INDEX] = NO_HIT;
  }

  meets(box: Float64Array): boolean {
    if (this.kernel === overlapCapsule) return this.#capsule.meets(box);
    const { min, max } = this.#box;
    for (let axis = 0; axis < 3; axis++) if (box[axis] > max[axis] || box[axis + 3] < min[axis]) return false;
    return true;
  }

  test(item: Item): void {
    const { search } = this;
    if (!(this.kernel === overlapCapsule ? this.#capsule.touches(item) : this.#touchesBox(item))) return;
    if (search.flags & STOPS_AT_ANY) search.keep(item.index);
    else mark(this.#marked, item.index);
  }

  #touchesBox({ kind, corners, box, sphere }: Item): boolean {
    if (kind === TRIANGLES) return triangleIntersectsAabb(corners[0], corners[1], corners[2], this.#box);
    return kind === BOXES ? aabbIntersectsAabb(box, this.#box) : aabbIntersectsSphere(this.#box, sphere);
  }
}
