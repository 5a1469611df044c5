// One ray. Boxes and triangles are ruled out in f32, and hit.as.ts decides the rest. Below, u is 2^-24.
//
// Where the f64 test reports a hit, the ray's line passes within rounding of the triangle, and the hit's depth is
// between those of the corners. No more is certain, since `t` is mostly rounding error for a triangle seen edge-on. So a
// box is tested against the whole line, and only its depth is tested against the range. The `t` of a box or a sphere can
// be trusted, which prunes more.
//
// In a leaf, let S be the largest sheared x or y, and Z the largest depth. Each x or y is off by at most
// e = 8u (S + Z) + the errors of the origin and the corners, of which its five roundings use 5u. An edge's weight is
// then off by 2 (2 S e + e²) and its own rounding of 4u S², which 5 e (S + e) covers.

import { TRIANGLES } from '../offsets';
import {
  DIRECTION,
  ENTERED,
  GIVEN,
  HANDS_BACK,
  HIT_U,
  HIT_V,
  INDEX,
  INSTANCE,
  KERNEL_RANGE,
  KEY,
  OF_INSTANCES,
  PENDING,
  RAY_LENGTH,
  ROWS,
  SLOT,
  STOPS_AT_ANY,
  T_MAX,
  T_MIN,
} from './exchange';
import { offerSolid, offerTriangle } from './hit.as';
import { addressOf, given, idsOf, POINT, QUERY_AT, read, write, Y } from './layout.as';
import { begin, boxesOfSolids, search, SEARCH } from './search.as';
import { aim, depthPast, LINE, meetsOnLine } from './slabs.as';
import { cornersInView, enterSpace, originOn, SPACE } from './space.as';
import { isInRange, lanesOf, largest, least3, most3, splat } from './vectors.as';

function shear(at: usize, origin: v128, slope: v128, depth: v128): v128 {
  return f32x4.sub(f32x4.sub(v128.load(at), origin), f32x4.mul(slope, depth));
}

function weight(ax: v128, ay: v128, bx: v128, by: v128): v128 {
  return f32x4.sub(f32x4.mul(ax, by), f32x4.mul(ay, bx));
}

@unmanaged
class RayQuery {
  /** The least depth in its range. */
  floor: v128;
  /** It is set for boxes and spheres. */
  isExact: v128;
  /** Its origin in the view, and its slopes, on the line's axes. */
  originX: v128;
  originY: v128;
  originZ: v128;
  slopeX: v128;
  slopeY: v128;
  /** The error of the origin. */
  error: v128;
  exactSlopeX: f64;
  exactSlopeY: f64;

  @inline start(): void {
    aim(addressOf(GIVEN + DIRECTION), 0, 0);
    this.floor = f32x4.splat(-depthPast(-max(given(T_MIN), -f64(f32.MAX_VALUE))));
    this.isExact = i32x4.splat(-i32(SEARCH.kind != TRIANGLES && !(SEARCH.flags & OF_INSTANCES)));
    this.originX = splat(originOn(LINE.x, SEARCH.flags));
    this.originY = splat(originOn(LINE.y, SEARCH.flags));
    this.originZ = splat(originOn(LINE.z, SEARCH.flags));
    this.exactSlopeX = given(DIRECTION + LINE.x) / given(DIRECTION + LINE.z);
    this.exactSlopeY = given(DIRECTION + LINE.y) / given(DIRECTION + LINE.z);
    this.slopeX = splat(this.exactSlopeX);
    this.slopeY = splat(this.exactSlopeY);
    this.error = splat(1.01 * SPACE.rounding + SPACE.padding);
    this.narrow();
  }

  @inline narrow(): void {
    SEARCH.limit = depthPast(min(given(T_MAX), read(KEY)));
  }

  @inline meetsBoxes(boxes: usize, _bound: f32): v128 {
    return meetsOnLine(boxes, this.floor, this.isExact);
  }

