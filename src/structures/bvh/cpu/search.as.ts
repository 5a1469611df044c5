// The one search, for every kind of tree and every query. It goes depth first, to the most promising child first, and
// passes over what cannot beat the best answer so far. A query is an object with two tests:
//
// - `meetsBoxes(boxes, bound)` gives the lanes of four boxes that may hold an answer. An empty box never does.
// - `meetsItems(leaf, ids, present, bound)` gives the lanes of a leaf that it could neither rule out nor decide.
//
// For those lanes, each sets `SEARCH.bounds` and `SEARCH.order`. `bound` is the one that was set for this node or leaf.
//
// The search stops at each item that is left, and gives its slot to JavaScript, which decides it in f64 or enters the
// instance, and then resumes. Only the stack lasts from one call to the next, so a mesh may be in any memory.

import { LANES, TRIANGLES } from '../offsets';
import { boundLeaf } from './bounds.as';
import { ENTERED, FINISHED, INDEX, INSTANCE, KEY, OF_INSTANCES, PENDING, VISITS } from './exchange';
import {
  BOXES_AT,
  HIGH,
  idsOf,
  INSTANCE_STACK,
  ITEM_STACK,
  kindOf,
  leavesOf,
  LINKS,
  NODE_BYTES,
  nodesOf,
  read,
  SEARCH_AT,
  VECTOR,
  write,
} from './layout.as';
import { boxesInView } from './space.as';
import { lanesOf } from './vectors.as';

@unmanaged
class Search {
  /** For each lane, the least that anything in it can score. */
  bounds: v128;
  /** The lane in which this is least is visited first. */
  order: v128;
  /** The links to a leaf's items. */
  slots: v128;
  /** What has a greater bound is passed over. */
  limit: f32;
  tree: usize;
  kind: i32;
  flags: i32;
}

export const SEARCH = changetype<Search>(SEARCH_AT);
const BOUNDS_AT = SEARCH_AT + offsetof<Search>('bounds');
const ORDER_AT = SEARCH_AT + offsetof<Search>('order');
const SLOTS_AT = SEARCH_AT + offsetof<Search>('slots');

/** On the stack, this bit makes a link of an item's slot. */
const ITEM: i32 = 1 << 30;

/** An entry of the stack. */
@unmanaged
class Entry {
  link: i32;
  bound: f32;
}

const ENTRY_BYTES = offsetof<Entry>();

export function begin(tree: usize, flags: i32): void {
  SEARCH.tree = tree;
  SEARCH.kind = kindOf(tree);
  SEARCH.flags = flags;
}

/** Whether an item beats the best answer. A tie goes to the lower instance, and then to the lower index. */
export function beats(key: f64, id: i32): bool {
  if (key != read(KEY)) return key < read(KEY);
  return read(ENTERED) == read(INSTANCE) ? f64(id) < read(INDEX) : read(ENTERED) < read(INSTANCE);
}

export function keep(key: f64, id: i32): void {
  write(KEY, key);
  write(INDEX, f64(id));
  write(INSTANCE, read(ENTERED));
}

/** The bound of one lane, as the last test set it. */
export function boundOf(lane: usize): f32 {
  return load<f32>(4 * lane, BOUNDS_AT);
}

/** Keys with a lane in their low bits, the least `order` first and the greatest last. Negative ones may be swapped. */
function sortLanes(order: v128): v128 {
  let keys = v128.or(v128.andnot(order, constant<i32>(3)), i32x4(0, 1, 2, 3));
  let other = v128.shuffle<i32>(keys, keys, 1, 0, 3, 2);
  keys = v128.shuffle<i32>(i32x4.min_s(keys, other), i32x4.max_s(keys, other), 0, 4, 2, 6);
  other = v128.shuffle<i32>(keys, keys, 2, 3, 0, 1);
  return v128.shuffle<i32>(i32x4.min_s(keys, other), i32x4.max_s(keys, other), 0, 4, 1, 5);
}

function put(top: usize, links: usize, lane: usize): void {
  changetype<Entry>(top).link = load<i32>(links + 4 * lane);
  changetype<Entry>(top).bound = boundOf(lane);
}

