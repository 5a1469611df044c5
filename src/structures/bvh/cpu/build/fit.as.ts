// The boxes and costs of nodes, as in bounds.ts, and the records that a build starts from.

import { evens, odds, ws, xs, ys, zs } from '../../../../bulk/lanes.as';
import { INDEX_BITS, LANES, UNUSED } from '../../offsets';
import { boundLeaf } from '../bounds.as';
import {
  COST,
  END_LEAF,
  FIRST_LEAF,
  HIGH,
  idsOf,
  kindOf,
  leavesOf,
  LINKS,
  NODE_BYTES,
  nodesOf,
  SPARE_AT,
  VECTOR,
  X,
  Y,
  Z,
} from '../layout.as';
import { NORMAL_FLOAT, RECORD_BYTES } from './records.as';
import { positivePart } from '../vectors.as';

/** Four empty boxes, and then the boxes of the items under each of a node's links. */
const EMPTY_AT = SPARE_AT;
const ITEM_BOXES_AT = EMPTY_AT + 2 * HIGH;
/** For each of a node's links: where the boxes under it are, its cost, and its number of leaves. */
const UNDER_AT = ITEM_BOXES_AT + HIGH * 2 * LANES;
const COSTS_AT = UNDER_AT + VECTOR;
const LEAF_COUNTS_AT = COSTS_AT + VECTOR;

/** Makes the boxes empty, but for those that are `kept`. */
function empty(boxes: usize, kept: v128): void {
  for (let at = boxes; at < boxes + HIGH; at += VECTOR) {
    v128.store(at, v128.bitselect(v128.load(at), constant<f32>(Infinity), kept));
    v128.store(at, v128.bitselect(v128.load(at, HIGH), constant<f32>(-Infinity), kept), HIGH);
  }
}

/** Writes the boxes of a leaf's items to `to`, and sets the sign bits of its ids. */
function fitLeaf(kind: i32, leaf: usize, ids: usize, to: usize): void {
  const own = v128.load(ids);
  const present = v128.andnot(boundLeaf(kind, leaf, to), i32x4.eq(own, i32x4.splat(UNUSED)));
  if (!i32x4.all_true(present)) empty(to, present);
  v128.store(ids, v128.bitselect(own, v128.not(present), constant<i32>(INDEX_BITS)));
}

/** Keeps the areas that a build compares within the range of f32. */
function clamped(at: usize): v128 {
  return f32x4.pmin(f32x4.pmax(v128.load(at), constant<f32>(-1e15)), constant<f32>(1e15));
}

function putCorners(records: usize, corners: usize, last: v128): void {
  const x = clamped(corners + X);
  const y = clamped(corners + Y);
  const z = clamped(corners + Z);
  v128.store(records, xs(x, y, z, last));
  v128.store(records, ys(x, y, z, last), RECORD_BYTES);
  v128.store(records, zs(x, y, z, last), 2 * RECORD_BYTES);
  v128.store(records, ws(x, y, z, last), 3 * RECORD_BYTES);
}

/** Writes a record for each item of `count` leaves. */
export function boundItems(count: i32, kind: i32, leaves: usize, ids: usize, records: usize): void {
  for (; count > 0; count--, leaves += VECTOR * kind, ids += VECTOR, records += RECORD_BYTES * LANES) {
    const id = v128.or(v128.load(ids), constant<i32>(NORMAL_FLOAT));
    fitLeaf(kind, leaves, ids, ITEM_BOXES_AT);
    putCorners(records, ITEM_BOXES_AT, id);
    putCorners(records + VECTOR, ITEM_BOXES_AT + HIGH, constant<i32>(NORMAL_FLOAT));
  }
}

function leastOfEach(a: v128, b: v128, c: v128, d: v128): v128 {
  const first = f32x4.pmin(evens(a, b), odds(a, b));
  const second = f32x4.pmin(evens(c, d), odds(c, d));
  return f32x4.pmin(evens(first, second), odds(first, second));
}