  /** The triangles of a leaf that the ray's line certainly misses. */
  @inline missesTriangles(leaf: usize): v128 {
    const x = leaf + Y * LINE.x;
    const y = leaf + Y * LINE.y;
    const z = leaf + Y * LINE.z;
    const az = f32x4.sub(v128.load(z), this.originZ);
    const bz = f32x4.sub(v128.load(z, POINT), this.originZ);
    const cz = f32x4.sub(v128.load(z, 2 * POINT), this.originZ);
    const ax = shear(x, this.originX, this.slopeX, az);
    const bx = shear(x + POINT, this.originX, this.slopeX, bz);
    const cx = shear(x + 2 * POINT, this.originX, this.slopeX, cz);
    const ay = shear(y, this.originY, this.slopeY, az);
    const by = shear(y + POINT, this.originY, this.slopeY, bz);
    const cy = shear(y + 2 * POINT, this.originY, this.slopeY, cz);
    const size = i32x4.max_s(largest(ax, bx, cx), largest(ay, by, cy));
    const reach = f32x4.add(size, largest(az, bz, cz));
    const placing = f32x4.add(f32x4.add(SPACE.error, SPACE.error), this.error);
    const error = f32x4.add(f32x4.mul(reach, constant<f32>(2.0 ** -21)), placing);
    const slack = f32x4.mul(f32x4.mul(error, constant<f32>(5.0)), f32x4.add(size, error));
    const weightA = weight(bx, by, cx, cy);
    const weightB = weight(cx, cy, ax, ay);
    const weightC = weight(ax, ay, bx, by);
    const isOnBothSides = v128.and(
      f32x4.lt(least3(weightA, weightB, weightC), f32x4.neg(slack)),
      f32x4.gt(most3(weightA, weightB, weightC), slack),
    );
    return v128.and(isOnBothSides, isInRange(size));
  }

  @inline meetsItems(leaf: usize, ids: usize, present: v128, bound: f32): v128 {
    const isTriangles = SEARCH.kind == TRIANGLES;
    const met = isTriangles
      ? v128.andnot(present, this.missesTriangles(cornersInView(leaf, SEARCH.flags)))
      : v128.and(present, this.meetsBoxes(boxesOfSolids(leaf), bound));
    for (let lanes = lanesOf(met); lanes != 0; lanes &= lanes - 1) {
      if (SEARCH.flags & HANDS_BACK) {
        SEARCH.bounds = f32x4.splat(bound);
        return met;
      }
      const item = leaf + 4 * ctz(lanes);
      const id = load<i32>(ids + 4 * ctz(lanes));
      if (!(isTriangles ? offerTriangle(item, id, this.exactSlopeX, this.exactSlopeY) : offerSolid(item, id)))
        continue;
      write(SLOT, f64(i32(ids - idsOf(SEARCH.tree)) / 4 + ctz(lanes)));
      if (SEARCH.flags & STOPS_AT_ANY) {
        SEARCH.limit = -Infinity;
        break;
      }
      this.narrow();
    }
    return i32x4.splat(0);
  }
}

const NO_HIT = f64(u32.MAX_VALUE);

/** The ray is finite, and its range is not empty. */
// @noinline
function cast(): i32 {
  const query = changetype<RayQuery>(QUERY_AT);
  enterSpace(SEARCH.flags);
  query.start();
  return search(query);
}

/** Makes the row's ray the query, and writes its answer there, as `RayQuery.run` of raycast.ts does. */
function castRow(row: i32): bool {
  for (let k = 0; k < RAY_LENGTH; k += 2) v128.store(addressOf(GIVEN + k), v128.load(addressOf(row + k)));
  const size = abs(given(0)) + abs(given(1)) + abs(given(2));
  const speed = abs(given(DIRECTION)) + abs(given(DIRECTION + 1)) + abs(given(DIRECTION + 2));
  if (size >= KERNEL_RANGE && size < Infinity) return false;
  write(KEY, f64(f32.MAX_VALUE));
  write(INDEX, NO_HIT);
  write(HIT_U, 0);
  write(HIT_V, 0);
  if (size + speed < Infinity && (speed > 0 || SEARCH.kind != TRIANGLES) && given(T_MIN) <= given(T_MAX))
    cast();
  write(row + KEY, read(KEY));
  write(row + INDEX, read(INDEX));
  // This is the place of `HIT_ANY` too.
  write(row + HIT_U, SEARCH.flags & STOPS_AT_ANY ? f64(read(INDEX) != NO_HIT) : read(HIT_U));
  write(row + HIT_V, read(HIT_V));
  return true;
}

/**
 * With no `rows`, it is the search for the query's one ray. With some, it casts those, stops at one that is past its
 * range, and gives how many it cast. They are one function so that a bundle has the search once.
 */
export function castRays(tree: usize, flags: i32, rows: i32): i32 {
  begin(tree, flags);
  if (rows == 0) return cast();
  write(PENDING, 0);
  write(ENTERED, NO_HIT);
  write(INSTANCE, NO_HIT);
  let done = 0;
  while (done < rows && castRow(ROWS + RAY_LENGTH * done)) done++;
  return done;
}
