// This makes the same f64 operations as plain.ts, on two instances at a time, so both give the same lists. The two may be
// of different meshes, so the time does not depend on how the ids are divided among the meshes.

import { swapHalves, zipHigh, zipLow } from '../../../bulk/lanes.as';
import {
  CELL,
  MAX_LEVELS,
  MESH,
  OFFSET,
  RADIUS,
  ROTATION,
  ROW_CENTER,
  ROW_FIRST_DRAW,
  ROW_LEVEL_COUNT,
  ROW_MIN_SIZES,
  ROW_NUMBERS,
  RUN,
  SCALE,
  STRIDE,
  VIEW_CELL_SIZE,
  VIEW_EYE,
  VIEW_MAGNIFICATION,
  VIEW_NUMBERS,
  VIEW_ORIGIN,
  VIEW_PLANES,
  VIEW_SORT_AXIS,
} from '../offsets';

// The kernel's own memory is at fixed addresses, which need no bounds check. It starts with the view's numbers, each in
// both lanes.

/** For each id of a run, the centre of its bounds. */
const CENTERS_X = 16 * VIEW_NUMBERS;
const CENTERS_Y = CENTERS_X + 8 * RUN;
const CENTERS_Z = CENTERS_Y + 8 * RUN;

function viewLanes(index: i32): v128 {
  return v128.load(16 * index);
}

function viewNumber(index: i32): f64 {
  return load<f64>(16 * index);
}

function rowOf(rows: usize, record: usize): usize {
  return rows + 8 * ROW_NUMBERS * load<u32>(record, 4 * MESH);
}

/** The first two words of a field of two records, as x, x, y, y. */
function firstWords(a: usize, b: usize, field: i32): v128 {
  return zipLow(v128.load(a + 4 * field), v128.load(b + 4 * field));
}

/** Its third word and the word after, as z, z, w, w. */
function lastWords(a: usize, b: usize, field: i32): v128 {
  return zipHigh(v128.load(a + 4 * field), v128.load(b + 4 * field));
}

function widen(lanes: v128): v128 {
  return f64x2.promote_low_f32x4(lanes);
}

/** a × b − c × d */
function cross(a: v128, b: v128, c: v128, d: v128): v128 {
  return f64x2.sub(f64x2.mul(a, b), f64x2.mul(c, d));
}

function coordinate(axis: i32, cells: v128, offsets: v128): v128 {
  const corner = f64x2.mul(f64x2.convert_low_i32x4_s(cells), viewLanes(VIEW_CELL_SIZE));
  return f64x2.add(f64x2.sub(corner, viewLanes(VIEW_ORIGIN + axis)), widen(offsets));
}

/** One coordinate of the centres of two meshes' bounds, scaled. */
function scaledCenter(axis: i32, rowA: usize, rowB: usize, scales: v128): v128 {
  const at = 8 * (ROW_CENTER + axis);
  return f64x2.mul(v128.load64_lane(rowB + at, v128.load64_zero(rowA + at), 1), widen(scales));
}

function isBehind(plane: i32, x: v128, y: v128, z: v128, least: v128): v128 {
  const at = VIEW_PLANES + 4 * plane;
  const xy = f64x2.add(f64x2.mul(viewLanes(at), x), f64x2.mul(viewLanes(at + 1), y));
  return f64x2.lt(f64x2.add(f64x2.add(xy, f64x2.mul(viewLanes(at + 2), z)), viewLanes(at + 3)), least);
}

function storeLanes(lanes: v128, centers: i32, i: i32, j: i32): void {
  store<f64>(centers + 8 * i, f64x2.extract_lane(lanes, 0));
  store<f64>(centers + 8 * j, f64x2.extract_lane(lanes, 1));
}

