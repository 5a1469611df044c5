// The pairs that touch among a tree's spheres or boxes. It is the walk of pair-walk.ts, for a tree against itself.
//
// Whether two boxes touch is as hard to predict as a coin, so no branch depends on it. Pairs of links wait on a stack for
// their kind: two nodes, a leaf and a node, or two leaves. A step meets a batch of one kind, and then takes all the bits
// of those meetings in one loop.

import { BOXES, LANES, MOST_LEVELS, SPHERES } from '../../offsets';
import { LIST_START, PENDING, ROWS, VISITS } from '../exchange';
import {
  addressOf,
  BOXES_AT,
  HIGH,
  idsOf,
  kindOf,
  leavesOf,
  LINKS,
  NODE_BYTES,
  nodesOf,
  QUERY_AT,
  RADIUS,
  read,
  VECTOR,
  write,
  X,
  Y,
  Z,
} from '../layout.as';
import { ABOVE_DIAGONAL, DIAGONAL, FIRST_ROW } from './meetings';
import { laneOf, meetBoxes, rowsOf } from './meetings.as';
import { floatAt } from '../space.as';

/** Two links on a stack, or two indices in the list. */
const PAIR_BYTES: usize = 8;
const BATCH_BYTES: usize = 10 * PAIR_BYTES;
/** The most that a batch adds to a stack or to the list. */
const MOST_AT_ONCE: usize = 16 * BATCH_BYTES;

// A stack with a full batch goes before those that feed it, so it takes only one step's worth from them at a time. On each
// level of the tree, a stack also has the children of one batch at most. The list gets the rest of the window, about 6 KiB.
const LEAVES_AT = addressOf(ROWS);
const MIXED_AT = LEAVES_AT + 2 * MOST_AT_ONCE;
const NODES_AT = MIXED_AT + 2 * MOST_AT_ONCE + BATCH_BYTES * LANES * MOST_LEVELS;
const LIST_AT = NODES_AT + MOST_AT_ONCE * MOST_LEVELS;

/** The top of each stack. */
@unmanaged
class Tops {
  leaves: usize;
  mixed: usize;
  nodes: usize;
}

const TOPS = changetype<Tops>(QUERY_AT);

/** What two links' lanes met. The rows and columns are four links each or, for two leaves, the leaves' indices. */
@unmanaged
class Meeting {
  bits: i32;
  rows: usize;
  columns: usize;
  /** Room for a row of one link, which would not last on its stack. */
  link: i32;
}

const MEETING_BYTES: usize = VECTOR;
const MEETINGS_AT = QUERY_AT + VECTOR;

/** All bits or none. V8 may make a branch of `select` and `min`. */
function allIf(condition: bool): i32 {
  return -i32(condition);
}

function lesser(a: i32, b: i32): i32 {
  return b + ((a - b) & ((a - b) >> 31));
}

/** Writes a meeting at `end`, and gives where they then end. One with no bits is dropped. */
function keep(end: usize, bits: i32, rows: usize, columns: usize): usize {
  const meeting = changetype<Meeting>(end);
  meeting.bits = bits;
  meeting.rows = rows;
  meeting.columns = columns;
  return end + MEETING_BYTES * usize(bits != 0);
}

function bitsAt(at: usize): i32 {
  return changetype<Meeting>(at).bits;
}

/** The lowest bit's row and column, as the offsets of their lanes. */
function rowOf(bits: i32): usize {
  return ctz(bits) & 12;
}

function columnOf(bits: i32): usize {
  return 4 * (ctz(bits) & 3);
}

/** Where the batch at the top of a stack starts. */
function batchOf(stack: usize, top: usize): usize {
  return max(stack, top - BATCH_BYTES);
}

function squaredGap(row: i32, rows: v128, columns: v128): v128 {
  const gap = f32x4.sub(columns, laneOf(rows, row));
  return f32x4.mul(gap, gap);
}

/** The two sides round by under 9 × 2^-24 together, and 16 is allowed. The last term is for squares that underflow. */
function mayTouch(
  row: i32,
  x: v128,
  y: v128,
  z: v128,
  radius: v128,
  otherX: v128,
  otherY: v128,
  otherZ: v128,
  otherRadius: v128,
): v128 {
  const squared = f32x4.add(
    f32x4.add(squaredGap(row, x, otherX), squaredGap(row, y, otherY)),
    squaredGap(row, z, otherZ),
  );
  const reach = f32x4.add(laneOf(radius, row), otherRadius);
  const most = f32x4.mul(f32x4.mul(reach, reach), constant<f32>(1.0 + 2.0 ** -20));
  return f32x4.le(squared, f32x4.add(most, constant<f32>(2.0 ** -126)));
}

