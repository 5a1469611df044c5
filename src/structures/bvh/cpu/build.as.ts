// Wald's binned surface area heuristic (2007), along the axis on which the centers spread most. Costs count whole
// leaves, since a leaf takes as long to test with one item as with four. The records are those of `boundItems`.

import { GIVEN, MOST_LEVELS, STACK } from './format.as';

const BINS: usize = STACK;
const BIN_BYTES: usize = 64;
const MOST_BINS: i32 = 16;
/** For each level, where its node's records are cut into children. */
const CUTS: usize = BINS + 2048;
/** Up to this many items, a cut is moved to where it leaves no leaf part empty. */
const MOST_TO_ROUND: i32 = 32;

let links: usize = 0;
let ids: usize = 0;
let nodeCount: i32 = 0;
let leafCount: i32 = 0;

function costOf(low: v128, high: v128, count: i32): f32 {
  const size = f32x4.pmax(f32x4.sub(high, low), f32x4.splat(0));
  const x = f32x4.extract_lane(size, 0);
  const y = f32x4.extract_lane(size, 1);
  return (x * y + (x + y) * f32x4.extract_lane(size, 2)) * f32((count + 3) >> 2);
}

/** Twice the center, along the axis whose floats are at `at`. */
function centerAt(at: usize): f32 {
  return load<f32>(at) + load<f32>(at, 16);
}

function swap(a: usize, b: usize): void {
  const low = v128.load(a);
  const high = v128.load(a, 16);
  v128.store(a, v128.load(b));
  v128.store(a, v128.load(b, 16), 16);
  v128.store(b, low);
  v128.store(b, high, 16);
}

function halve(start: usize, end: usize): usize {
  return start + (((end - start + 224) >> 8) << 7);
}

/** Of the records from `start` to `end`, the one that is farthest along the axis, in the direction of `sign`. */
function farthest(start: usize, end: usize, axis: usize, sign: f32): usize {
  let best = start;
  let most = f32(-Infinity);
  for (let at = start; at < end; at += 32) {
    const center = sign * centerAt(at + axis);
    best = select(at, best, center > most);
    most = max(most, center);
  }
  return best;
}

/** Moves the cut past the nearest items, until one side fills its leaves. */
function roundCut(start: usize, cut: usize, end: usize, axis: usize): usize {
  const over = (i32(cut - start) >> 5) & 3;
  const beyond = (i32(end - cut) >> 5) & 3;
  if (over == 0 || beyond == 0 || over + beyond > 4) return cut;
  if ((over <= beyond && cut - start > 128) || end - cut < 128) {
    for (let i = 0; i < over; i++, cut -= 32) swap(farthest(start, cut, axis, 1), cut - 32);
  } else {
    for (let i = 0; i < beyond; i++, cut += 32) swap(farthest(cut, end, axis, -1), cut);
  }
  return cut;
}

