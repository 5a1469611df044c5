// One ray against a tree of triangles. Boxes are ruled out in f32, and hit.as.ts tests the triangles.
// Below, u is 2^-24, and no number is over 2^59.
//
// Where the f64 test reports a hit, the ray's line passes within 2^-50 of the reach from the triangle, and the
// hit's depth along the ray's main axis is between those of the corners. No more is certain, since `t` is mostly
// rounding error for a triangle seen edge-on. So a box is tested against the whole line, and only its depth is
// tested against the range.
//
// `pad` is 2^-44 of the reach. It also covers slopes that are raised to 2^-60 so as to have a reciprocal.
// A crossing has a subtraction, a reciprocal and a product in it, which is as if the face moved by 3u of the sum
// of its coordinate and the origin's. So fit.as.ts moves each face out by 8u of itself, and here the origin moves by
// 8u of itself and `pad`. Each also pays 1u for its own rounding.

import {
  FOUND,
  GIVEN,
  HIGH,
  LANES,
  lanesOf,
  least3,
  LINKS,
  most3,
  NODE_BYTES,
  pushChildren,
  splat,
  STACK,
} from './format.as';
import { coordinate, filter, offer, shearRay } from './hit.as';

const ANY: i32 = 1;

/** The depth past which nothing can beat or tie with the best hit, whose `t` may have been rounded to f32. */
function depthLimit(speed: f64): f32 {
  const depth = min(load<f64>(GIVEN, 56), load<f64>(FOUND, 8) + 1e-44) * speed;
  return f32(depth + abs(depth) * 2.0 ** -21);
}

function crossing(at: usize, origin: v128, inverse: v128): v128 {
  return f32x4.mul(f32x4.sub(v128.load(at), origin), inverse);
}

// Integers are quicker to compare. Their order is only wrong between negative floats, where it takes the earlier
// entry and the later exit. That is safe, and costs nothing unless the ray's range reaches back there.

function latest(a: v128, b: v128, c: v128, looksBack: bool): v128 {
  return looksBack ? most3(a, b, c) : i32x4.max_s(i32x4.max_s(a, b), c);
}

function earliest(a: v128, b: v128, c: v128, looksBack: bool): v128 {
  return looksBack ? least3(a, b, c) : i32x4.min_s(i32x4.min_s(a, b), c);
}

function reciprocal(slope: f64): v128 {
  return splat(copysign(1 / max(abs(slope), 2.0 ** -60), slope));
}

/** How far the origin moves along the ray, on one axis, for the faces at which it enters a box. */
function shift(origin: f64, direction: f64): f64 {
  return copysign(load<f64>(GIVEN, 80) + abs(origin) * 2.0 ** -21, direction);
}

function entryFace(axis: usize, direction: f64): usize {
  return reinterpret<i64>(direction) < 0 ? axis + HIGH : axis;
}