function meetSpheres(rows: usize, columns: usize): i32 {
  const radius = v128.load(rows, RADIUS);
  const x = v128.load(rows, X);
  const y = v128.load(rows, Y);
  const z = v128.load(rows, Z);
  const otherRadius = v128.load(columns, RADIUS);
  const otherX = v128.load(columns, X);
  const otherY = v128.load(columns, Y);
  const otherZ = v128.load(columns, Z);
  return rowsOf(
    mayTouch(0, x, y, z, radius, otherX, otherY, otherZ, otherRadius),
    mayTouch(1, x, y, z, radius, otherX, otherY, otherZ, otherRadius),
    mayTouch(2, x, y, z, radius, otherX, otherY, otherZ, otherRadius),
    mayTouch(3, x, y, z, radius, otherX, otherY, otherZ, otherRadius),
  );
}

/** The steps of `sphereIntersectsSphere`, in f64. */
function spheresTouch(a: usize, b: usize): bool {
  const x = floatAt(b + X) - floatAt(a + X);
  const y = floatAt(b + Y) - floatAt(a + Y);
  const z = floatAt(b + Z) - floatAt(a + Z);
  const reach = floatAt(a + RADIUS) + floatAt(b + RADIUS);
  return x * x + y * y + z * z <= reach * reach;
}

/** Lists the pairs of items that touch in a batch of leaves, from `to` on, and gives where the list then ends. */
function listLeaves(kind: i32, leaves: usize, ids: usize, to: usize): usize {
  const top = TOPS.leaves;
  let end = MEETINGS_AT;
  for (let pair = (TOPS.leaves = batchOf(LEAVES_AT, top)); pair < top; pair += PAIR_BYTES) {
    const first: usize = ~load<i32>(pair);
    const second: usize = ~load<i32>(pair, 4);
    const rows = leaves + VECTOR * kind * first;
    const columns = leaves + VECTOR * kind * second;
    const bits = kind == SPHERES ? meetSpheres(rows, columns) : meetBoxes(rows, columns);
    end = keep(end, bits & (ABOVE_DIAGONAL | allIf(first != second)), first, second);
  }
  for (let at = MEETINGS_AT, bits = bitsAt(at); at < end;) {
    const first = VECTOR * changetype<Meeting>(at).rows;
    const second = VECTOR * changetype<Meeting>(at).columns;
    const i = load<i32>(ids + first + rowOf(bits));
    const j = load<i32>(ids + second + columnOf(bits));
    store<i32>(to, lesser(i, j));
    store<i32>(to, i + j - lesser(i, j), 4);
    const touch =
      kind == BOXES ||
      spheresTouch(leaves + first * kind + rowOf(bits), leaves + second * kind + columnOf(bits));
    to += PAIR_BYTES * (usize(touch) & usize((i | j) >= 0));
    const isLast = (bits &= bits - 1) == 0;
    bits |= bitsAt(at + MEETING_BYTES) & allIf(isLast);
    at += MEETING_BYTES * usize(isLast);
  }
  return to;
}

/**
 * Puts each pair of links that met on the stack for its kind, with a leaf first. A box that is infinite on every side
 * meets even the empty one of a missing child, but a link of 0 suits no stack.
 */
function pushMeetings(end: usize): void {
  let leaves = TOPS.leaves;
  let mixed = TOPS.mixed;
  let nodes = TOPS.nodes;
  for (let at = MEETINGS_AT, bits = bitsAt(at); at < end;) {
    const row = load<i32>(changetype<Meeting>(at).rows + rowOf(bits));
    const column = load<i32>(changetype<Meeting>(at).columns + columnOf(bits));
    const first = lesser(row, column);
    const second = row + column - first;
    const pair = u64(u32(first)) | (u64(second) << 32);
    store<u64>(leaves, pair);
    store<u64>(mixed, pair);
    store<u64>(nodes, pair);
    leaves += PAIR_BYTES * usize(second < 0);
    mixed += PAIR_BYTES * usize((first & -second) < 0);
    nodes += PAIR_BYTES * usize(first > 0);
    const isLast = (bits &= bits - 1) == 0;
    bits |= bitsAt(at + MEETING_BYTES) & allIf(isLast);
    at += MEETING_BYTES * usize(isLast);
  }
  TOPS.leaves = leaves;
  TOPS.mixed = mixed;
  TOPS.nodes = nodes;
}

