// The marks by which a query lists items in ascending order. See offsets.ts.

import { checkRoom } from '../../../arrays/strides.ts';
import { ARENA_START, WINDOW_START } from '../../../bulk/workspace.ts';
import { GROUP_ITEMS } from '../offsets.ts';
import type { Tree } from '../tree.ts';
import { countMarks, listMarks } from './simd.generated.ts';

const GROUP_WORDS = GROUP_ITEMS / 32;

export function mark({ marks, groups }: Tree, index: number): void {
  marks[index >> 5] |= 1 << index;
  groups[Math.floor(index / GROUP_ITEMS)] = 1;
}

/** Gives how many items are marked. With `indices`, it also moves them there. */
function scanMarks({ marks, groups }: Tree, indices?: Uint32Array): number {
  let length = 0;
  for (let group = groups.indexOf(1); group >= 0; group = groups.indexOf(1, group + 1)) {
    for (let word = GROUP_WORDS * group; word < GROUP_WORDS * (group + 1); word++) {
      for (let bits = marks[word]; bits !== 0; bits &= bits - 1, length++)
        if (indices) indices[length] = 32 * word + 31 - Math.clz32(bits & -bits);
      if (indices) marks[word] = 0;
    }
    if (indices) groups[group] = 0;
  }
  return length;
}

function countMarked(tree: Tree): number {
  return tree.workspace ? tree.workspace.load(countMarks)(tree.address) : scanMarks(tree);
}

/** Fills `indices`, which is as long as `countMarked` has just said, and clears the marks. */
function takeMarked(tree: Tree, indices: Uint32Array): Uint32Array {
  const { workspace } = tree;
  if (!workspace) scanMarks(tree, indices);
  for (let length = 0; workspace && length < indices.length;) {
    const added = workspace.load(listMarks)(tree.address, WINDOW_START, ARENA_START);
    indices.set(workspace.words.subarray(WINDOW_START / 4, WINDOW_START / 4 + added), length);
    length += added;
  }
  return indices;
}

/** The marked items, in a new array or at the start of `out`. It clears the marks, also if `out` is too small. */
export function listMarked(tree: Tree, label: string, out?: Uint32Array): Uint32Array {
  const count = countMarked(tree);
  if (out && out.length < count) {
    tree.marks.fill(0);
    checkRoom({ label, count: out.length }, count);
  }
  return takeMarked(tree, out ? out.subarray(0, count) : new Uint32Array(count));
}