/** Tests instances `i` and `j` of a run, stores their centres, and gives the bits of those that are outside. */
function testPair(run: usize, i: i32, j: i32, rows: usize, offCenter: bool): i32 {
  const a = run + 4 * STRIDE * i;
  const b = run + 4 * STRIDE * j;
  const cells = firstWords(a, b, CELL);
  const offsets = firstWords(a, b, OFFSET);
  // The radius is the word after the offset.
  const ends = lastWords(a, b, OFFSET);
  let x = coordinate(0, cells, offsets);
  let y = coordinate(1, swapHalves(cells), swapHalves(offsets));
  let z = coordinate(2, lastWords(a, b, CELL), ends);
  if (offCenter) {
    const qxy = firstWords(a, b, ROTATION);
    const qzw = lastWords(a, b, ROTATION);
    const qx = widen(qxy);
    const qy = widen(swapHalves(qxy));
    const qz = widen(qzw);
    const qw = widen(swapHalves(qzw));
    const scales = firstWords(a, b, SCALE);
    const rowA = rowOf(rows, a);
    const rowB = rowOf(rows, b);
    const vx = scaledCenter(0, rowA, rowB, scales);
    const vy = scaledCenter(1, rowA, rowB, swapHalves(scales));
    const vz = scaledCenter(2, rowA, rowB, lastWords(a, b, SCALE));
    const tx = f64x2.mul(constant<f64>(2), cross(qy, vz, qz, vy));
    const ty = f64x2.mul(constant<f64>(2), cross(qz, vx, qx, vz));
    const tz = f64x2.mul(constant<f64>(2), cross(qx, vy, qy, vx));
    x = f64x2.add(x, f64x2.add(f64x2.add(vx, f64x2.mul(qw, tx)), cross(qy, tz, qz, ty)));
    y = f64x2.add(y, f64x2.add(f64x2.add(vy, f64x2.mul(qw, ty)), cross(qz, tx, qx, tz)));
    z = f64x2.add(z, f64x2.add(f64x2.add(vz, f64x2.mul(qw, tz)), cross(qx, ty, qy, tx)));
  }
  storeLanes(x, CENTERS_X, i, j);
  storeLanes(y, CENTERS_Y, i, j);
  storeLanes(z, CENTERS_Z, i, j);
  const least = f64x2.neg(widen(swapHalves(ends)));
  const sides = v128.or(isBehind(0, x, y, z, least), isBehind(1, x, y, z, least));
  const levels = v128.or(isBehind(2, x, y, z, least), isBehind(3, x, y, z, least));
  const depths = v128.or(isBehind(4, x, y, z, least), isBehind(5, x, y, z, least));
  const outside = i64x2.bitmask(v128.or(v128.or(sides, levels), depths));
  return ((outside & 1) << i) | ((outside >> 1) << j);
}

/** The least sizes fall, so an instance's level is how many of them it misses. */
function levelOf(row: usize, size: f64, distance: f64): i32 {
  let missed = i64x2.splat(0);
  for (let level = 0; level < MAX_LEVELS; level += 4) {
    const at = row + 8 * (ROW_MIN_SIZES + level);
    const first = f64x2.lt(f64x2.splat(size), f64x2.mul(v128.load(at), f64x2.splat(distance)));
    const second = f64x2.lt(f64x2.splat(size), f64x2.mul(v128.load(at, 16), f64x2.splat(distance)));
    missed = i64x2.sub(i64x2.sub(missed, first), second);
    if (load<i32>(row, 8 * ROW_LEVEL_COUNT) <= level + 4) break;
  }
  return i32x4.extract_lane(missed, 0) + i32x4.extract_lane(missed, 2);
}

/**
 * Culls the ids in use in the first `runs` runs. For each one that is drawn it writes its id, its draw and, unless
 * `depths` is 0, its depth. It adds them to their draws' counts, and gives how many there are.
 */
export function findVisible(
  runs: i32,
  live: usize,
  records: usize,
  rows: usize,
  offCenter: bool,
  view: usize,
  perspective: bool,
  ids: usize,
  draws: usize,
  drawCounts: usize,
  depths: usize,
): i32 {
  for (let i = 0; i < VIEW_NUMBERS; i++) v128.store(16 * i, v128.load64_splat(view + 8 * i));
  let count = 0;
  for (let index = 0; index < runs; index++) {
    const run = records + 4 * STRIDE * RUN * index;
    let inside = load<i32>(live + 4 * index);
    for (let left = inside; left != 0; left &= left - 1) {
      const i = ctz(left);
      // The last of an odd number is its own partner.
      if ((left & (left - 1)) != 0) left &= left - 1;
      inside &= ~testPair(run, i, ctz(left), rows, offCenter);
    }
    for (; inside != 0; inside &= inside - 1) {
      const i = ctz(inside);
      const record = run + 4 * STRIDE * i;
      const row = rowOf(rows, record);
      const x = load<f64>(8 * i, CENTERS_X);
      const y = load<f64>(8 * i, CENTERS_Y);
      const z = load<f64>(8 * i, CENTERS_Z);
      const dx = x - viewNumber(VIEW_EYE);
      const dy = y - viewNumber(VIEW_EYE + 1);
      const dz = z - viewNumber(VIEW_EYE + 2);
      const distance = perspective ? sqrt(dx * dx + dy * dy + dz * dz) : 1;
      const level = levelOf(
        row,
        f64(load<f32>(record, 4 * RADIUS)) * viewNumber(VIEW_MAGNIFICATION),
        distance,
      );
      store<u32>(ids + 4 * count, RUN * index + i);
      const draw = load<i32>(row, 8 * ROW_FIRST_DRAW) + level;
      store<u32>(draws + 4 * count, draw);
      if (depths != 0) {
        const across = viewNumber(VIEW_SORT_AXIS) * x + viewNumber(VIEW_SORT_AXIS + 1) * y;
        store<f64>(depths + 8 * count, across + viewNumber(VIEW_SORT_AXIS + 2) * z);
      }
      // One that misses every level counts for nothing, and the next is written over it.
      const drawn = i32(level < load<i32>(row, 8 * ROW_LEVEL_COUNT));
      store<u32>(drawCounts + 4 * draw, load<u32>(drawCounts + 4 * draw) + drawn);
      count += drawn;
    }
  }
  return count;
}