/** Meets a batch of nodes, and gives where the meetings end. */
function meetNodes(nodes: usize): usize {
  const top = TOPS.nodes;
  let end = MEETINGS_AT;
  for (let pair = (TOPS.nodes = batchOf(NODES_AT, top)); pair < top; pair += PAIR_BYTES) {
    const rows = nodes + NODE_BYTES * load<i32>(pair);
    const columns = nodes + NODE_BYTES * load<i32>(pair, 4);
    const bits = meetBoxes(rows, columns) & (DIAGONAL | ABOVE_DIAGONAL | allIf(rows != columns));
    end = keep(end, bits, rows + LINKS, columns + LINKS);
  }
  return end;
}

function boundSpheresOn(axis: usize, leaf: usize, reach: v128): void {
  const center = v128.load(leaf + axis);
  v128.store(BOXES_AT + axis, f32x4.sub(center, reach));
  v128.store(BOXES_AT + axis, f32x4.add(center, reach), HIGH);
}

/**
 * Rounding never takes a face back past a node's, which is an f32 too. So these boxes need room only for the rounding of
 * the f64 test, and are quicker to find than those of bounds.as.ts.
 */
function boundSpheres(leaf: usize): usize {
  const reach = f32x4.mul(v128.load(leaf, RADIUS), constant<f32>(1.0 + 2.0 ** -20));
  boundSpheresOn(X, leaf, reach);
  boundSpheresOn(Y, leaf, reach);
  boundSpheresOn(Z, leaf, reach);
  return BOXES_AT;
}

/** A leaf goes on as one row, with each child that any of its items meets. */
function meetMixed(kind: i32, leaves: usize, nodes: usize): usize {
  const top = TOPS.mixed;
  let end = MEETINGS_AT;
  for (let pair = (TOPS.mixed = batchOf(MIXED_AT, top)); pair < top; pair += PAIR_BYTES) {
    const link = load<i32>(pair);
    const node = nodes + NODE_BYTES * load<i32>(pair, 4);
    const leaf = leaves + VECTOR * kind * ~link;
    const all = meetBoxes(kind == SPHERES ? boundSpheres(leaf) : leaf, node);
    const halves = all | (all >> 8);
    changetype<Meeting>(end).link = link;
    end = keep(end, (halves | (halves >> 4)) & FIRST_ROW, end + offsetof<Meeting>('link'), node + LINKS);
  }
  return end;
}

function isFull(stack: usize, top: usize): bool {
  return top >= stack + BATCH_BYTES;
}

/**
 * Lists pairs in no order, from the address that it leaves in `LIST_START` to the one that it gives. If it nears `end`, it
 * stops and sets `PENDING`, and the next call goes on from there.
 */
export function listPairs(tree: usize, end: usize): usize {
  const kind = kindOf(tree);
  const nodes = nodesOf(tree);
  const leaves = leavesOf(tree);
  if (read(PENDING) == 0) {
    store<u64>(NODES_AT, 0);
    TOPS.leaves = LEAVES_AT;
    TOPS.mixed = MIXED_AT;
    TOPS.nodes = NODES_AT + PAIR_BYTES;
  }
  let to = LIST_AT;
  let steps = 0;
  for (; to + MOST_AT_ONCE <= end; steps++) {
    const hasNodes = TOPS.nodes > NODES_AT;
    if (isFull(LEAVES_AT, TOPS.leaves) || (!hasNodes && TOPS.mixed == MIXED_AT)) {
      if (TOPS.leaves == LEAVES_AT) break;
      to = listLeaves(kind, leaves, idsOf(tree), to);
    } else
      pushMeetings(
        hasNodes && !isFull(MIXED_AT, TOPS.mixed) ? meetNodes(nodes) : meetMixed(kind, leaves, nodes),
      );
  }
  write(PENDING, f64(to + MOST_AT_ONCE > end));
  write(LIST_START, f64(LIST_AT));
  write(VISITS, steps);
  return to;
}
