// A filter for ray casts. Items become a tile of boxes, each a little larger than its item, and then each
// ray lists the boxes that it may meet. A tile has 6 vectors for each 4 boxes: the low x, y and z, then the high.
//
// Space is sheared as in math/internal/watertight.ts, so nothing is divided by a direction that may be zero.
//
// No hit is dropped, for three reasons. A box is left out only by a comparison that holds, so never by the NaN that an
// unbounded box gives. Its growth covers the rounding of the slope, and of the product by it. And rounding the last
// difference, and the limit that it is compared with, keeps their order.

import { ws, xs, ys, zipHigh, zipLow, zs } from '../../../bulk/lanes.as';

const GROUP_BYTES: usize = 96;

function growth(size: v128): v128 {
  return f32x4.mul(f32x4.abs(size), constant<f32>(2.0 ** -21));
}

/** An item with a NaN in it is never hit, so it gets an empty box, which every ray passes over. */
function storeSides(at: usize, low: v128, high: v128): void {
  const isThere = f32x4.le(low, high);
  v128.store(at, v128.bitselect(low, constant<f32>(f32.MAX_VALUE), isThere));
  v128.store(at, v128.bitselect(high, constant<f32>(-f32.MAX_VALUE), isThere), 48);
}

function storeAxis(at: usize, low: v128, high: v128): void {
  storeSides(at, f32x4.sub(low, growth(low)), f32x4.add(high, growth(high)));
}

export function boundBoxes(count: i32, tile: usize, boxes: usize, stride: usize): void {
  for (; count > 0; count -= 4, tile += GROUP_BYTES, boxes += 4 * stride) {
    const a = v128.load(boxes);
    const b = v128.load(boxes + stride);
    const c = v128.load(boxes + 2 * stride);
    const d = v128.load(boxes + 3 * stride);
    const lastOfAC = zipHigh(v128.load(boxes, 8), v128.load(boxes + 2 * stride, 8));
    const lastOfBD = zipHigh(v128.load(boxes + stride, 8), v128.load(boxes + 3 * stride, 8));
    storeAxis(tile, xs(a, b, c, d), ws(a, b, c, d));
    storeAxis(tile + 16, ys(a, b, c, d), zipLow(lastOfAC, lastOfBD));
    storeAxis(tile + 32, zs(a, b, c, d), zipHigh(lastOfAC, lastOfBD));
  }
}

function storeGrown(at: usize, low: v128, high: v128, margin: v128): void {
  storeSides(at, f32x4.sub(low, margin), f32x4.add(high, margin));
}

export function boundSpheres(count: i32, tile: usize, spheres: usize, stride: usize): void {
  for (; count > 0; count -= 4, tile += GROUP_BYTES, spheres += 4 * stride) {
    const a = v128.load(spheres);
    const b = v128.load(spheres + stride);
    const c = v128.load(spheres + 2 * stride);
    const d = v128.load(spheres + 3 * stride);
    const x = xs(a, b, c, d);
    const y = ys(a, b, c, d);
    const z = zs(a, b, c, d);
    const radius = ws(a, b, c, d);
    const size = f32x4.add(f32x4.add(f32x4.abs(x), f32x4.abs(y)), f32x4.add(f32x4.abs(z), radius));
    const reach = f32x4.add(radius, growth(size));
    storeGrown(tile, x, x, reach);
    storeGrown(tile + 16, y, y, reach);
    storeGrown(tile + 32, z, z, reach);
  }
}

// A triangle is read as three vectors, of which the last lanes are not used.

function lowCorner(at: usize): v128 {
  return f32x4.pmin(f32x4.pmin(v128.load(at), v128.load(at, 12)), v128.load(at, 24));
}

function highCorner(at: usize): v128 {
  return f32x4.pmax(f32x4.pmax(v128.load(at), v128.load(at, 12)), v128.load(at, 24));
}

/** A hit's depth is blended from all three vertices, so the largest sets the growth of both sides. */
function storeTriangleAxis(at: usize, low: v128, high: v128): void {
  storeGrown(at, low, high, growth(f32x4.add(f32x4.abs(low), f32x4.abs(high))));
}