/** Pushes a lane if it is among `lanes`, with no branch, and gives the new top. */
function push(top: usize, links: usize, lanes: i32, key: i32): usize {
  put(top, links, key & 3);
  return top + ENTRY_BYTES * ((lanes >> (key & 3)) & 1);
}

function pushInOrder(top: usize, links: usize, lanes: i32): usize {
  const keys = sortLanes(SEARCH.order);
  const second = i32x4.extract_lane(keys, 1);
  const third = i32x4.extract_lane(keys, 2);
  top = push(top, links, lanes, i32x4.extract_lane(keys, 3));
  top = push(top, links, lanes, max(second, third));
  top = push(top, links, lanes, min(second, third));
  return push(top, links, lanes, i32x4.extract_lane(keys, 0));
}

/** The lanes of four boxes that are not empty. */
export function isFilled(boxes: usize): v128 {
  return f32x4.le(v128.load(boxes), v128.load(boxes, HIGH));
}

/** The boxes around a leaf's boxes or spheres, as a node would hold them. */
export function boxesOfSolids(leaf: usize): usize {
  // Leaving out the case of triangles makes the code shorter.
  if (SEARCH.kind != TRIANGLES) boundLeaf(SEARCH.kind, leaf, BOXES_AT);
  return BOXES_AT;
}

/** Gives the slot of the next item that JavaScript must decide, or `FINISHED`. */
export function search<Query>(query: Query): i32 {
  const flags = SEARCH.flags;
  const nodes = nodesOf(SEARCH.tree);
  const leaves = leavesOf(SEARCH.tree);
  const allIds = idsOf(SEARCH.tree);
  const bottom = flags & OF_INSTANCES ? INSTANCE_STACK : ITEM_STACK;
  let top = bottom + ENTRY_BYTES * i32(read(PENDING));
  let isAtLink = top == bottom;
  let link = 0;
  let bound = f32(-Infinity);
  let visits = 0;
  while (true) {
    if (!isAtLink) {
      do {
        if (top == bottom) {
          write(VISITS, read(VISITS) + visits);
          return FINISHED;
        }
        top -= ENTRY_BYTES;
        bound = changetype<Entry>(top).bound;
      } while (bound > SEARCH.limit);
      link = changetype<Entry>(top).link;
    }
    let links = SLOTS_AT;
    let met: v128;
    if (u32(link) < u32(ITEM)) {
      const node = nodes + NODE_BYTES * link;
      met = query.meetsBoxes(boxesInView(node, flags), bound);
      links = node + LINKS;
    } else if (link < 0) {
      const leaf = leaves + VECTOR * SEARCH.kind * ~link;
      const ids = allIds + VECTOR * ~link;
      const present = i32x4.gt_s(v128.load(ids), i32x4.splat(-1));
      if (flags & OF_INSTANCES) met = v128.and(present, query.meetsBoxes(boxesOfSolids(leaf), bound));
      else met = query.meetsItems(leaf, ids, present, bound);
      SEARCH.slots = v128.or(i32x4.splat(ITEM | (LANES * ~link)), i32x4(0, 1, 2, 3));
    } else {
      write(PENDING, f64((top - bottom) / ENTRY_BYTES));
      write(VISITS, read(VISITS) + visits);
      return link - ITEM;
    }
    visits++;

    // One lane or two are the most common, and need no sort.
    const lanes = lanesOf(met);
    const rest = lanes & (lanes - 1);
    isAtLink = lanes != 0 && (rest & (rest - 1)) == 0;
    if (isAtLink) {
      let near: usize = ctz(lanes);
      if (rest != 0) {
        const other: usize = ctz(rest);
        const far = select(near, other, load<f32>(4 * near, ORDER_AT) > load<f32>(4 * other, ORDER_AT));
        put(top, links, far);
        top += ENTRY_BYTES;
        near ^= other ^ far;
      }
      link = load<i32>(links + 4 * near);
      bound = boundOf(near);
    } else if (lanes != 0) top = pushInOrder(top, links, lanes);
  }
}