// @noinline
function search(nodes: usize, leaves: usize, ids: usize, flags: i32): void {
  const sizeX = abs(load<f64>(GIVEN, 24));
  const sizeY = abs(load<f64>(GIVEN, 32));
  const sizeZ = abs(load<f64>(GIVEN, 40));
  const z: usize = sizeX >= sizeY && sizeX >= sizeZ ? 0 : sizeY >= sizeZ ? 16 : 32;
  const x: usize = z == 32 ? 0 : z + 16;
  const y: usize = z == 0 ? 32 : z - 16;
  const ox = load<f64>(GIVEN + (x >> 1));
  const oy = load<f64>(GIVEN + (y >> 1));
  const oz = load<f64>(GIVEN + (z >> 1));
  const dx = load<f64>(GIVEN + (x >> 1), 24);
  const dy = load<f64>(GIVEN + (y >> 1), 24);
  const dz = load<f64>(GIVEN + (z >> 1), 24);
  const speed = abs(dz);
  shearRay(ox, oy, oz, dx, dy, dz);

  const inverseX = reciprocal(dx / speed);
  const inverseY = reciprocal(dy / speed);
  const inverseZ = splat(copysign(1.0, dz));
  const aheadX = splat(ox + shift(ox, dx));
  const aheadY = splat(oy + shift(oy, dy));
  const aheadZ = splat(oz + shift(oz, dz));
  const behindX = splat(ox - shift(ox, dx));
  const behindY = splat(oy - shift(oy, dy));
  const behindZ = splat(oz - shift(oz, dz));
  const enterX = entryFace(x, dx);
  const enterY = entryFace(y, dy);
  const enterZ = entryFace(z, dz);
  const leaveX = entryFace(x, -dx);
  const leaveY = entryFace(y, -dy);
  const leaveZ = entryFace(z, -dz);
  const first = load<f64>(GIVEN, 48) * speed;
  const floor = splat(first - abs(first) * 2.0 ** -21);
  const looksBack = first < 0;
  let limit = depthLimit(speed);
  let limits = f32x4.splat(limit);

  let top = STACK;
  let link = 0;
  for (;;) {
    if (link >= 0) {
      const node = nodes + NODE_BYTES * link;
      const depth = crossing(node + enterZ, aheadZ, inverseZ);
      const back = crossing(node + leaveZ, behindZ, inverseZ);
      const enter = latest(
        crossing(node + enterX, aheadX, inverseX),
        crossing(node + enterY, aheadY, inverseY),
        depth,
        looksBack,
      );
      const leave = earliest(
        crossing(node + leaveX, behindX, inverseX),
        crossing(node + leaveY, behindY, inverseY),
        back,
        looksBack,
      );
      const inRange = v128.and(f32x4.le(depth, limits), f32x4.ge(back, floor));
      const lanes = lanesOf(v128.and(f32x4.le(enter, leave), inRange));
      if (lanes != 0) {
        const rest = lanes & (lanes - 1);
        const a: usize = 4 * ctz(lanes);
        if (rest == 0) {
          link = load<i32>(node + a, LINKS);
          continue;
        }
        if ((rest & (rest - 1)) == 0) {
          // Two children are the most common case after one, and need no loop.
          const b: usize = 4 * ctz(rest);
          v128.store(LANES, depth);
          v128.store(LANES, enter, 16);
          const far = select(a, b, load<f32>(a, LANES + 16) > load<f32>(b, LANES + 16));
          store<i32>(top, load<i32>(node + far, LINKS));
          store<f32>(top, load<f32>(far, LANES), 4);
          top += 16;
          link = load<i32>(node + (a ^ b ^ far), LINKS);
          continue;
        }
        top = pushChildren(top, node, lanes, depth, enter);
      }
    } else {
      const leaf = leaves + 144 * ~link;
      const own = ids + 16 * ~link;
      // Reading the ids now lets their cache miss overlap with the leaf's.
      const present = i32x4.gt_s(v128.load(own), i32x4.splat(-1));
      for (let lanes = lanesOf(v128.and(present, filter(leaf, x, y, z))); lanes != 0; lanes &= lanes - 1) {
        const lane = 4 * ctz(lanes);
        if (!offer(leaf + lane, x, y, z, load<i32>(own + lane), flags)) continue;
        if (flags & ANY) return;
        limit = depthLimit(speed);
        limits = f32x4.splat(limit);
      }
    }
    do {
      if (top == STACK) return;
      top -= 16;
    } while (load<f32>(top, 4) > limit);
    link = load<i32>(top);
  }
}

/** `GIVEN` has the ray, which is finite and has a direction, and `pad` as its number 10. `FOUND` has the hit to beat. */
export function castRay(nodes: usize, leaves: usize, ids: usize, flags: i32): void {
  search(nodes, leaves, ids, flags);
}

/**
 * Casts rays of f32, and writes each one's index, `t`, `u` and `v`. `reach` is the tree's largest coordinate. It stops
 * at a ray that is past its range or not finite, and gives how many it cast.
 */
export function castRays(
  count: i32,
  rays: usize,
  stride: usize,
  out: usize,
  nodes: usize,
  leaves: usize,
  ids: usize,
  flags: i32,
  reach: f64,
): i32 {
  for (let i = 0; i < count; i++, rays += stride, out += 16) {
    for (let at: usize = 0; at < 32; at += 8)
      v128.store(GIVEN + 2 * at, f64x2.promote_low_f32x4(v128.load64_zero(rays + at)));
    const size = abs(coordinate(rays)) + abs(coordinate(rays + 4)) + abs(coordinate(rays + 8)) + reach;
    const speed = abs(coordinate(rays + 12)) + abs(coordinate(rays + 16)) + abs(coordinate(rays + 20));
    if (!(size < 2.0 ** 59 && speed < Infinity)) return i;
    store<f64>(GIVEN, 2.0 ** -43 * size + 2.0 ** -60, 80);
    store<f64>(FOUND, f64(u32.MAX_VALUE));
    store<f64>(FOUND, f64(f32.MAX_VALUE), 8);
    v128.store(FOUND, i32x4.splat(0), 16);
    if (speed > 0) search(nodes, leaves, ids, flags);
    const index = u32(load<f64>(FOUND));
    store<u32>(out, flags & ANY ? u32(index != u32.MAX_VALUE) : index);
    for (let k: usize = 1; k < 4; k++) store<f32>(out + 4 * k, f32(load<f64>(FOUND + 8 * k)));
  }
  return count;
}