export function boundTriangles(count: i32, tile: usize, triangles: usize, stride: usize): void {
  for (; count > 0; count -= 4, tile += GROUP_BYTES, triangles += 4 * stride) {
    const low0 = lowCorner(triangles);
    const high0 = highCorner(triangles);
    const low1 = lowCorner(triangles + stride);
    const high1 = highCorner(triangles + stride);
    const low2 = lowCorner(triangles + 2 * stride);
    const high2 = highCorner(triangles + 2 * stride);
    const low3 = lowCorner(triangles + 3 * stride);
    const high3 = highCorner(triangles + 3 * stride);
    const lowX = xs(low0, low1, low2, low3);
    const highX = xs(high0, high1, high2, high3);
    const lowY = ys(low0, low1, low2, low3);
    const highY = ys(high0, high1, high2, high3);
    const lowZ = zs(low0, low1, low2, low3);
    const highZ = zs(high0, high1, high2, high3);
    // A triangle that is a point, as an unused one of zeros is, is never hit. A mask's lanes are NaN.
    const isPoint = v128.and(v128.and(f32x4.eq(lowX, highX), f32x4.eq(lowY, highY)), f32x4.eq(lowZ, highZ));
    storeTriangleAxis(tile, v128.or(lowX, isPoint), highX);
    storeTriangleAxis(tile + 16, lowY, highY);
    storeTriangleAxis(tile + 32, lowZ, highZ);
  }
}

/** The lanes whose boxes lie to one side of the ray, on one sheared axis. `least` and `most` are faces along z. */
function isBeside(low: usize, least: usize, most: usize, slope: v128, from: v128, to: v128): v128 {
  const above = f32x4.gt(f32x4.sub(v128.load(low), f32x4.mul(slope, v128.load(least))), to);
  return v128.or(above, f32x4.lt(f32x4.sub(v128.load(low, 48), f32x4.mul(slope, v128.load(most))), from));
}

/** A slope that f32 cannot hold to its full precision becomes NaN, which turns its axis's test off. */
function narrowSlope(slope: f64): v128 {
  return f32x4.splat(slope != 0 && abs(slope) < 1e-37 ? NaN : f32(slope));
}

/**
 * Writes to `list` the ascending indices of the boxes that a sheared ray may meet, and gives how many there
 * are. `start` and `end` are how far along z it has gone at the two ends of its range.
 */
export function findCandidates(
  count: i32,
  tile: usize,
  list: usize,
  zAxis: usize,
  originX: f64,
  originY: f64,
  originZ: f64,
  slopeX: f64,
  slopeY: f64,
  start: f64,
  end: f64,
): i32 {
  // This covers the rounding of the f64 tests, and products that underflow in f32.
  const margin = 1e-13 * (abs(originX) + abs(originY) + abs(originZ)) + 1e-42;
  const x: usize = 16 * ((zAxis + 1) % 3);
  const y: usize = 16 * ((zAxis + 2) % 3);
  const z: usize = 16 * zAxis;
  const leastX = slopeX > 0 ? z + 48 : z;
  const mostX = slopeX > 0 ? z : z + 48;
  const leastY = slopeY > 0 ? z + 48 : z;
  const mostY = slopeY > 0 ? z : z + 48;
  const shearX = narrowSlope(slopeX);
  const shearY = narrowSlope(slopeY);
  const fromX = f32x4.splat(f32(originX - slopeX * originZ - margin));
  const toX = f32x4.splat(f32(originX - slopeX * originZ + margin));
  const fromY = f32x4.splat(f32(originY - slopeY * originZ - margin));
  const toY = f32x4.splat(f32(originY - slopeY * originZ + margin));
  const near = min(start, end);
  const far = max(start, end);
  const fromZ = f32x4.splat(f32(originZ + near - (margin + 1e-13 * abs(near))));
  const toZ = f32x4.splat(f32(originZ + far + (margin + 1e-13 * abs(far))));

  let found = 0;
  let first = 0;
  // With the test at the top, V8 would move the work above into the loop.
  do {
    const beside = v128.or(
      isBeside(tile + x, tile + leastX, tile + mostX, shearX, fromX, toX),
      isBeside(tile + y, tile + leastY, tile + mostY, shearY, fromY, toY),
    );
    if (!i32x4.all_true(beside)) {
      const beyond = v128.or(f32x4.gt(v128.load(tile + z), toZ), f32x4.lt(v128.load(tile + z, 48), fromZ));
      for (let lanes = i32x4.bitmask(v128.or(beside, beyond)) ^ 15; lanes != 0; lanes &= lanes - 1)
        store<i32>(list + 4 * found++, first + ctz(lanes));
    }
    tile += GROUP_BYTES;
    first += 4;
  } while (first < count);
  return found;
}
