// The search that every query makes in f64, where no kernel does it. A query sees everything in world space,
// so it holds under any matrix, even one that flattens its mesh.
//
// Numbers pass through arrays and fields, since V8 would allocate for a double that a call takes or gives.

import { newVec3, newVec4 } from '../../../math/internal/create.ts';
import { newAabb } from '../../../math/internal/shapes.ts';
import type { Aabb, Sphere, Vec3 } from '../../../math/types.ts';
import { BOXES, type Kind, LINKS, NODE_WORDS, SPHERES, TRIANGLES } from '../format.ts';
import type { Instances, Tree } from '../tree.ts';

/** What a query does at each step. */
export interface Probe {
  /** What `meets` found: the least `t` or distance that anything in the box can have. */
  key: number;
  /** Boxes whose key is greater are passed over. */
  limit: number;
  /** False only if nothing in {@link box} can count. It may have infinities in it. */
  meets(): boolean;
  /** Considers the item of that kind: {@link corners}, {@link itemBox} or {@link itemSphere}. */
  test(kind: Kind, index: number, instance: number): void;
  /** Considers a whole instance in a way of its own, and says whether it did. */
  enter?(instances: Instances, instance: number): boolean;
}

/** Far more than any query's f64 steps round by, as a share of the coordinates. */
export const PADDING = 2 ** -40;

/** The box that the probe is asked about, `min` and then `max`. It is already padded for the size of its own coordinates. */
export const box = /* @__PURE__ */ new Float64Array(6);
export const corners: readonly Vec3[] = [
  /* @__PURE__ */ newVec3(),
  /* @__PURE__ */ newVec3(),
  /* @__PURE__ */ newVec3(),
];
export const itemBox = /* @__PURE__ */ newAabb<Aabb>();
export const itemSphere = /* @__PURE__ */ newVec4<Sphere>();

const local = /* @__PURE__ */ new Float64Array(6);
/** The stack has two halves: one for a tree of items, and one for a tree of instances that it may be in. */
const HALF_STACK = 64;
const links = /* @__PURE__ */ new Int32Array(2 * HALF_STACK);
const keys = /* @__PURE__ */ new Float64Array(2 * HALF_STACK);

/** A box around `from` under the matrix at `at`, with room for the rounding of each term. */
export function transformBox(
  from: Float64Array,
  matrices: Float64Array,
  at: number,
  out: Float64Array,
): void {
  for (let row = 0; row < 3; row++) {
    let low = matrices[at + 12 + row];
    let high = low;
    let terms = Math.abs(low);
    for (let column = 0; column < 3; column++) {
      const first = matrices[at + 4 * column + row] * from[column];
      const second = matrices[at + 4 * column + row] * from[column + 3];
      low += Math.min(first, second);
      high += Math.max(first, second);
      terms += Math.abs(first) + Math.abs(second);
    }
    out[row] = low - PADDING * terms;
    out[row + 3] = high + PADDING * terms;
  }
}

/** Pads {@link box}, and asks the probe about it. */
function mayHoldAnswer(probe: Probe): boolean {
  let size = 0;
  for (let k = 0; k < 6; k++) size += Math.abs(box[k]);
  for (let axis = 0; axis < 3; axis++) {
    box[axis] -= PADDING * size;
    box[axis + 3] += PADDING * size;
  }
  return probe.meets() && !(probe.key > probe.limit);
}

/** Loads the item whose first float is at `at`. A triangle's box is loaded too. */
export function loadItem({ kind, floats }: Tree, at: number, matrices?: Float64Array, instance = 0): void {
  if (kind === SPHERES) for (let k = 0; k < 4; k++) itemSphere[k] = floats[at + 4 * k];
  for (let axis = 0; axis < 3 && kind !== SPHERES; axis++) {
    if (kind === BOXES) {
      itemBox.min[axis] = floats[at + 4 * axis];
      itemBox.max[axis] = floats[at + 4 * axis + 12];
      continue;
    }
    for (let corner = 0, from = at, m = 16 * instance + axis; corner < 3; corner++, from += 12) {
      corners[corner][axis] = matrices
        ? matrices[m] * floats[from] +
          matrices[m + 4] * floats[from + 4] +
          matrices[m + 8] * floats[from + 8] +
          matrices[m + 12]
        : floats[from + 4 * axis];
    }
    box[axis] = itemBox.min[axis] = Math.min(corners[0][axis], corners[1][axis], corners[2][axis]);
    box[axis + 3] = itemBox.max[axis] = Math.max(corners[0][axis], corners[1][axis], corners[2][axis]);
  }
}

function visitLeaf(
  tree: Tree,
  probe: Probe,
  leaf: number,
  matrices: Float64Array | undefined,
  instance: number,
): void {
  const { kind, floats, words, instances } = tree;
  for (let lane = 0; lane < 4; lane++) {
    const id = words[tree.ids + 4 * leaf + lane];
    const at = tree.leaves + 4 * kind * leaf + lane;
    if (id < 0) continue;
    loadItem(tree, at, matrices, instance);
    if (instances) for (let k = 0; k < 6; k++) box[k] = floats[at + 4 * k];
    if ((instances || kind === TRIANGLES) && !mayHoldAnswer(probe)) continue;
    if (!instances) probe.test(kind, id, instance);
    else if (!probe.enter?.(instances, id))
      walk(instances.meshes[instances.meshOf[id]], probe, instances.matrices, id);
  }
}

/** Shows the probe every item that may count, those in the boxes with the least keys first. */
export function walk(tree: Tree, probe: Probe, matrices?: Float64Array, instance = 0): void {
  const { floats, words } = tree;
  const bottom = tree.instances ? HALF_STACK : 0;
  links[bottom] = 0;
  keys[bottom] = -Infinity;
  for (let top = bottom + 1; top > bottom;) {
    const link = links[--top];
    if (keys[top] > probe.limit) continue;
    if (link < 0) visitLeaf(tree, probe, ~link, matrices, instance);
    for (let at = NODE_WORDS * link, first = top, end = at + 4; link >= 0 && at < end; at++) {
      if (floats[at] > floats[at + 12]) continue;
      for (let k = 0; k < 6; k++) box[k] = local[k] = floats[at + 4 * k];
      if (matrices) transformBox(local, matrices, 16 * instance, box);
      if (!mayHoldAnswer(probe)) continue;
      let place = top++;
      for (; place > first && keys[place - 1] < probe.key; place--) {
        links[place] = links[place - 1];
        keys[place] = keys[place - 1];
      }
      links[place] = words[at + LINKS];
      keys[place] = probe.key;
    }
  }
}
