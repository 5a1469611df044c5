// A leaf's four items as convex shapes around the query's origin, whatever their kind. Each is a core, which is a
// triangle, a box or a point, grown by a radius. Below, u is 2^-24.
//
// Filters ask two things of them, and neither answer has to be accurate for a filter to be safe. Any direction gives a
// true lower bound on a distance, and any point of the core gives a true upper bound. A better one only makes it tighter.

import { BOXES, SPHERES, TRIANGLES } from '../offsets';
import { ITEMS_AT, POINT, RADIUS } from './layout.as';
import { SEARCH } from './search.as';
import { cornersInView, ORIGIN, SPACE } from './space.as';
import {
  assign,
  dot,
  dot3,
  greatest,
  isInRange,
  largestAt,
  least3,
  Points,
  saturate,
  splat,
  subtract,
} from './vectors.as';

/** A triangle's corners, a box's low and high corners, or a sphere's center. */
export const FIRST = changetype<Points>(ITEMS_AT);
export const SECOND = changetype<Points>(ITEMS_AT + POINT);
export const THIRD = changetype<Points>(ITEMS_AT + 2 * POINT);

@unmanaged
class Items {
  radius: v128;
  /** More than a filter's distances can be off by. It is infinite where they could overflow. */
  slack: v128;
}

export const ITEMS = changetype<Items>(ITEMS_AT + 3 * POINT);

/** `extent` is the size of the query's own shape. A filter's roundings come to under 20u of all the sizes, and 32u is allowed. */
export function loadItems(leaf: usize, extent: v128): void {
  const kind = SEARCH.kind;
  const at = cornersInView(leaf, SEARCH.flags);
  // A sphere or a box repeats its last corner.
  const second = kind == SPHERES ? at : at + POINT;
  subtract(FIRST, Points.at(at), ORIGIN);
  subtract(SECOND, Points.at(second), ORIGIN);
  subtract(THIRD, Points.at(kind == TRIANGLES ? second + POINT : second), ORIGIN);
  ITEMS.radius = kind == SPHERES ? v128.load(at, RADIUS) : i32x4.splat(0);
  const core = greatest(largestAt(ITEMS_AT), largestAt(ITEMS_AT + POINT), largestAt(ITEMS_AT + 2 * POINT));
  const size = f32x4.add(f32x4.add(core, ITEMS.radius), extent);
  const placing = f32x4.add(f32x4.add(SPACE.error, SPACE.error), splat(SPACE.padding + SPACE.rounding));
  ITEMS.slack = v128.bitselect(
    f32x4.add(f32x4.mul(size, constant<f32>(2.0 ** -19)), placing),
    constant<f32>(Infinity),
    isInRange(size),
  );
}

function leastProduct(direction: v128, low: v128, high: v128): v128 {
  return f32x4.pmin(f32x4.mul(direction, low), f32x4.mul(direction, high));
}

/** The least dot product of `direction` with a point of each core. */
export function lowestAlong(direction: Points): v128 {
  if (SEARCH.kind != BOXES)
    return least3(dot(FIRST, direction), dot(SECOND, direction), dot(THIRD, direction));
  return f32x4.add(
    f32x4.add(leastProduct(direction.x, FIRST.x, SECOND.x), leastProduct(direction.y, FIRST.y, SECOND.y)),
    leastProduct(direction.z, FIRST.z, SECOND.z),
  );
}

function mean(a: v128, b: v128, c: v128): v128 {
  return f32x4.mul(f32x4.add(f32x4.add(a, b), c), constant<f32>(1.0 / 3.0));
}

/** Writes a point well inside each core. */
export function findMiddle(out: Points): void {
  assign(
    out,
    mean(FIRST.x, SECOND.x, THIRD.x),
    mean(FIRST.y, SECOND.y, THIRD.y),
    mean(FIRST.z, SECOND.z, THIRD.z),
  );
}

function clamp(value: v128, low: v128, high: v128): v128 {
  return f32x4.pmin(f32x4.pmax(value, low), high);
}

