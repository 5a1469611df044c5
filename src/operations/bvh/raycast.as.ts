// One ray against a tree of triangles. Boxes and triangles are ruled out in f32, and the steps of
// math/internal/watertight.ts decide the rest in f64, to the bit. Below, u is 2^-24, and no number is over 2^59.
//
// Where the f64 test reports a hit, the ray's line passes within 2^-50 of the reach from the triangle, and the
// hit's depth along the ray's main axis is between those of the corners. No more is certain, since `t` is mostly
// rounding error for a triangle seen edge-on. So a box is tested against the whole line, and only its depth is
// tested against the range.
//
// Boxes: `pad` is 2^-44 of the reach. It also covers slopes that are raised to 2^-60 so as to have a reciprocal.
// A crossing has a subtraction, a reciprocal and a product in it, which is as if the face moved by 3u of the sum
// of its coordinate and the origin's. So fit.as.ts moves each face out by 8u of itself, and here the origin moves by
// 8u of itself and `pad`. Each also pays 1u for its own rounding.
//
// Triangles: let S be the largest sheared x or y, and Z the largest depth. Each x or y is off by at most
// e = 8u (S + Z) + the rounding of the origin, of which its five roundings use 5u. An edge's weight is then off
// by 2 (2 S e + e²) and its own rounding of 4u S², which 5 e (S + e) covers.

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

const ANY: i32 = 1;
const FRONT_ONLY: i32 = 2;
const NARROW: i32 = 4;
/** The ray's origin and slopes on its own axes, and then its speed along the last. */
const SHEARED: usize = GIVEN + 416;

function coordinate(at: usize): f64 {
  return f64(load<f32>(at));
}

function isBackFace(at: usize): bool {
  const bx = coordinate(at + 48) - coordinate(at);
  const by = coordinate(at + 64) - coordinate(at + 16);
  const bz = coordinate(at + 80) - coordinate(at + 32);
  const cx = coordinate(at + 96) - coordinate(at);
  const cy = coordinate(at + 112) - coordinate(at + 16);
  const cz = coordinate(at + 128) - coordinate(at + 32);
  return (
    (by * cz - bz * cy) * load<f64>(GIVEN, 24) +
      (bz * cx - bx * cz) * load<f64>(GIVEN, 32) +
      (bx * cy - by * cx) * load<f64>(GIVEN, 40) >
    0
  );
}

/** Makes the triangle the best hit if it is one, and says so. */
// @noinline
function offer(at: usize, x: usize, y: usize, z: usize, id: i32, flags: i32): bool {
  const originX = load<f64>(SHEARED);
  const originY = load<f64>(SHEARED, 8);
  const originZ = load<f64>(SHEARED, 16);
  const slopeX = load<f64>(SHEARED, 24);
  const slopeY = load<f64>(SHEARED, 32);
  const az = coordinate(at + z) - originZ;
  const bz = coordinate(at + z + 48) - originZ;
  const cz = coordinate(at + z + 96) - originZ;
  const ax = coordinate(at + x) - originX - slopeX * az;
  const bx = coordinate(at + x + 48) - originX - slopeX * bz;
  const cx = coordinate(at + x + 96) - originX - slopeX * cz;
  const ay = coordinate(at + y) - originY - slopeY * az;
  const by = coordinate(at + y + 48) - originY - slopeY * bz;
  const cy = coordinate(at + y + 96) - originY - slopeY * cz;
  if (
    max(min(min(ax, bx), cx), min(min(ay, by), cy)) > 0 ||
    min(max(max(ax, bx), cx), max(max(ay, by), cy)) < 0
  )
    return false;
  const weightA = bx * cy - by * cx;
  const weightB = cx * ay - cy * ax;
  const weightC = ax * by - ay * bx;
  if (min(min(weightA, weightB), weightC) < 0 && max(max(weightA, weightB), weightC) > 0) return false;
  const total = weightA + weightB + weightC;
  let t = (az + (weightB * (bz - az) + weightC * (cz - az)) / total) / load<f64>(SHEARED, 40);
  if (!(t >= load<f64>(GIVEN, 48) && t <= load<f64>(GIVEN, 56) && t > -f64(f32.MAX_VALUE))) return false;
  if (flags & NARROW) t = f64(f32(t));
  const best = load<f64>(FOUND, 8);
  if (t >= f64(f32.MAX_VALUE) || t > best || (t == best && f64(id) > load<f64>(FOUND))) return false;
  if (flags & FRONT_ONLY && isBackFace(at)) return false;
  store<f64>(FOUND, f64(id));
  store<f64>(FOUND, t, 8);
  store<f64>(FOUND, abs(weightB / total), 16);
  store<f64>(FOUND, abs(weightC / total), 24);
  return true;
}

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

