// The layout of format.ts in bytes, and the places in the window that the kernels use.

import * as words from '../offsets';

export { BOXES, MOST_LEVELS, SPHERES } from '../offsets';
export const NODE_BYTES: usize = 4 * words.NODE_WORDS;
export const LINKS: usize = 4 * words.LINKS;
export const HIGH: usize = 4 * words.HIGH;

/** A query's numbers, and its best answer so far, which are all f64. */
export const GIVEN: usize = 8192;
export const FOUND: usize = GIVEN + 128;
export const LANES: usize = GIVEN + 256;
export const STACK: usize = GIVEN + 512;
const ENTRY_BYTES: usize = 16;

export function splat(value: f64): v128 {
  return f32x4.splat(f32(value));
}

export function least3(a: v128, b: v128, c: v128): v128 {
  return f32x4.pmin(f32x4.pmin(a, b), c);
}

export function most3(a: v128, b: v128, c: v128): v128 {
  return f32x4.pmax(f32x4.pmax(a, b), c);
}

export function largest(a: v128, b: v128, c: v128): v128 {
  return i32x4.max_s(i32x4.max_s(f32x4.abs(a), f32x4.abs(b)), f32x4.abs(c));
}

/** The bit mask of a comparison. On ARM, this takes less time than the instruction for it. */
export function lanesOf(mask: v128): i32 {
  const both = (i64x2.extract_lane(mask, 0) & 0x200000001) | (i64x2.extract_lane(mask, 1) & 0x800000004);
  return i32(both | (both >>> 32));
}

/** Keys with a lane in their low bits, the least `order` first and the greatest last. Negative ones may be swapped. */
function sortLanes(order: v128): v128 {
  let keys = v128.or(v128.andnot(order, constant<i32>(3)), i32x4(0, 1, 2, 3));
  let other = v128.shuffle<i32>(keys, keys, 1, 0, 3, 2);
  keys = v128.shuffle<i32>(i32x4.min_s(keys, other), i32x4.max_s(keys, other), 0, 4, 2, 6);
  other = v128.shuffle<i32>(keys, keys, 2, 3, 0, 1);
  return v128.shuffle<i32>(i32x4.min_s(keys, other), i32x4.max_s(keys, other), 0, 4, 1, 5);
}

function push(top: usize, node: usize, lanes: i32, key: i32): usize {
  const lane: usize = key & 3;
  store<i32>(top, load<i32>(node + 4 * lane, LINKS));
  store<f32>(top, load<f32>(4 * lane, LANES), 4);
  return top + ENTRY_BYTES * ((lanes >> (key & 3)) & 1);
}

/**
 * Puts the children in `lanes` on the stack with no branch, the least `order` on top, and gives the new top. An entry
 * has a link, and then the bound that it is pruned by.
 */
export function pushChildren(top: usize, node: usize, lanes: i32, bound: v128, order: v128): usize {
  v128.store(LANES, bound);
  const keys = sortLanes(order);
  const second = i32x4.extract_lane(keys, 1);
  const third = i32x4.extract_lane(keys, 2);
  top = push(top, node, lanes, i32x4.extract_lane(keys, 3));
  top = push(top, node, lanes, max(second, third));
  top = push(top, node, lanes, min(second, third));
  return push(top, node, lanes, i32x4.extract_lane(keys, 0));
}
