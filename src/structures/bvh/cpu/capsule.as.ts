// The gap between the query's capsule and a leaf's items. The capsule's axis starts at the origin.
//
// It keeps a point on each item and one on the axis, and brings each in turn to its nearest to the other. The direction
// between them soon separates the two shapes about as well as any can.

// oxlint-disable typescript/consistent-type-imports -- AssemblyScript has no `import type`.
import { CAPSULE_END, CAPSULE_RADIUS } from './exchange';
import { findMiddle, findNearest, ITEMS, loadItems, lowestAlong } from './items.as';
import { given, ITEMS_AT, POINT } from './layout.as';
import { assign, dot, lengthOf, Points, positivePart, saturate, splat, subtract } from './vectors.as';

@unmanaged
class Capsule {
  radius: v128;
  /** Its radius and its length together. */
  extent: v128;
  /** One over the square of its length. */
  inverseSquared: v128;
  /** The length of `APART`. */
  distance: v128;
}

const CAPSULE_AT = ITEMS_AT + 4 * POINT;
export const CAPSULE = changetype<Capsule>(CAPSULE_AT);
/** From one end of the axis to the other, as three f64. */
export const SPAN_AT = CAPSULE_AT + 2 * POINT;
const SPAN = changetype<Points>(CAPSULE_AT + 3 * POINT);
/** How far the capsule has moved, as each item sees it. */
export const SHIFT = changetype<Points>(CAPSULE_AT + 4 * POINT);
const ON_ITEM = changetype<Points>(CAPSULE_AT + 5 * POINT);
const ON_AXIS = changetype<Points>(CAPSULE_AT + 6 * POINT);
/** From the point on the axis to the one on the item. */
export const APART = changetype<Points>(CAPSULE_AT + 7 * POINT);

/** Takes the query's capsule, and gives its radius with room for the f64 steps, as bounds.as.ts has it. */
export function takeCapsule(): f64 {
  const x = given(CAPSULE_END) - given(0);
  const y = given(CAPSULE_END + 1) - given(1);
  const z = given(CAPSULE_END + 2) - given(2);
  const extent = given(CAPSULE_RADIUS) + abs(x) + abs(y) + abs(z);
  store<f64>(SPAN_AT, x);
  store<f64>(SPAN_AT, y, 8);
  store<f64>(SPAN_AT, z, 16);
  assign(SPAN, splat(x), splat(y), splat(z));
  CAPSULE.radius = splat(given(CAPSULE_RADIUS));
  CAPSULE.extent = splat(extent);
  CAPSULE.inverseSquared = splat(1 / (x * x + y * y + z * z));
  return given(CAPSULE_RADIUS) + extent * 2.0 ** -32;
}

/** Moves the point on the axis to its nearest to the one on the item. */
export function nearOnAxis(): void {
  const x = f32x4.sub(ON_ITEM.x, SHIFT.x);
  const y = f32x4.sub(ON_ITEM.y, SHIFT.y);
  const z = f32x4.sub(ON_ITEM.z, SHIFT.z);
  assign(APART, x, y, z);
  const along = saturate(f32x4.mul(dot(APART, SPAN), CAPSULE.inverseSquared));
  assign(
    APART,
    f32x4.sub(x, f32x4.mul(along, SPAN.x)),
    f32x4.sub(y, f32x4.mul(along, SPAN.y)),
    f32x4.sub(z, f32x4.mul(along, SPAN.z)),
  );
  CAPSULE.distance = lengthOf(APART.x, APART.y, APART.z);
}

/** Moves the point on the item to its nearest to the one on the axis. */
// @noinline
export function nearOnItems(): void {
  subtract(ON_AXIS, ON_ITEM, APART);
  findNearest(ON_ITEM, ON_AXIS);
}

/** Takes a leaf's items, with a point in the middle of each. */
export function meetLeaf(leaf: usize): void {
  loadItems(leaf, CAPSULE.extent);
  findMiddle(ON_ITEM);
}

/** The least gap that there may be along `APART`, times its length, between each item and the capsule before it moves. */
export function gapAtStart(): v128 {
  const reach = f32x4.add(f32x4.add(CAPSULE.radius, ITEMS.radius), ITEMS.slack);
  const cores = f32x4.sub(lowestAlong(APART), positivePart(dot(SPAN, APART)));
  return f32x4.sub(cores, f32x4.mul(reach, CAPSULE.distance));
}
