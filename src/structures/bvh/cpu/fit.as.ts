// The boxes of items and of nodes, as in fit.ts.

import { evens, odds, ws, xs, ys, zs } from '../../../bulk/lanes.as';
import { BOXES, HIGH, LANES, least3, LINKS, most3, NODE_BYTES, SPHERES, STACK } from './format.as';

function isFinite4(v: v128): v128 {
  return f32x4.lt(f32x4.abs(v), constant<f32>(Infinity));
}

/** The size of the largest of a triangle's coordinates on one axis. As bits, NaN is larger than any. */
function largestBits(at: usize): v128 {
  return i32x4.max_u(
    i32x4.max_u(f32x4.abs(v128.load(at)), f32x4.abs(v128.load(at, 48))),
    f32x4.abs(v128.load(at, 96)),
  );
}

/** The triangles' faces on one axis, moved out by as much as raycast.as.ts needs. */
function boundCorners(at: usize, to: usize, nowhere: v128): void {
  const low = least3(v128.load(at), v128.load(at, 48), v128.load(at, 96));
  const high = most3(v128.load(at), v128.load(at, 48), v128.load(at, 96));
  const growth = f32x4.mul(largestBits(at), constant<f32>(2.0 ** -21));
  v128.store(
    to,
    v128.bitselect(
      constant<f32>(Infinity),
      f32x4.pmax(f32x4.sub(low, growth), constant<f32>(-f32.MAX_VALUE)),
      nowhere,
    ),
  );
  v128.store(
    to,
    v128.bitselect(
      constant<f32>(-Infinity),
      f32x4.pmin(f32x4.add(high, growth), constant<f32>(f32.MAX_VALUE)),
      nowhere,
    ),
    HIGH,
  );
}

function storeBounds(at: usize, low: v128, high: v128, nowhere: v128, anywhere: v128): void {
  const up = constant<f32>(Infinity);
  const down = constant<f32>(-Infinity);
  v128.store(at, v128.bitselect(up, v128.bitselect(down, low, anywhere), nowhere));
  v128.store(at, v128.bitselect(down, v128.bitselect(up, high, anywhere), nowhere), HIGH);
}

/** Writes the boxes of a leaf's items to `to`, as in a node, and sets the sign bits of its ids. */
function boundLeaf(kind: i32, leaf: usize, ids: usize, to: usize): void {
  let nowhere = i32x4.eq(v128.load(ids), i32x4.splat(-1));
  let anywhere = i32x4.splat(0);
  if (kind == SPHERES) {
    const radius = f32x4.abs(v128.load(leaf, 48));
    const size = f32x4.add(
      f32x4.add(f32x4.abs(v128.load(leaf)), f32x4.abs(v128.load(leaf, 16))),
      f32x4.abs(v128.load(leaf, 32)),
    );
    const reach = f32x4.add(
      f32x4.mul(radius, constant<f32>(1.002)),
      f32x4.mul(size, constant<f32>(2.0 ** -22)),
    );
    anywhere = v128.not(isFinite4(reach));
    for (let axis: usize = 0; axis < 48; axis += 16) {
      const center = v128.load(leaf + axis);
      storeBounds(to + axis, f32x4.sub(center, reach), f32x4.add(center, reach), nowhere, anywhere);
    }
  } else if (kind == BOXES) {
    for (let axis: usize = 0; axis < 48; axis += 16) {
      nowhere = v128.or(nowhere, f32x4.gt(v128.load(leaf + axis), v128.load(leaf + axis, HIGH)));
      anywhere = v128.or(anywhere, v128.not(f32x4.le(v128.load(leaf + axis), v128.load(leaf + axis, HIGH))));
    }
    for (let axis: usize = 0; axis < 48; axis += 16)
      storeBounds(to + axis, v128.load(leaf + axis), v128.load(leaf + axis, HIGH), nowhere, anywhere);
  } else {
    const size = i32x4.max_u(i32x4.max_u(largestBits(leaf), largestBits(leaf + 16)), largestBits(leaf + 32));
    nowhere = v128.or(nowhere, v128.not(isFinite4(size)));
    boundCorners(leaf, to, nowhere);
    boundCorners(leaf + 16, to + 16, nowhere);
    boundCorners(leaf + 32, to + 32, nowhere);
  }
  v128.store(ids, v128.bitselect(nowhere, v128.load(ids), i32x4.shl(i32x4.splat(1), 31)));
}

/** Keeps the areas that a build compares within the range of f32. */
function clamped(v: v128): v128 {
  return f32x4.pmin(f32x4.pmax(v, constant<f32>(-1e15)), constant<f32>(1e15));
}

/** Writes a record for each item of `count` leaves: its low corner, its id as a normal float, and its high corner. */
export function boundItems(count: i32, kind: i32, leaves: usize, ids: usize, records: usize): void {
  for (; count > 0; count--, leaves += 16 * kind, ids += 16, records += 128) {
    const id = v128.or(v128.load(ids), constant<f32>(2.0));
    boundLeaf(kind, leaves, ids, LANES);
    for (let side: usize = 0; side < 2; side++) {
      const x = clamped(v128.load(LANES + HIGH * side));
      const y = clamped(v128.load(LANES + HIGH * side, 16));
      const z = clamped(v128.load(LANES + HIGH * side, 32));
      v128.store(records + 16 * side, xs(x, y, z, id));
      v128.store(records + 16 * side, ys(x, y, z, id), 32);
      v128.store(records + 16 * side, zs(x, y, z, id), 64);
      v128.store(records + 16 * side, ws(x, y, z, id), 96);
    }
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

/** Where the four boxes under one of a node's links are. */
function boxesUnder(node: usize, lane: usize, kind: i32, nodes: usize, leaves: usize, ids: usize): usize {
  const link = load<i32>(node + 4 * lane, LINKS);
  const own = STACK + 96 * lane;
  if (link > 0) return nodes + NODE_BYTES * link;
  if (link < 0) boundLeaf(kind, leaves + 16 * kind * ~link, ids + 16 * ~link, own);
  return link < 0 ? own : LANES;
}

/** Fits the first `count` nodes from the last down, until one has leaves before `firstLeaf`. Gives how many are left. */
export function fitNodes(
  count: i32,
  firstLeaf: i32,
  kind: i32,
  nodes: usize,
  leaves: usize,
  ids: usize,
): i32 {
  for (let axis: usize = 0; axis < 48; axis += 16) {
    v128.store(LANES + axis, constant<f32>(Infinity));
    v128.store(LANES + axis, constant<f32>(-Infinity), HIGH);
  }
  const children = STACK + 512;
  for (; count > 0; count--) {
    const node = nodes + NODE_BYTES * (count - 1);
    if (load<i32>(node, LINKS + 16) < firstLeaf) break;
    for (let lane: usize = 0; lane < 4; lane++)
      store<usize>(children + 4 * lane, boxesUnder(node, lane, kind, nodes, leaves, ids));
    for (let at: usize = 0; at < 96; at += 16) {
      const a = v128.load(load<usize>(children) + at);
      const b = v128.load(load<usize>(children, 4) + at);
      const c = v128.load(load<usize>(children, 8) + at);
      const d = v128.load(load<usize>(children, 12) + at);
      v128.store(node + at, at < HIGH ? leastOfEach(a, b, c, d) : mostOfEach(a, b, c, d));
    }
  }
  return count;
}
