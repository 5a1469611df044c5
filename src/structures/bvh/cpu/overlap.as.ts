// The items that a box or a capsule touches. Those that it certainly does are marked, and those that it certainly does
// not are ruled out. JavaScript decides the few that are left.

import { SPHERES, TRIANGLES } from '../offsets';
import {
  CAPSULE,
  gapAtStart,
  meetLeaf,
  nearOnAxis,
  nearOnItems,
  SHIFT,
  SPAN_AT,
  takeCapsule,
} from './capsule.as';
import { BOX_MAX, BOX_MIN, HANDS_BACK, STOPS_AT_ANY } from './exchange';
import { FIRST, ITEMS, loadItems, SECOND, THIRD } from './items.as';
import { given, HIGH, POINT, QUERY_AT, Y } from './layout.as';
import { markLanes } from './marks.as';
import { begin, isFilled, search, SEARCH } from './search.as';
import { aim, depthPast, meetsOnTheWay } from './slabs.as';
import { enterSpace, originOn, SPACE } from './space.as';
import { assign, least3, lengthOf, most3, Points, positivePart, splat } from './vectors.as';

/** Each step costs a fraction of what it takes to decide an item. */
const STEPS = 4;

/** Marks the certain items, and gives those that are left. In an instance, one item is enough, and JavaScript takes it. */
function settle(ids: usize, possible: v128, certain: v128): v128 {
  SEARCH.bounds = i32x4.splat(0);
  SEARCH.order = v128.andnot(constant<f32>(1.0), certain);
  if (SEARCH.flags & (STOPS_AT_ANY | HANDS_BACK)) return possible;
  certain = v128.and(certain, possible);
  if (v128.any_true(certain)) markLanes(SEARCH.tree, v128.or(v128.load(ids), v128.not(certain)));
  return v128.andnot(possible, certain);
}

@unmanaged
class CapsuleQuery {
  @inline start(): void {
    // A sphere that moves along the axis meets fewer boxes than the box around the whole capsule does.
    aim(SPAN_AT, 0, takeCapsule());
    SEARCH.limit = depthPast(1);
    assign(SHIFT, i32x4.splat(0), i32x4.splat(0), i32x4.splat(0));
  }

  @inline meetsBoxes(boxes: usize, _bound: f32): v128 {
    return meetsOnTheWay(boxes);
  }

  @inline meetsItems(leaf: usize, ids: usize, present: v128, _bound: f32): v128 {
    meetLeaf(leaf);
    const within = f32x4.sub(f32x4.add(CAPSULE.radius, ITEMS.radius), ITEMS.slack);
    let possible = present;
    let certain = i32x4.splat(0);
    for (let step = 0; step < STEPS && v128.any_true(v128.andnot(possible, certain)); step++) {
      if (step > 0) nearOnItems();
      nearOnAxis();
      possible = v128.andnot(possible, f32x4.gt(gapAtStart(), i32x4.splat(0)));
      certain = v128.or(certain, f32x4.lt(CAPSULE.distance, within));
    }
    return settle(ids, possible, certain);
  }
}

export function overlapCapsule(tree: usize, flags: i32): i32 {
  const query = changetype<CapsuleQuery>(QUERY_AT);
  begin(tree, flags);
  enterSpace(flags);
  query.start();
  return search(query);
}

/** The query's box in the view, padded, as in a node. */
const PADDED_AT = QUERY_AT;
/** The same box around the query's origin, with no padding. */
const NEAR_AT = QUERY_AT + 2 * POINT;

/** How far the span from `low` to `high` is from the box's on one axis. It is negative if they overlap. */
function apartOn(box: usize, low: v128, high: v128): v128 {
  return f32x4.pmax(f32x4.sub(low, v128.load(box, HIGH)), f32x4.sub(v128.load(box), high));
}

function apartFrom(box: usize, low: Points, high: Points): v128 {
  return most3(
    apartOn(box, low.x, high.x),
    apartOn(box + Y, low.y, high.y),
    apartOn(box + 2 * Y, low.z, high.z),
  );
}

function triangleApartOn(axis: i32, a: v128, b: v128, c: v128): v128 {
  return apartOn(NEAR_AT + Y * axis, least3(a, b, c), most3(a, b, c));
}

function centerApartOn(axis: i32, center: v128): v128 {
  return positivePart(apartOn(NEAR_AT + Y * axis, center, center));
}

@unmanaged
class BoxQuery {
  @inline start(): void {
    for (let axis = 0; axis < 3; axis++) {
      const low = given(BOX_MIN + axis) - given(axis);
      const high = given(BOX_MAX + axis) - given(axis);
      const origin = originOn(axis, SEARCH.flags);
      v128.store(NEAR_AT + Y * axis, splat(low));
      v128.store(NEAR_AT + Y * axis, splat(high), HIGH);
      v128.store(PADDED_AT + Y * axis, splat(origin + low - SPACE.padding));
      v128.store(PADDED_AT + Y * axis, splat(origin + high + SPACE.padding), HIGH);
    }
    SEARCH.limit = Infinity;
  }

  @inline meetsBoxes(boxes: usize, _bound: f32): v128 {
    const apart = apartFrom(PADDED_AT, Points.at(boxes), Points.at(boxes + HIGH));
    SEARCH.bounds = i32x4.splat(0);
    SEARCH.order = i32x4.splat(0);
    return v128.andnot(isFilled(boxes), f32x4.gt(apart, i32x4.splat(0)));
  }

  @inline meetsItems(leaf: usize, ids: usize, present: v128, _bound: f32): v128 {
    loadItems(leaf, i32x4.splat(0));
    // The item's distance from the box is at least the first of these, and it reaches in if the second is negative.
    let least: v128;
    let most: v128;
    if (SEARCH.kind == TRIANGLES) {
      least = most3(
        triangleApartOn(0, FIRST.x, SECOND.x, THIRD.x),
        triangleApartOn(1, FIRST.y, SECOND.y, THIRD.y),
        triangleApartOn(2, FIRST.z, SECOND.z, THIRD.z),
      );
      most = least3(
        apartFrom(NEAR_AT, FIRST, FIRST),
        apartFrom(NEAR_AT, SECOND, SECOND),
        apartFrom(NEAR_AT, THIRD, THIRD),
      );
    } else if (SEARCH.kind == SPHERES) {
      const distance = lengthOf(
        centerApartOn(0, FIRST.x),
        centerApartOn(1, FIRST.y),
        centerApartOn(2, FIRST.z),
      );
      least = most = f32x4.sub(distance, ITEMS.radius);
    } else least = most = apartFrom(NEAR_AT, FIRST, SECOND);
    const possible = v128.andnot(present, f32x4.gt(least, ITEMS.slack));
    return settle(ids, possible, f32x4.lt(most, f32x4.neg(ITEMS.slack)));
  }
}

/** The origin is a point of the box. */
export function overlapBox(tree: usize, flags: i32): i32 {
  const query = changetype<BoxQuery>(QUERY_AT);
  begin(tree, flags);
  enterSpace(flags);
  query.start();
  return search(query);
}
