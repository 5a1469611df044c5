// The nearest item to one point. Boxes and triangles are ruled out in f32, and nearest.as.ts decides the rest. Below,
// u is 2^-24, and a bound is the square of a distance.
//
// Nothing is ruled out within the best distance and the errors of the origin. That reach is raised by 16u, where a box's
// distance is off by under 4u. A triangle is no nearer than the least height of its corners along any direction, and the
// one to its middle gives a tight bound. A height is off by under 10u of the largest coordinate, and 16u is allowed.

import { TRIANGLES } from '../offsets';
import { KEY } from './exchange';
import { HIGH, POINT, QUERY_AT, read, X, Y, Z } from './layout.as';
import { offerSolid, offerTriangle } from './nearest.as';
import { begin, boundOf, boxesOfSolids, isFilled, search, SEARCH } from './search.as';
import { cornersInView, enterSpace, ORIGIN, SPACE } from './space.as';
import { dot3, greatest, isInRange, lanesOf, largest, least3, lengthOf, positivePart } from './vectors.as';

function outside(low: usize, p: v128): v128 {
  // Against zero, floats have the order of their bits, and integers are quicker to compare.
  return positivePart(i32x4.max_s(f32x4.sub(v128.load(low), p), f32x4.sub(p, v128.load(low, HIGH))));
}

function boxBounds(boxes: usize): v128 {
  const x = outside(boxes + X, ORIGIN.x);
  const y = outside(boxes + Y, ORIGIN.y);
  const z = outside(boxes + Z, ORIGIN.z);
  return dot3(x, y, z, x, y, z);
}

function triangleBounds(leaf: usize): v128 {
  const ax = f32x4.sub(v128.load(leaf, X), ORIGIN.x);
  const ay = f32x4.sub(v128.load(leaf, Y), ORIGIN.y);
  const az = f32x4.sub(v128.load(leaf, Z), ORIGIN.z);
  const bx = f32x4.sub(v128.load(leaf, POINT + X), ORIGIN.x);
  const by = f32x4.sub(v128.load(leaf, POINT + Y), ORIGIN.y);
  const bz = f32x4.sub(v128.load(leaf, POINT + Z), ORIGIN.z);
  const cx = f32x4.sub(v128.load(leaf, 2 * POINT + X), ORIGIN.x);
  const cy = f32x4.sub(v128.load(leaf, 2 * POINT + Y), ORIGIN.y);
  const cz = f32x4.sub(v128.load(leaf, 2 * POINT + Z), ORIGIN.z);
  const x = f32x4.add(f32x4.add(ax, bx), cx);
  const y = f32x4.add(f32x4.add(ay, by), cy);
  const z = f32x4.add(f32x4.add(az, bz), cz);
  const height = least3(dot3(ax, ay, az, x, y, z), dot3(bx, by, bz, x, y, z), dot3(cx, cy, cz, x, y, z));
  const size = greatest(largest(ax, bx, cx), largest(ay, by, cy), largest(az, bz, cz));
  const error = f32x4.add(f32x4.mul(size, constant<f32>(2.0 ** -20)), f32x4.add(SPACE.error, SPACE.error));
  const distance = positivePart(f32x4.sub(f32x4.div(height, lengthOf(x, y, z)), error));
  return v128.and(f32x4.mul(distance, distance), isInRange(size));
}

@unmanaged
class ClosestQuery {
  @inline narrow(): void {
    const reach = (read(KEY) + SPACE.padding + SPACE.rounding) * (1 + 2.0 ** -20);
    SEARCH.limit = f32(reach * reach);
  }

  @inline within(bounds: v128): v128 {
    SEARCH.bounds = bounds;
    SEARCH.order = bounds;
    return f32x4.le(bounds, f32x4.splat(SEARCH.limit));
  }

  @inline meetsBoxes(boxes: usize, _bound: f32): v128 {
    return v128.and(isFilled(boxes), this.within(boxBounds(boxes)));
  }

  @inline meetsItems(leaf: usize, ids: usize, present: v128, _bound: f32): v128 {
    const isTriangles = SEARCH.kind == TRIANGLES;
    const bounds = isTriangles
      ? triangleBounds(cornersInView(leaf, SEARCH.flags))
      : boxBounds(boxesOfSolids(leaf));
    for (let lanes = lanesOf(v128.and(present, this.within(bounds))); lanes != 0; lanes &= lanes - 1) {
      const lane = ctz(lanes);
      if (boundOf(lane) > SEARCH.limit) continue;
      if (isTriangles) offerTriangle(leaf + 4 * lane, load<i32>(ids + 4 * lane));
      else offerSolid(leaf + 4 * lane, load<i32>(ids + 4 * lane));
      this.narrow();
    }
    return i32x4.splat(0);
  }
}

export function findClosest(tree: usize, flags: i32): i32 {
  const query = changetype<ClosestQuery>(QUERY_AT);
  begin(tree, flags);
  enterSpace(flags);
  query.narrow();
  return search(query);
}
