// The cut of a first build: Wald's binned surface area heuristic (2007), along the axis on which the centers spread
// most. Costs count whole leaves, since a leaf takes as long to test with one item as with four.

import { LANES } from '../../offsets';
import { VECTOR } from '../layout.as';
import {
  centerOn,
  countOf,
  halve,
  LEAST_AT,
  LEAST_SPREAD,
  measure,
  MOST_TO_ROUND,
  partition,
  RECORD_BYTES,
  moveCut,
  SPREAD_AT,
  TABLE_AT,
} from './records.as';

@unmanaged
class Bin {
  low: v128;
  high: v128;
  count: i32;
  /** The cost of this bin and all after it, as one child. */
  costFromHere: f32;
}

const BIN_BYTES: usize = 4 * VECTOR;
const MOST_BINS: i32 = 16;

function binAt(index: i32): Bin {
  return changetype<Bin>(TABLE_AT + BIN_BYTES * index);
}

function costOf(low: v128, high: v128, count: i32): f32 {
  const size = f32x4.pmax(f32x4.sub(high, low), f32x4.splat(0));
  const x = f32x4.extract_lane(size, 0);
  const y = f32x4.extract_lane(size, 1);
  return (x * y + (x + y) * f32x4.extract_lane(size, 2)) * f32(u32(count + LANES - 1) / LANES);
}

/** How many bins come before the cheapest cut. */
function cheapestCut(bins: i32): i32 {
  let taken = 0;
  let low = constant<f32>(Infinity);
  let high = constant<f32>(-Infinity);
  for (let i = bins - 1; i > 0; i--) {
    const bin = binAt(i);
    low = f32x4.pmin(low, bin.low);
    high = f32x4.pmax(high, bin.high);
    taken += bin.count;
    bin.costFromHere = costOf(low, high, taken);
  }
  let cheapest = f32(Infinity);
  let before = 1;
  taken = 0;
  low = constant<f32>(Infinity);
  high = constant<f32>(-Infinity);
  for (let i = 1; i < bins; i++) {
    const bin = binAt(i - 1);
    low = f32x4.pmin(low, bin.low);
    high = f32x4.pmax(high, bin.high);
    taken += bin.count;
    const cost = costOf(low, high, taken) + binAt(i).costFromHere;
    // Where costs tie, as they do for points on a line, the cut nearest the middle wins.
    before = select(i, before, cost < cheapest || (cost == cheapest && 2 * i <= bins));
    cheapest = min(cheapest, cost);
  }
  return before;
}

/** Moves a cut until one side fills its leaves, if that saves a leaf. */
function roundCut(start: usize, cut: usize, end: usize, axis: usize): usize {
  const before = countOf(start, cut);
  const after = countOf(cut, end);
  const over = before % LANES;
  const beyond = after % LANES;
  if (over == 0 || beyond == 0 || over + beyond > LANES) return cut;
  return moveCut(start, cut, end, axis, (over <= beyond && before > LANES) || after < LANES ? -over : beyond);
}

/** Reorders more than four records into two runs, neither of them empty, and gives where the second starts. */
// @noinline
export function cutByArea(start: usize, end: usize): usize {
  const count = countOf(start, end);
  const axis = measure(start, end);
  const least = load<f32>(axis, LEAST_AT);
  const spread = load<f32>(axis, SPREAD_AT);
  if (!(spread > LEAST_SPREAD)) return halve(start, end);

  // The least center falls in the first bin and the greatest in the last, so every cut has items on both sides.
  const bins = min(MOST_BINS, 4 + (count >> 3));
  const scale = (f32(bins) - 0.01) / spread;
  for (let i = 0; i < bins; i++) {
    const bin = binAt(i);
    bin.low = constant<f32>(Infinity);
    bin.high = constant<f32>(-Infinity);
    bin.count = 0;
  }
  for (let at = start; at < end; at += RECORD_BYTES) {
    const bin = binAt(i32((centerOn(axis, at) - least) * scale));
    bin.low = f32x4.pmin(bin.low, v128.load(at));
    bin.high = f32x4.pmax(bin.high, v128.load(at, VECTOR));
    bin.count++;
  }
  const cut = partition(start, end, axis, scale, f32(cheapestCut(bins)));
  return count <= MOST_TO_ROUND ? roundCut(start, cut, end, axis) : cut;
}
