// Decides whether a ray hits an item, in f64. These are the steps of math/internal/watertight.ts, `rayIntersectAabb` and
// `rayIntersectSphere`, to the bit. Each `offer` keeps its item if it is the best hit so far, and says whether it is.

import { BOXES } from '../offsets';
import { DIRECTION, FRONT_ONLY, HIT_U, HIT_V, MIRRORED, ROUND_TO_F32, T_MAX, T_MIN } from './exchange';
import { given, HIGH, RADIUS, write, X, Y, Z } from './layout.as';
import { beats, keep, SEARCH } from './search.as';
import { LINE } from './slabs.as';
import { A, B, C, coordinate, floatAt, loadTriangle } from './space.as';

const F32_MAX = f64(f32.MAX_VALUE);

function isBackFace(): bool {
  const bx = coordinate(B, X) - coordinate(A, X);
  const by = coordinate(B, Y) - coordinate(A, Y);
  const bz = coordinate(B, Z) - coordinate(A, Z);
  const cx = coordinate(C, X) - coordinate(A, X);
  const cy = coordinate(C, Y) - coordinate(A, Y);
  const cz = coordinate(C, Z) - coordinate(A, Z);
  const facing =
    (by * cz - bz * cy) * given(DIRECTION) +
    (bz * cx - bx * cz) * given(DIRECTION + 1) +
    (bx * cy - by * cx) * given(DIRECTION + 2);
  return SEARCH.flags & MIRRORED ? facing < 0 : facing > 0;
}

function offer(t: f64, id: i32, u: f64, v: f64): bool {
  if (SEARCH.flags & ROUND_TO_F32) t = f64(f32(t));
  if (!(t < F32_MAX && beats(t, id))) return false;
  keep(t, id);
  write(HIT_U, u);
  write(HIT_V, v);
  return true;
}

function fromOrigin(corner: usize, axis: i32): f64 {
  return coordinate(corner, Y * axis) - given(axis);
}

// @noinline
export function offerTriangle(item: usize, id: i32, slopeX: f64, slopeY: f64): bool {
  loadTriangle(item, SEARCH.flags);
  const x = LINE.x;
  const y = LINE.y;
  const z = LINE.z;
  const az = fromOrigin(A, z);
  const bz = fromOrigin(B, z);
  const cz = fromOrigin(C, z);
  const ax = fromOrigin(A, x) - slopeX * az;
  const bx = fromOrigin(B, x) - slopeX * bz;
  const cx = fromOrigin(C, x) - slopeX * cz;
  const ay = fromOrigin(A, y) - slopeY * az;
  const by = fromOrigin(B, y) - slopeY * bz;
  const cy = fromOrigin(C, y) - slopeY * cz;
  if (max(min(min(ax, bx), cx), min(min(ay, by), cy)) > 0) return false;
  if (min(max(max(ax, bx), cx), max(max(ay, by), cy)) < 0) return false;
  const weightA = bx * cy - by * cx;
  const weightB = cx * ay - cy * ax;
  const weightC = ax * by - ay * bx;
  if (min(min(weightA, weightB), weightC) < 0 && max(max(weightA, weightB), weightC) > 0) return false;
  const total = weightA + weightB + weightC;
  const t = (az + (weightB * (bz - az) + weightC * (cz - az)) / total) / given(DIRECTION + z);
  if (!(t >= given(T_MIN) && t <= given(T_MAX) && t > -F32_MAX)) return false;
  if (SEARCH.flags & FRONT_ONLY && isBackFace()) return false;
  return offer(t, id, abs(weightB / total), abs(weightC / total));
}

// @noinline
export function offerSolid(item: usize, id: i32): bool {
  let enter = max(given(T_MIN), -F32_MAX);
  let exit = min(given(T_MAX), F32_MAX);
  if (SEARCH.kind == BOXES) {
    for (let axis = 0; axis < 3; axis++) {
      const toMin = floatAt(item + Y * axis) - given(axis);
      const toMax = floatAt(item + Y * axis + HIGH) - given(axis);
      const step = given(DIRECTION + axis);
      if (step != 0) {
        enter = max(enter, select(toMin, toMax, step > 0) / step);
        exit = min(exit, select(toMax, toMin, step > 0) / step);
      } else if (toMin > 0 || toMax < 0) return false;
    }
  } else {
    const dx = given(DIRECTION);
    const dy = given(DIRECTION + 1);
    const dz = given(DIRECTION + 2);
    const x = floatAt(item + X) - given(0);
    const y = floatAt(item + Y) - given(1);
    const z = floatAt(item + Z) - given(2);
    const radius = floatAt(item + RADIUS);
    const speedSquared = dx * dx + dy * dy + dz * dz;
    if (speedSquared != 0) {
      const crossX = y * dz - z * dy;
      const crossY = z * dx - x * dz;
      const crossZ = x * dy - y * dx;
      const discriminant =
        speedSquared * radius * radius - (crossX * crossX + crossY * crossY + crossZ * crossZ);
      if (!(discriminant >= 0)) return false;
      const along = x * dx + y * dy + z * dz;
      const halfChord = sqrt(discriminant);
      enter = max(enter, (along - halfChord) / speedSquared);
      exit = min(exit, (along + halfChord) / speedSquared);
    } else if (x * x + y * y + z * z > radius * radius) return false;
  }
  return enter <= exit && exit > -F32_MAX && offer(enter, id, 0, 0);
}
