// One point against a tree of triangles. Boxes and triangles are ruled out in f32, and the steps of
// `triangleClosestPoint` decide the rest in f64, to the bit. Below, u is 2^-24, and no number is over 2^59.
//
// Nothing is ruled out within the best distance, the rounding of the point, and `pad`, which covers the f64 steps.
// That limit is raised by 16u, where a box's distance is off by under 4u. A triangle is no nearer than the least
// height of its corners along any direction, and the one to its middle gives a tight bound. A height is off by
// under 5u of the sum of the corner's coordinates, and 16u is allowed.

import {
  FOUND,
  GIVEN,
  HIGH,
  lanesOf,
  largest,
  least3,
  NODE_BYTES,
  pushChildren,
  splat,
  STACK,
} from './format.as';

function coordinate(corner: usize, axis: usize): f64 {
  return f64(load<f32>(corner + 16 * axis));
}

function difference(to: usize, from: usize, axis: usize): f64 {
  return coordinate(to, axis) - coordinate(from, axis);
}

function toPoint(from: usize, axis: usize): f64 {
  return load<f64>(GIVEN + 8 * axis) - coordinate(from, axis);
}

function sideSquared(a: usize, b: usize): f64 {
  const x = difference(b, a, 0);
  const y = difference(b, a, 1);
  const z = difference(b, a, 2);
  return x * x + y * y + z * z;
}

function keep(id: i32, x: f64, y: f64, z: f64): void {
  const dx = x - load<f64>(GIVEN);
  const dy = y - load<f64>(GIVEN, 8);
  const dz = z - load<f64>(GIVEN, 16);
  const distance = sqrt(dx * dx + dy * dy + dz * dz);
  const best = load<f64>(FOUND, 32);
  if (!(distance < best || (distance == best && f64(id) < load<f64>(FOUND)))) return;
  store<f64>(FOUND, f64(id));
  store<f64>(FOUND, x, 8);
  store<f64>(FOUND, y, 16);
  store<f64>(FOUND, z, 24);
  store<f64>(FOUND, distance, 32);
}

function offerSegment(id: i32, a: usize, b: usize): void {
  const x = difference(b, a, 0);
  const y = difference(b, a, 1);
  const z = difference(b, a, 2);
  const squared = x * x + y * y + z * z;
  const t = max(
    (toPoint(a, 0) * x + toPoint(a, 1) * y + toPoint(a, 2) * z) / (squared == 0 ? 1 : squared),
    0,
  );
  if (t >= 1) keep(id, coordinate(b, 0), coordinate(b, 1), coordinate(b, 2));
  else keep(id, coordinate(a, 0) + t * x, coordinate(a, 1) + t * y, coordinate(a, 2) + t * z);
}

// @noinline
function offer(id: i32, first: usize): void {
  const ab = sideSquared(first, first + 48);
  const bc = sideSquared(first + 48, first + 96);
  const ca = sideSquared(first + 96, first);
  const turn: usize = select(0, select(48, 96, bc >= ca), ab >= max(bc, ca));
  const a = first + turn;
  const b = select(first, a + 48, turn == 96);
  const c = select(first + 96, a - 48, turn == 0);
  const ex = difference(b, a, 0);
  const ey = difference(b, a, 1);
  const ez = difference(b, a, 2);
  const fx = difference(c, a, 0);
  const fy = difference(c, a, 1);
  const fz = difference(c, a, 2);
  const nx = ey * fz - ez * fy;
  const ny = ez * fx - ex * fz;
  const nz = ex * fy - ey * fx;
  const upX = ny * ez - nz * ey;
  const upY = nz * ex - nx * ez;
  const upZ = nx * ey - ny * ex;
  const base = ex * ex + ey * ey + ez * ez;
  const cx = fx * ex + fy * ey + fz * ez;
  const cy = fx * upX + fy * upY + fz * upZ;
  const px = toPoint(a, 0) * ex + toPoint(a, 1) * ey + toPoint(a, 2) * ez;
  const py = toPoint(a, 0) * upX + toPoint(a, 1) * upY + toPoint(a, 2) * upZ;
  const pastAc = py * cx > px * cy;
  const pastBc = py * (base - cx) > (base - px) * cy;
  if (py <= 0 || cy <= 0) {
    offerSegment(id, a, b);
  } else if (pastAc || pastBc) {
    const beyondC = toPoint(c, 0) * fx + toPoint(c, 1) * fy + toPoint(c, 2) * fz > 0;
    offerSegment(id, pastAc && !(pastBc && beyondC) ? a : b, c);
  } else {
    const x = px / base;
    const y = py / (upX * upX + upY * upY + upZ * upZ);
    keep(
      id,
      coordinate(a, 0) + x * ex + y * upX,
      coordinate(a, 1) + x * ey + y * upY,
      coordinate(a, 2) + x * ez + y * upZ,
    );
  }
}

