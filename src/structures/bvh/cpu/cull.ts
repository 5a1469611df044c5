// The items that may be visible. The tests of `cullSpheres` and `cullAabbs` decide all that is near a plane.

import { ArrayCall } from '../../../arrays/call.ts';
import type { Operation } from '../../../arrays/operation.ts';
import { Frustum } from '../../../arrays/signatures.generated.ts';
import { tagOf } from '../../../arrays/streams.ts';
import { WINDOW_START, type Workspace } from '../../../bulk/workspace.ts';
import { mustBe } from '../../../core/describe.ts';
import { f32, u32 } from '../../../layout/primitives.ts';
import { F32_MAX } from '../../../math/constants.ts';
import { readPlanes } from '../../../operations/cull/description.ts';
import {
  boxTests,
  isBoxVisible,
  isBoxVisibleF64,
  isSphereVisible,
  isSphereVisibleF64,
} from '../../../operations/cull/cpu/plain.ts';
import { emptyArrayFor } from '../description.ts';
import { BOXES, type Kind, SPHERES } from '../format.ts';
import { listMarks, markVisible } from './simd.generated.ts';
import type { Tree } from '../tree.ts';
import { box, itemBox, itemSphere, loadItem, type Probe, walk } from './walk.ts';

const CULL: Operation = {
  name: 'cullBvh',
  parameters: [
    { name: 'frustum', type: Frustum },
    { name: 'bvh', type: f32 },
  ],
  result: u32,
};

/** Where the kernel lists the items that are too near a plane for it to decide, in words, and how many it has room for. */
const BORDERLINE = 2176;
const MOST_BORDERLINE = 8192;
/** The indices of this many bits fit the window. */
const BITS_AT_ONCE = 12_288;
/** See cull.as.ts. */
const SLACK = 2 ** -17;

const narrow = /* @__PURE__ */ new Float32Array(24);
const planes = /* @__PURE__ */ new Float64Array(24);
const tests = /* @__PURE__ */ new Float32Array(36);
const item = /* @__PURE__ */ new Float32Array(6);
const NO_MARKS: Int32Array = /* @__PURE__ */ new Int32Array(0);
let marks = NO_MARKS;
let precise = false;

function isVisible(kind: Kind): boolean {
  if (kind === SPHERES) {
    item.set(itemSphere);
    return precise ? isSphereVisibleF64(planes, item, 0) : isSphereVisible(narrow, item, 0);
  }
  item.set(itemBox.min);
  item.set(itemBox.max, 3);
  return precise ? isBoxVisibleF64(planes, item, 0) : isBoxVisible(tests, item, 0);
}

const hasNormal = (at: number): boolean => planes[at] !== 0 || planes[at + 1] !== 0 || planes[at + 2] !== 0;

const probe: Probe = {
  key: -0,
  limit: Infinity,
  meets(): boolean {
    let size = 2 ** -100;
    for (let k = 0; k < 6; k++) size = Math.max(size, Math.abs(box[k]));
    for (let at = 0; at < 24; at += 4) {
      let height = planes[at + 3];
      for (let axis = 0; axis < 3; axis++)
        height += planes[at + axis] * box[planes[at + axis] > 0 ? axis + 3 : axis];
      if (height < -SLACK * size && hasNormal(at)) return false;
    }
    return true;
  },
  test(kind: Kind, index: number): void {
    if (isVisible(kind)) marks[index >> 5] |= 1 << index;
  },
  enter(_, instance: number): boolean {
    this.test(BOXES, instance, 0);
    return true;
  },
};

/** Marks what is visible, and says whether that is all of it. */
function markWithSimd({ load, floats, words }: Workspace, tree: Tree): boolean {
  const { count, kind, leaves, ids, nodesAt, leavesAt, idsAt } = tree;
  for (let k = 0; k < 24; k++) floats[WINDOW_START / 4 + k] = 0.25 * planes[k];
  // A plane with no normal tests only a sphere's radius, unless it accepts everything.
  for (let at = 0; at < 24; at += 4) if (!hasNormal(at) && planes[at + 3] < F32_MAX) return false;
  const borderline = load(markVisible)(count, kind, nodesAt, leavesAt, idsAt, marks.byteOffset);
  marks[count >> 5] &= ~(1 << count);
  for (let i = 0; i < borderline && borderline <= MOST_BORDERLINE; i++) {
    const slot = words[BORDERLINE + i];
    loadItem(tree, leaves + (slot & ~3) * kind + (slot & 3));
    probe.test(kind, tree.words[ids + slot], 0);
  }
  return borderline <= MOST_BORDERLINE;
}

/** Turns the marks into indices, and clears them. */
function takeMarks(workspace: Workspace | undefined, indices: Uint32Array): number {
  let length = 0;
  for (let first = 0; workspace && first < 32 * marks.length; first += BITS_AT_ONCE) {
    const bits = Math.min(BITS_AT_ONCE, 32 * marks.length - first);
    const added = workspace.load(listMarks)(bits, first, marks.byteOffset, WINDOW_START);
    if (added > 0) indices.set(workspace.words.subarray(WINDOW_START / 4, WINDOW_START / 4 + added), length);
    length += added;
  }
  for (let word = 0; !workspace && word < marks.length; word++)
    for (; marks[word] !== 0; marks[word] &= marks[word] - 1)
      indices[length++] = 32 * word + 31 - Math.clz32(marks[word] & -marks[word]);
  return length;
}

export function cull(frustum: unknown, tree: Tree, out: Uint32Array | undefined): Uint32Array {
  const call = new ArrayCall('cpu', CULL, [frustum, emptyArrayFor(tree)], out);
  precise = call.precise;
  if (precise) readPlanes(CULL, frustum, planes);
  else planes.set(readPlanes(CULL, frustum, narrow));
  if (out !== undefined && !tagOf(out)) throw new TypeError(mustBe('cullBvh: out', out, 'a Uint32Array'));
  call.outputs(tree.count);
  boxTests(narrow, tests);
  const { workspace } = tree.slab;
  marks = tree.marks;
  if (!workspace || !markWithSimd(workspace, tree)) walk(tree, probe);
  const length = takeMarks(workspace, call.out);
  // Holding on to them would keep the tree's memory.
  marks = NO_MARKS;
  return out ? out.subarray(0, length) : call.out.slice(0, length);
}
