// A tree's marks: a bit for each item, and a byte for each group of them that has any. See offsets.ts.

import { GROUP_ITEMS, HEADER_COUNT, HEADER_GROUPS, HEADER_MARKS } from '../offsets';

const GROUP_BYTES: usize = GROUP_ITEMS / 8;

function marksOf(tree: usize): usize {
  return load<usize>(tree, 4 * HEADER_MARKS);
}

function groupsOf(tree: usize): usize {
  return load<usize>(tree, 4 * HEADER_GROUPS);
}

/** The bit past the last item's, which takes the marks of lanes that have none. */
function spareOf(tree: usize): u32 {
  return load<u32>(tree, 4 * HEADER_COUNT);
}

function mark(marks: usize, groups: usize, id: u32): void {
  const at = marks + (id >> 3);
  store<u8>(at, u32(load<u8>(at)) | (u32(1) << (id & 7)));
  store<u8>(groups + id / GROUP_ITEMS, 1);
}

/** Marks the ids that are not negative. */
export function markLanes(tree: usize, ids: v128): void {
  const marks = marksOf(tree);
  const groups = groupsOf(tree);
  const marked = i32x4.min_u(ids, i32x4.splat(spareOf(tree)));
  mark(marks, groups, i32x4.extract_lane(marked, 0));
  mark(marks, groups, i32x4.extract_lane(marked, 1));
  mark(marks, groups, i32x4.extract_lane(marked, 2));
  mark(marks, groups, i32x4.extract_lane(marked, 3));
}

/** The first group from `group` on that has a mark. The spare bit's group ends the scan. */
function nextGroup(groups: usize, group: usize): usize {
  while (load<u64>(groups + group) == 0) group += 8;
  return group + (usize(ctz(load<u64>(groups + group))) >> 3);
}

/** Gives how many items are marked. Call it before `listMarks`. */
export function countMarks(tree: usize): i32 {
  const marks = marksOf(tree);
  const groups = groupsOf(tree);
  const spare = spareOf(tree);
  store<u8>(marks + (spare >> 3), u32(load<u8>(marks + (spare >> 3))) & ~(u32(1) << (spare & 7)));
  store<u8>(groups + spare / GROUP_ITEMS, 1);
  let count: u64 = 0;
  for (let group: usize = 0; group <= spare / GROUP_ITEMS; group++) {
    group = nextGroup(groups, group);
    for (let at: usize = 0; at < GROUP_BYTES; at += 8)
      count += popcnt(load<u64>(marks + GROUP_BYTES * group + at));
  }
  return i32(count);
}

/** Writes the indices of the first marked items from `out` on, as far as `end` at most, and clears them. Gives how many. */
export function listMarks(tree: usize, out: usize, end: usize): i32 {
  const marks = marksOf(tree);
  const groups = groupsOf(tree);
  const last = spareOf(tree) / GROUP_ITEMS;
  const start = out;
  for (let group: usize = 0; group <= last && out + 4 * (GROUP_ITEMS + 4) <= end; group++) {
    group = nextGroup(groups, group);
    store<u8>(groups + group, u8(group == last));
    for (let first = GROUP_ITEMS * i32(group); first < GROUP_ITEMS * i32(group + 1); first += 64) {
      let bits = load<u64>(marks + (first >> 3));
      if (bits == 0) continue;
      store<u64>(marks + (first >> 3), 0);
      let at = out;
      out += 4 * usize(popcnt(bits));
      // Writing four at a time, whether or not there are as many, leaves fewer branches to mispredict.
      do {
        store<i32>(at, first + i32(ctz(bits)));
        bits &= bits - 1;
        store<i32>(at, first + i32(ctz(bits)), 4);
        bits &= bits - 1;
        store<i32>(at, first + i32(ctz(bits)), 8);
        bits &= bits - 1;
        store<i32>(at, first + i32(ctz(bits)), 12);
        bits &= bits - 1;
        at += 16;
      } while (bits != 0);
    }
  }
  return i32(out - start) >> 2;
}
