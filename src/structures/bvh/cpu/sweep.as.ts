// A moving capsule. This only rules items out, and puts the rest in order for JavaScript to decide.
//
// It is Mirtich's conservative advancement, for four items at once: a gap along any direction has to close before the
// shapes can touch. A bound is a depth along the motion, as slabs.as.ts has it.

// oxlint-disable typescript/consistent-type-imports -- AssemblyScript has no `import type`.
import {
  APART,
  gapAtStart,
  meetLeaf,
  nearOnAxis,
  nearOnItems,
  SHIFT,
  SPAN_AT,
  takeCapsule,
} from './capsule.as';
import { ENTERED, GIVEN, INDEX, INSTANCE, KEY, MOTION } from './exchange';
import { addressOf, given, POINT, QUERY_AT, read } from './layout.as';
import { begin, search, SEARCH } from './search.as';
import { aim, depthPast, LINE, meetsOnTheWay } from './slabs.as';
import { enterSpace } from './space.as';
import { assign, dot, Points, splat } from './vectors.as';

/** Each step costs a fraction of what it takes to decide an item. */
const STEPS = 4;

/** The motion for each unit of depth. */
const HEADING = changetype<Points>(QUERY_AT + POINT);

@unmanaged
class SweepQuery {
  /** Only items with a lower id can be the answer. After a contact at the very start, that rules out most. */
  idLimit: v128;

  @inline start(): void {
    aim(addressOf(GIVEN + MOTION), SPAN_AT, takeCapsule());
    const speed = LINE.speed == 0 ? 1 : LINE.speed;
    assign(
      HEADING,
      splat(given(MOTION) / speed),
      splat(given(MOTION + 1) / speed),
      splat(given(MOTION + 2) / speed),
    );
    SEARCH.limit = depthPast(min(read(KEY), 1));
    const isTie = read(KEY) == 0 && read(ENTERED) == read(INSTANCE);
    this.idLimit = i32x4.splat(isTie ? i32(read(INDEX)) : i32.MAX_VALUE);
  }

  @inline meetsBoxes(boxes: usize, _bound: f32): v128 {
    return meetsOnTheWay(boxes);
  }

  @inline meetsItems(leaf: usize, ids: usize, present: v128, bound: f32): v128 {
    let met = v128.and(present, i32x4.lt_s(v128.load(ids), this.idLimit));
    if (!v128.any_true(met)) return met;
    meetLeaf(leaf);
    let depth = f32x4.splat(bound);
    for (let step = 0; step < STEPS && v128.any_true(met); step++) {
      if (step > 0) nearOnItems();
      assign(SHIFT, f32x4.mul(depth, HEADING.x), f32x4.mul(depth, HEADING.y), f32x4.mul(depth, HEADING.z));
      nearOnAxis();
      const gap = gapAtStart();
      const closing = dot(HEADING, APART);
      const isOpen = f32x4.gt(gap, f32x4.mul(depth, closing));
      depth = v128.bitselect(f32x4.div(gap, closing), depth, isOpen);
      met = v128.andnot(met, v128.and(isOpen, f32x4.le(closing, i32x4.splat(0))));
      met = v128.and(met, f32x4.le(depth, f32x4.splat(SEARCH.limit)));
    }
    SEARCH.bounds = depth;
    SEARCH.order = depth;
    return met;
  }
}

export function sweepCapsule(tree: usize, flags: i32): i32 {
  const query = changetype<SweepQuery>(QUERY_AT);
  begin(tree, flags);
  enterSpace(flags);
  query.start();
  return search(query);
}