/** Reorders more than four records into two runs, neither of them empty, and gives where the second starts. */
// @noinline
function split(start: usize, end: usize): usize {
  const count = i32((end - start) >> 5);
  const up = constant<f32>(Infinity);
  const down = constant<f32>(-Infinity);
  let low = up;
  let high = down;
  for (let at = start; at < end; at += 32) {
    const center = f32x4.add(v128.load(at), v128.load(at, 16));
    low = f32x4.pmin(low, center);
    high = f32x4.pmax(high, center);
  }
  v128.store(GIVEN, low);
  v128.store(GIVEN, f32x4.sub(high, low), 16);
  let axis: usize = load<f32>(GIVEN, 20) > load<f32>(GIVEN, 16) ? 4 : 0;
  if (load<f32>(GIVEN, 24) > load<f32>(GIVEN + axis, 16)) axis = 8;
  const from = load<f32>(GIVEN + axis);
  const spread = load<f32>(GIVEN + axis, 16);
  if (!(spread > 1e-30)) return halve(start, end);

  // The least center falls in the first bin and the greatest in the last, so every cut has items on both sides.
  const bins = min(MOST_BINS, 4 + (count >> 3));
  const scale = (f32(bins) - 0.01) / spread;
  const last = BINS + BIN_BYTES * (bins - 1);
  for (let bin = BINS; bin <= last; bin += BIN_BYTES) {
    v128.store(bin, up);
    v128.store(bin, down, 16);
    store<i32>(bin, 0, 32);
  }
  for (let at = start; at < end; at += 32) {
    const bin = BINS + BIN_BYTES * i32((centerAt(at + axis) - from) * scale);
    v128.store(bin, f32x4.pmin(v128.load(bin), v128.load(at)));
    v128.store(bin, f32x4.pmax(v128.load(bin, 16), v128.load(at, 16)), 16);
    store<i32>(bin, load<i32>(bin, 32) + 1, 32);
  }

  let taken = 0;
  low = up;
  high = down;
  for (let bin = last; bin > BINS; bin -= BIN_BYTES) {
    low = f32x4.pmin(low, v128.load(bin));
    high = f32x4.pmax(high, v128.load(bin, 16));
    taken += load<i32>(bin, 32);
    store<f32>(bin, costOf(low, high, taken), 36);
  }
  let cheapest = f32(Infinity);
  let binsBefore = 1;
  taken = 0;
  low = up;
  high = down;
  for (let i = 1, bin = BINS; i < bins; i++, bin += BIN_BYTES) {
    low = f32x4.pmin(low, v128.load(bin));
    high = f32x4.pmax(high, v128.load(bin, 16));
    taken += load<i32>(bin, 32);
    const cost = costOf(low, high, taken) + load<f32>(bin, BIN_BYTES + 36);
    // Where costs tie, as they do for points on a line, the cut nearest the middle wins.
    binsBefore = select(i, binsBefore, cost < cheapest || (cost == cheapest && 2 * i <= bins));
    cheapest = min(cheapest, cost);
  }

  // Lomuto's partition, which swaps every record so that it needs no branch.
  let cut = start;
  for (let at = start; at < end; at += 32) {
    const isBefore = (centerAt(at + axis) - from) * scale < f32(binsBefore);
    swap(at, cut);
    cut += usize(isBefore) << 5;
  }
  return count <= MOST_TO_ROUND ? roundCut(start, cut, end, axis) : cut;
}

function addLeaf(start: usize, end: usize): i32 {
  for (let lane: usize = 0; lane < 4; lane++) {
    const at = start + 32 * lane;
    store<i32>(ids + 16 * leafCount + 4 * lane, select(load<i32>(at, 12) & 0x3fffffff, -1, at < end));
  }
  return ~leafCount++;
}

// @noinline
function addNode(start: usize, end: usize, level: i32): i32 {
  const index = nodeCount++;
  const node = links + 32 * index;
  const cuts = CUTS + 32 * level;
  // A child might get nearly all of the items. Where the levels that are left could not hold them, they are halved.
  const isDeep = u64(end - start) > u64(32) << (2 * (MOST_LEVELS - level));
  store<usize>(cuts, start);
  store<usize>(cuts, end, 4);
  let last = cuts + 4;
  for (; last < cuts + 16; last += 4) {
    let widest = cuts;
    for (let at = cuts + 4; at < last; at += 4)
      if (load<usize>(at, 4) - load<usize>(at) > load<usize>(widest, 4) - load<usize>(widest)) widest = at;
    const from = load<usize>(widest);
    const to = load<usize>(widest, 4);
    if (to - from <= 128) break;
    for (let at = last; at > widest; at -= 4) store<usize>(at, load<usize>(at), 4);
    store<usize>(widest, isDeep ? halve(from, to) : split(from, to), 4);
  }
  v128.store(node, i32x4.splat(0));
  v128.store(node, i32x4.splat(leafCount), 16);
  for (let at = cuts; at < last; at += 4) {
    const from = load<usize>(at);
    const to = load<usize>(at, 4);
    store<i32>(node + at - cuts, to - from <= 128 ? addLeaf(from, to) : addNode(from, to, level + 1));
  }
  store<i32>(node, leafCount, 20);
  return index;
}

/** Writes each node's links and range of leaves, and each leaf's ids. Gives the number of nodes. */
export function buildLinks(count: i32, records: usize, linksAt: usize, idsAt: usize): i32 {
  links = linksAt;
  ids = idsAt;
  nodeCount = 0;
  leafCount = 0;
  addNode(records, records + 32 * count, 0);
  return nodeCount;
}