function weigh(corner: v128, u: v128, side: v128, v: v128, other: v128): v128 {
  return f32x4.add(corner, f32x4.add(f32x4.mul(u, side), f32x4.mul(v, other)));
}

/** How much nearer the point at `t` along an edge is than its start, in squares. */
function gain(t: v128, along: v128, squared: v128): v128 {
  return f32x4.mul(t, f32x4.sub(f32x4.add(along, along), f32x4.mul(t, squared)));
}

/** The point is a + u (b − a) + v (c − a), with weights that keep it in the triangle however they are rounded. */
function findOnTriangle(out: Points, p: Points): void {
  const ex = f32x4.sub(SECOND.x, FIRST.x);
  const ey = f32x4.sub(SECOND.y, FIRST.y);
  const ez = f32x4.sub(SECOND.z, FIRST.z);
  const fx = f32x4.sub(THIRD.x, FIRST.x);
  const fy = f32x4.sub(THIRD.y, FIRST.y);
  const fz = f32x4.sub(THIRD.z, FIRST.z);
  const px = f32x4.sub(p.x, FIRST.x);
  const py = f32x4.sub(p.y, FIRST.y);
  const pz = f32x4.sub(p.z, FIRST.z);
  const ee = dot3(ex, ey, ez, ex, ey, ez);
  const ef = dot3(ex, ey, ez, fx, fy, fz);
  const ff = dot3(fx, fy, fz, fx, fy, fz);
  const pe = dot3(px, py, pz, ex, ey, ez);
  const pf = dot3(px, py, pz, fx, fy, fz);
  const one = constant<f32>(1.0);

  // The nearest of the three edges' points.
  const onAb = saturate(f32x4.div(pe, ee));
  const onAc = saturate(f32x4.div(pf, ff));
  const alongBc = f32x4.add(f32x4.sub(pf, pe), f32x4.sub(ee, ef));
  const squaredBc = f32x4.add(f32x4.sub(ee, ef), f32x4.sub(ff, ef));
  const onBc = saturate(f32x4.div(alongBc, squaredBc));
  const gainAb = gain(onAb, pe, ee);
  const gainAc = gain(onAc, pf, ff);
  const gainBc = f32x4.add(gain(one, pe, ee), gain(onBc, alongBc, squaredBc));
  const isAc = f32x4.gt(gainAc, gainAb);
  const isBc = f32x4.gt(gainBc, f32x4.pmax(gainAb, gainAc));
  let u = v128.bitselect(f32x4.sub(one, onBc), v128.andnot(onAb, isAc), isBc);
  let v = v128.bitselect(onBc, v128.and(onAc, isAc), isBc);

  // The point in the plane, if it is inside.
  const determinant = f32x4.sub(f32x4.mul(ee, ff), f32x4.mul(ef, ef));
  const faceU = f32x4.div(f32x4.sub(f32x4.mul(pe, ff), f32x4.mul(pf, ef)), determinant);
  const faceV = f32x4.div(f32x4.sub(f32x4.mul(pf, ee), f32x4.mul(pe, ef)), determinant);
  const isInside = v128.and(
    f32x4.gt(f32x4.pmin(faceU, faceV), i32x4.splat(0)),
    f32x4.le(f32x4.add(faceU, faceV), one),
  );
  u = v128.bitselect(faceU, u, isInside);
  v = v128.bitselect(faceV, v, isInside);
  assign(out, weigh(FIRST.x, u, ex, v, fx), weigh(FIRST.y, u, ey, v, fy), weigh(FIRST.z, u, ez, v, fz));
}

/** Writes the point of each core that is nearest to `p`, or near that one. */
export function findNearest(out: Points, p: Points): void {
  if (SEARCH.kind == TRIANGLES) findOnTriangle(out, p);
  else
    assign(out, clamp(p.x, FIRST.x, SECOND.x), clamp(p.y, FIRST.y, SECOND.y), clamp(p.z, FIRST.z, SECOND.z));
}