function mostOfEach(a: v128, b: v128, c: v128, d: v128): v128 {
  const first = f32x4.pmax(evens(a, b), odds(a, b));
  const second = f32x4.pmax(evens(c, d), odds(c, d));
  return f32x4.pmax(evens(first, second), odds(first, second));
}

function sumOfLanes(v: v128): f32 {
  const pairs = f32x4.add(evens(v, v), odds(v, v));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

function takeChild(tree: usize, node: usize, lane: i32): void {
  const link = load<i32>(node + 4 * lane, LINKS);
  let boxes = EMPTY_AT;
  let leafCount = i32(link < 0);
  let cost = f32(leafCount);
  if (link > 0) {
    boxes = nodesOf(tree) + NODE_BYTES * link;
    leafCount = load<i32>(boxes, END_LEAF) - load<i32>(boxes, FIRST_LEAF);
    cost = load<f32>(boxes, COST);
  } else if (link < 0) {
    const kind = kindOf(tree);
    boxes = ITEM_BOXES_AT + 2 * HIGH * lane;
    fitLeaf(kind, leavesOf(tree) + VECTOR * kind * ~link, idsOf(tree) + VECTOR * ~link, boxes);
  }
  store<usize>(4 * lane, boxes, UNDER_AT);
  store<f32>(4 * lane, cost, COSTS_AT);
  store<f32>(4 * lane, f32(leafCount), LEAF_COUNTS_AT);
}

function fitOn(axis: usize, node: usize, a: usize, b: usize, c: usize, d: usize): v128 {
  const far = axis + HIGH;
  const low = leastOfEach(v128.load(a + axis), v128.load(b + axis), v128.load(c + axis), v128.load(d + axis));
  const high = mostOfEach(v128.load(a + far), v128.load(b + far), v128.load(c + far), v128.load(d + far));
  v128.store(node + axis, low);
  v128.store(node + far, high);
  return f32x4.sub(high, low);
}

function fitNode(tree: usize, node: usize): void {
  for (let lane = 0; lane < LANES; lane++) takeChild(tree, node, lane);
  const a = load<usize>(UNDER_AT);
  const b = load<usize>(UNDER_AT, 4);
  const c = load<usize>(UNDER_AT, 8);
  const d = load<usize>(UNDER_AT, 12);
  const across = f32x4.add(fitOn(X, node, a, b, c, d), fitOn(Y, node, a, b, c, d));
  const girths = positivePart(f32x4.add(across, fitOn(Z, node, a, b, c, d)));
  const none = i32x4.splat(0);
  const low = leastOfEach(v128.load(node, X), v128.load(node, Y), v128.load(node, Z), none);
  const high = mostOfEach(
    v128.load(node, HIGH + X),
    v128.load(node, HIGH + Y),
    v128.load(node, HIGH + Z),
    none,
  );
  const ratios = f32x4.div(girths, f32x4.splat(sumOfLanes(f32x4.sub(high, low))));
  const leafCounts = v128.load(LEAF_COUNTS_AT);
  const shares = f32x4.div(leafCounts, f32x4.splat(max<f32>(sumOfLanes(leafCounts), 1)));
  const chances = f32x4.pmax(shares, f32x4.mul(ratios, ratios));
  store<f32>(node, 1 + sumOfLanes(f32x4.mul(chances, v128.load(COSTS_AT))), COST);
}

/** Fits the nodes from `end` down to `start`, until one has leaves before `firstLeaf`. Gives where it stopped. */
export function fitNodes(tree: usize, start: i32, end: i32, firstLeaf: i32): i32 {
  empty(EMPTY_AT, i32x4.splat(0));
  for (; end > start; end--) {
    const node = nodesOf(tree) + NODE_BYTES * (end - 1);
    if (load<i32>(node, FIRST_LEAF) < firstLeaf) break;
    fitNode(tree, node);
  }
  return end;
}
