// A ray against a leaf's triangles. A filter in f32 rules out certain misses, and the steps of
// math/internal/watertight.ts decide the rest in f64, to the bit.
//
// Let u be 2^-24, S the largest sheared x or y, and Z the largest depth. Each x or y is off by at most
// e = 8u (S + Z) + the rounding of the origin, of which its five roundings use 5u. An edge's weight is then off
// by 2 (2 S e + e²) and its own rounding of 4u S², which 5 e (S + e) covers.

import { FOUND, GIVEN, largest, least3, most3 } from './format.as';

const FRONT_ONLY: i32 = 2;
const ROUND_TO_F32: i32 = 4;
/** The ray's origin and slopes on its own axes, and then its speed along the last. */
const SHEARED: usize = GIVEN + 416;

export function coordinate(at: usize): f64 {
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
export function offer(at: usize, x: usize, y: usize, z: usize, id: i32, flags: i32): bool {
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
  if (flags & ROUND_TO_F32) t = f64(f32(t));
  const best = load<f64>(FOUND, 8);
  if (t >= f64(f32.MAX_VALUE) || t > best || (t == best && f64(id) > load<f64>(FOUND))) return false;
  if (flags & FRONT_ONLY && isBackFace(at)) return false;
  store<f64>(FOUND, f64(id));
  store<f64>(FOUND, t, 8);
  store<f64>(FOUND, abs(weightB / total), 16);
  store<f64>(FOUND, abs(weightC / total), 24);
  return true;
}

function shear(at: usize, origin: v128, slope: v128, depth: v128): v128 {
  return f32x4.sub(f32x4.sub(v128.load(at), origin), f32x4.mul(slope, depth));
}

function weight(ax: v128, ay: v128, bx: v128, by: v128): v128 {
  return f32x4.sub(f32x4.mul(ax, by), f32x4.mul(ay, bx));
}

/** The lanes of a leaf that the ray's line may pass through. */
export function filter(leaf: usize, x: usize, y: usize, z: usize): v128 {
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

/** Takes the ray, on its own axes, for the tests above. */
export function shearRay(ox: f64, oy: f64, oz: f64, dx: f64, dy: f64, dz: f64): void {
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
}
