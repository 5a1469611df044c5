// Decides an item's nearest point, in f64. These are the steps of `triangleClosestPoint`, `aabbClosestPoint` and
// `sphereClosestPoint`, to the bit. Each `offer` keeps its item if it is the nearest so far.

import { BOXES } from '../offsets';
import { FOUND_POINT } from './exchange';
import { given, HIGH, POINT, RADIUS, write, X, Y, Z } from './layout.as';
import { beats, keep, SEARCH } from './search.as';
import { A, B, C, coordinate, floatAt, loadTriangle } from './space.as';

function difference(to: usize, from: usize, axis: usize): f64 {
  return coordinate(to, axis) - coordinate(from, axis);
}

function toPoint(from: usize, axis: usize): f64 {
  return given(i32(axis / Y)) - coordinate(from, axis);
}

function sideSquared(a: usize, b: usize): f64 {
  const x = difference(b, a, X);
  const y = difference(b, a, Y);
  const z = difference(b, a, Z);
  return x * x + y * y + z * z;
}

function offer(id: i32, x: f64, y: f64, z: f64): void {
  const dx = x - given(0);
  const dy = y - given(1);
  const dz = z - given(2);
  const distance = sqrt(dx * dx + dy * dy + dz * dz);
  if (!beats(distance, id)) return;
  keep(distance, id);
  write(FOUND_POINT, x);
  write(FOUND_POINT + 1, y);
  write(FOUND_POINT + 2, z);
}

function offerSegment(id: i32, a: usize, b: usize): void {
  const x = difference(b, a, X);
  const y = difference(b, a, Y);
  const z = difference(b, a, Z);
  const squared = x * x + y * y + z * z;
  const along = toPoint(a, X) * x + toPoint(a, Y) * y + toPoint(a, Z) * z;
  const t = max(along / (squared == 0 ? 1 : squared), 0);
  offer(
    id,
    select(coordinate(b, X), coordinate(a, X) + t * x, t >= 1),
    select(coordinate(b, Y), coordinate(a, Y) + t * y, t >= 1),
    select(coordinate(b, Z), coordinate(a, Z) + t * z, t >= 1),
  );
}

// @noinline
export function offerTriangle(item: usize, id: i32): void {
  loadTriangle(item, SEARCH.flags);
  const ab = sideSquared(A, B);
  const bc = sideSquared(B, C);
  const ca = sideSquared(C, A);
  // The corners are renamed so that the longest side is from a to b.
  const a = select(A, select(B, C, bc >= ca), ab >= max(bc, ca));
  const b = select(A, a + POINT, a == C);
  const c = A + B + C - a - b;
  const ex = difference(b, a, X);
  const ey = difference(b, a, Y);
  const ez = difference(b, a, Z);
  const fx = difference(c, a, X);
  const fy = difference(c, a, Y);
  const fz = difference(c, a, Z);
  const nx = ey * fz - ez * fy;
  const ny = ez * fx - ex * fz;
  const nz = ex * fy - ey * fx;
  const upX = ny * ez - nz * ey;
  const upY = nz * ex - nx * ez;
  const upZ = nx * ey - ny * ex;
  const base = ex * ex + ey * ey + ez * ez;
  const cx = fx * ex + fy * ey + fz * ez;
  const cy = fx * upX + fy * upY + fz * upZ;
  const px = toPoint(a, X) * ex + toPoint(a, Y) * ey + toPoint(a, Z) * ez;
  const py = toPoint(a, X) * upX + toPoint(a, Y) * upY + toPoint(a, Z) * upZ;
  const pastAc = py * cx > px * cy;
  const pastBc = py * (base - cx) > (base - px) * cy;
  const isBelow = py <= 0 || cy <= 0;
  if (isBelow || pastAc || pastBc) {
    const beyondC = toPoint(c, X) * fx + toPoint(c, Y) * fy + toPoint(c, Z) * fz > 0;
    offerSegment(id, isBelow || (pastAc && !(pastBc && beyondC)) ? a : b, isBelow ? b : c);
  } else {
    const x = px / base;
    const y = py / (upX * upX + upY * upY + upZ * upZ);
    offer(
      id,
      coordinate(a, X) + x * ex + y * upX,
      coordinate(a, Y) + x * ey + y * upY,
      coordinate(a, Z) + x * ez + y * upZ,
    );
  }
}

function clampTo(box: usize, axis: usize): f64 {
  return min(max(given(i32(axis / Y)), floatAt(box + axis)), floatAt(box + axis + HIGH));
}

// @noinline
export function offerSolid(item: usize, id: i32): void {
  if (SEARCH.kind == BOXES) {
    offer(id, clampTo(item, X), clampTo(item, Y), clampTo(item, Z));
    return;
  }
  const x = given(0) - floatAt(item + X);
  const y = given(1) - floatAt(item + Y);
  const z = given(2) - floatAt(item + Z);
  const radius = floatAt(item + RADIUS);
  const distance = sqrt(x * x + y * y + z * z);
  const isOutside = distance > radius;
  offer(
    id,
    isOutside ? floatAt(item + X) + (x / distance) * radius : given(0),
    isOutside ? floatAt(item + Y) + (y / distance) * radius : given(1),
    isOutside ? floatAt(item + Z) + (z / distance) * radius : given(2),
  );
}