function dot(ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128): v128 {
  return f32x4.add(f32x4.add(f32x4.mul(ax, bx), f32x4.mul(ay, by)), f32x4.mul(az, bz));
}

function outside(low: usize, p: v128): v128 {
  // Against zero, floats have the order of their bits, and integers are quicker to compare.
  return i32x4.max_s(
    i32x4.max_s(f32x4.sub(v128.load(low), p), f32x4.sub(p, v128.load(low, HIGH))),
    i32x4.splat(0),
  );
}

/** For each triangle of a leaf, a distance that it is certainly no nearer than. */
function lowerBounds(leaf: usize, x: v128, y: v128, z: v128): v128 {
  const ax = f32x4.sub(v128.load(leaf), x);
  const ay = f32x4.sub(v128.load(leaf, 16), y);
  const az = f32x4.sub(v128.load(leaf, 32), z);
  const bx = f32x4.sub(v128.load(leaf, 48), x);
  const by = f32x4.sub(v128.load(leaf, 64), y);
  const bz = f32x4.sub(v128.load(leaf, 80), z);
  const cx = f32x4.sub(v128.load(leaf, 96), x);
  const cy = f32x4.sub(v128.load(leaf, 112), y);
  const cz = f32x4.sub(v128.load(leaf, 128), z);
  const mx = f32x4.add(f32x4.add(ax, bx), cx);
  const my = f32x4.add(f32x4.add(ay, by), cy);
  const mz = f32x4.add(f32x4.add(az, bz), cz);
  const height = least3(
    dot(ax, ay, az, mx, my, mz),
    dot(bx, by, bz, mx, my, mz),
    dot(cx, cy, cz, mx, my, mz),
  );
  // The constant makes up for a square that underflows.
  const length = f32x4.add(f32x4.sqrt(dot(mx, my, mz, mx, my, mz)), constant<f32>(2.0 ** -60));
  const size = f32x4.add(f32x4.add(largest(ax, bx, cx), largest(ay, by, cy)), largest(az, bz, cz));
  return f32x4.sub(f32x4.div(height, length), f32x4.mul(size, constant<f32>(2.0 ** -20)));
}

function limitWith(pad: f64): f32 {
  return f32(min((load<f64>(FOUND, 32) + pad) * (1 + 2.0 ** -20), 2.0 ** 62));
}

function roundingOf(value: f64): f64 {
  return abs(value - f64(f32(value)));
}

/** `GIVEN` has the point, and `pad` as its number 10. `FOUND` has the distance to beat. */
export function findClosest(nodes: usize, leaves: usize, ids: usize): void {
  const x = splat(load<f64>(GIVEN));
  const y = splat(load<f64>(GIVEN, 8));
  const z = splat(load<f64>(GIVEN, 16));
  const pad =
    load<f64>(GIVEN, 80) +
    roundingOf(load<f64>(GIVEN)) +
    roundingOf(load<f64>(GIVEN, 8)) +
    roundingOf(load<f64>(GIVEN, 16));
  let limit = limitWith(pad);
  let top = STACK;
  let link = 0;
  for (;;) {
    if (link >= 0) {
      const node = nodes + NODE_BYTES * link;
      const dx = outside(node, x);
      const dy = outside(node + 16, y);
      const dz = outside(node + 32, z);
      const squared = dot(dx, dy, dz, dx, dy, dz);
      top = pushChildren(top, node, lanesOf(f32x4.le(squared, f32x4.splat(limit * limit))), squared, squared);
    } else {
      const leaf = leaves + 144 * ~link;
      const own = ids + 16 * ~link;
      const present = i32x4.gt_s(v128.load(own), i32x4.splat(-1));
      const bounds = lowerBounds(leaf, x, y, z);
      let lanes = lanesOf(v128.and(present, f32x4.le(bounds, f32x4.splat(limit))));
      while (lanes != 0) {
        offer(load<i32>(own + 4 * ctz(lanes)), leaf + 4 * ctz(lanes));
        limit = limitWith(pad);
        lanes &= (lanes - 1) & lanesOf(f32x4.le(bounds, f32x4.splat(limit)));
      }
    }
    do {
      if (top == STACK) return;
      top -= 16;
    } while (load<f32>(top, 4) > limit * limit);
    link = load<i32>(top);
  }
}