function shear(at: usize, origin: v128, slope: v128, depth: v128): v128 {
  return f32x4.sub(f32x4.sub(v128.load(at), origin), f32x4.mul(slope, depth));
}

function largest(a: v128, b: v128, c: v128): v128 {
  return most3(f32x4.abs(a), f32x4.abs(b), f32x4.abs(c));
}

function weight(ax: v128, ay: v128, bx: v128, by: v128): v128 {
  return f32x4.sub(f32x4.mul(ax, by), f32x4.mul(ay, bx));
}

/** The lanes of a leaf that the ray's line may pass through. */
function filter(leaf: usize, x: usize, y: usize, z: usize): v128 {
  const originX = v128.load32_splat(SHEARED, 48);
  const originY = v128.load32_splat(SHEARED, 52);
  const originZ = v128.load32_splat(SHEARED, 56);
  const slopeX = v128.load32_splat(SHEARED, 60);
  const slopeY = v128.load32_splat(SHEARED, 64);
  const az = f32x4.sub(v128.load(leaf + z), originZ);
  const bz = f32x4.sub(v128.load(leaf + z, 48), originZ);
  const cz = f32x4.sub(v128.load(leaf + z, 96), originZ);
  const ax = shear(leaf + x, originX, slopeX, az);
  const bx = shear(leaf + x + 48, originX, slopeX, bz);
  const cx = shear(leaf + x + 96, originX, slopeX, cz);
  const ay = shear(leaf + y, originY, slopeY, az);
  const by = shear(leaf + y + 48, originY, slopeY, bz);
  const cy = shear(leaf + y + 96, originY, slopeY, cz);
  const size = f32x4.pmax(largest(ax, bx, cx), largest(ay, by, cy));
  const reach = f32x4.add(size, largest(az, bz, cz));
  const error = f32x4.add(f32x4.mul(reach, constant<f32>(2.0 ** -21)), v128.load32_splat(SHEARED, 68));
  const slack = f32x4.mul(f32x4.mul(error, constant<f32>(5.0)), f32x4.add(size, error));
  const weightA = weight(bx, by, cx, cy);
  const weightB = weight(cx, cy, ax, ay);
  const weightC = weight(ax, ay, bx, by);
  const isLeft = f32x4.ge(least3(weightA, weightB, weightC), f32x4.neg(slack));
  return v128.or(isLeft, f32x4.le(most3(weightA, weightB, weightC), slack));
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
  store<f64>(SHEARED, ox);
  store<f64>(SHEARED, oy, 8);
  store<f64>(SHEARED, oz, 16);
  store<f64>(SHEARED, dx / dz, 24);
  store<f64>(SHEARED, dy / dz, 32);
  store<f64>(SHEARED, dz, 40);
  store<f32>(SHEARED, f32(ox), 48);
  store<f32>(SHEARED, f32(oy), 52);
  store<f32>(SHEARED, f32(oz), 56);
  store<f32>(SHEARED, f32(dx / dz), 60);
  store<f32>(SHEARED, f32(dy / dz), 64);
  // The last term keeps the slack of a weight above what its products can lose by underflow.
  const rounding = abs(ox - f64(f32(ox))) + abs(oy - f64(f32(oy))) + abs(oz - f64(f32(oz)));
  store<f32>(SHEARED, f32(1.01 * rounding + 2.0 ** -62), 68);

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

/** `GIVEN` has the ray, which is finite and not still, and `pad` as its number 10. `FOUND` has the hit to beat. */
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
