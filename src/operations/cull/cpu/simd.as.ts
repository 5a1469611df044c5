// These make the same f32 operations as plain.ts, so both give the same answers.
// Every test is made at a quarter of its size, so that no sum of finite numbers overflows.

import { ws, xs, ys, zipHigh, zipLow, zs } from '../../../bulk/lanes.as';

// Fixed addresses, below `WINDOW_START`. Other kernels may use them between calls, so each call fills them.

/** For each 4-bit mask of hidden lanes: the numbers of the other lanes, and the bytes that they take. */
const LANES: usize = 0;
const LANE_BYTES: usize = 256;
/** The extents of four boxes. Picking one by address is cheaper than by mask. */
const EXTENTS: usize = 272;
/** The numbers that describe the frustum, each in all four lanes. */
const TESTS: usize = 368;
/** A plane's x, y and z, and the least height that is visible. */
const SPHERE_TEST_BYTES: usize = 4 * 16;
/** The addresses of three extents, the weights of the second and third, and the least sum that is visible. */
const BOX_TEST_BYTES: usize = 6 * 16;

function fillTables(): void {
  for (let mask: usize = 0; mask < 16; mask++) {
    let bytes: usize = 0;
    for (let lane: usize = 0; lane < 4; lane++) {
      if ((mask >> lane) & 1) continue;
      store<u32>(LANES + 16 * mask + bytes, lane);
      bytes += 4;
    }
    store<u8>(LANE_BYTES + mask, bytes);
  }
}

/** Appends the visible lanes' indices with no branch: it stores four, and keeps as many as are visible. */
function append(out: usize, indices: v128, hidden: v128): usize {
  // On ARM a bitmask takes several vector instructions, which are what limits a cull. The scalar units are idle.
  const both = (i64x2.extract_lane(hidden, 0) & 0x200000001) | (i64x2.extract_lane(hidden, 1) & 0x800000004);
  const mask = i32(both | (both >>> 32));
  v128.store(out, i32x4.add(indices, v128.load(mask << 4, LANES)));
  return out + load<u8>(mask, LANE_BYTES);
}

function isSphereBehind(plane: usize, x: v128, y: v128, z: v128, radius: v128): v128 {
  const at = TESTS + SPHERE_TEST_BYTES * plane;
  const xy = f32x4.add(f32x4.mul(v128.load(at), x), f32x4.mul(v128.load(at + 16), y));
  return f32x4.lt(f32x4.add(xy, f32x4.add(f32x4.mul(v128.load(at + 32), z), radius)), v128.load(at + 48));
}

/** Gives how many indices, counted from `first`, it wrote to `out`. */
export function cullSpheres(
  count: i32,
  planes: usize,
  spheres: usize,
  stride: usize,
  first: i32,
  out: usize,
): i32 {
  fillTables();
  for (let i: usize = 0; i < 24; i++) {
    const component = load<f32>(planes + 4 * i) * 0.25;
    v128.store(TESTS + 16 * i, f32x4.splat(i % 4 == 3 ? -component : component));
  }
  const start = out;
  let indices = i32x4.splat(first);
  for (; count > 0; count -= 4, spheres += 4 * stride) {
    const a = v128.load(spheres);
    const b = v128.load(spheres + stride);
    const c = v128.load(spheres + 2 * stride);
    const d = v128.load(spheres + 3 * stride);
    const x = xs(a, b, c, d);
    const y = ys(a, b, c, d);
    const z = zs(a, b, c, d);
    const r = ws(a, b, c, d);
    // Floats that are not negative have the order of their bits, and integers are quicker to compare.
    const size = i32x4.max_s(i32x4.max_s(f32x4.abs(x), f32x4.abs(y)), i32x4.max_s(f32x4.abs(z), r));
    const radius = f32x4.add(f32x4.mul(r, constant<f32>(0.25)), f32x4.mul(size, constant<f32>(2.0 ** -21)));
    const sides = v128.or(isSphereBehind(0, x, y, z, radius), isSphereBehind(1, x, y, z, radius));
    const levels = v128.or(isSphereBehind(2, x, y, z, radius), isSphereBehind(3, x, y, z, radius));
    const ends = v128.or(isSphereBehind(4, x, y, z, radius), isSphereBehind(5, x, y, z, radius));
    out = append(out, indices, v128.or(v128.or(sides, levels), ends));
    indices = i32x4.add(indices, constant<i32>(4));
  }
  return i32(out - start) >> 2;
}

/** Stores one axis of four boxes, grown by the slack, and gives the lanes in which it is empty. */
function storeAxis(axis: usize, low: v128, high: v128): v128 {
  const more = constant<f32>(0.25 + 2.0 ** -22);
  const less = constant<f32>(0.25 - 2.0 ** -22);
  const negativeMore = constant<f32>(-0.25 - 2.0 ** -22);
  const negativeLess = constant<f32>(-0.25 + 2.0 ** -22);
  v128.store(EXTENTS + 16 * axis, f32x4.pmax(f32x4.mul(low, negativeMore), f32x4.mul(low, negativeLess)));
  v128.store(EXTENTS + 16 * axis + 48, f32x4.pmax(f32x4.mul(high, more), f32x4.mul(high, less)));
  return f32x4.gt(low, high);
}

function isBoxBehind(plane: usize): v128 {
  const at = TESTS + BOX_TEST_BYTES * plane;
  const second = f32x4.mul(v128.load(at + 48), v128.load(load<u32>(at + 16)));
  const third = f32x4.mul(v128.load(at + 64), v128.load(load<u32>(at + 32)));
  return f32x4.lt(f32x4.add(f32x4.add(v128.load(load<u32>(at)), second), third), v128.load(at + 80));
}

/** `tests` is what `boxTests` makes of the planes. */
export function cullAabbs(
  count: i32,
  tests: usize,
  boxes: usize,
  stride: usize,
  first: i32,
  out: usize,
): i32 {
  fillTables();
  for (let i: usize = 0; i < 36; i++) {
    const value = load<f32>(tests + 4 * i);
    v128.store(TESTS + 16 * i, i % 6 < 3 ? i32x4.splat(i32(EXTENTS) + 16 * i32(value)) : f32x4.splat(value));
  }
  const start = out;
  let indices = i32x4.splat(first);
  for (; count > 0; count -= 4, boxes += 4 * stride) {
    // A box is read as its first four floats and its last four.
    const a = v128.load(boxes);
    const b = v128.load(boxes + stride);
    const c = v128.load(boxes + 2 * stride);
    const d = v128.load(boxes + 3 * stride);
    const lastOfAC = zipHigh(v128.load(boxes, 8), v128.load(boxes + 2 * stride, 8));
    const lastOfBD = zipHigh(v128.load(boxes + stride, 8), v128.load(boxes + 3 * stride, 8));
    const emptyX = storeAxis(0, xs(a, b, c, d), ws(a, b, c, d));
    const emptyY = storeAxis(1, ys(a, b, c, d), zipLow(lastOfAC, lastOfBD));
    const emptyZ = storeAxis(2, zs(a, b, c, d), zipHigh(lastOfAC, lastOfBD));
    const empty = v128.or(v128.or(emptyX, emptyY), emptyZ);
    const sides = v128.or(isBoxBehind(0), isBoxBehind(1));
    const levels = v128.or(isBoxBehind(2), isBoxBehind(3));
    const ends = v128.or(isBoxBehind(4), isBoxBehind(5));
    out = append(out, indices, v128.or(v128.or(empty, sides), v128.or(levels, ends)));
    indices = i32x4.add(indices, constant<i32>(4));
  }
  return i32(out - start) >> 2;
}
