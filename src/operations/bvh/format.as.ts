// The layout of format.ts in bytes, and the places in the window that the kernels use.

export const NODE_BYTES: usize = 128;
export const LINKS: usize = 96;
export const HIGH: usize = 48;
export const MOST_LEVELS: i32 = 21;
export const SPHERES: i32 = 4;
export const BOXES: i32 = 6;
export const TRIANGLES: i32 = 9;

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
  return most3(f32x4.abs(a), f32x4.abs(b), f32x4.abs(c));
}

/** The bit mask of a comparison. On ARM, this takes less time than the instruction for it. */
export function lanesOf(mask: v128): i32 {
  const both = (i64x2.extract_lane(mask, 0) & 0x200000001) | (i64x2.extract_lane(mask, 1) & 0x800000004);
  return i32(both | (both >>> 32));
}

/**
 * Puts the children in `lanes` on the stack, with the least `order` on top, and gives the new top. An entry has
 * a link, then the bound that it is pruned by, then its order.
 */
export function pushChildren(top: usize, node: usize, lanes: i32, bound: v128, order: v128): usize {
  v128.store(LANES, bound);
  v128.store(LANES, order, 16);
  const floor = top;
  do {
    const lane: usize = 4 * ctz(lanes);
    const key = load<f32>(lane, LANES + 16);
    let at = top;
    for (; at > floor && load<f32>(at - 8) < key; at -= ENTRY_BYTES)
      v128.store(at, v128.load(at - ENTRY_BYTES));
    store<i32>(at, load<i32>(node + lane, LINKS));
    store<f32>(at, load<f32>(lane, LANES), 4);
    store<f32>(at, key, 8);
    top += ENTRY_BYTES;
    lanes &= lanes - 1;
  } while (lanes != 0);
  return top;
}
