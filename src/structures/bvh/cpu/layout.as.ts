// A tree and the window as the kernels see them, in bytes.

import * as words from '../offsets';
import { GIVEN } from './exchange';

export const VECTOR: usize = 4 * words.LANES;
export const POINT: usize = 4 * words.POINT_WORDS;
export const NODE_BYTES: usize = 4 * words.NODE_WORDS;
export const HIGH: usize = 4 * words.HIGH;
export const LINKS: usize = 4 * words.LINKS;
export const FIRST_LEAF: usize = 4 * words.FIRST_LEAF;
export const END_LEAF: usize = 4 * words.END_LEAF;
export const COST: usize = 4 * words.COST;
export const RADIUS: usize = 4 * words.RADIUS;

// Where each axis is among four points.
export const X: usize = 0;
export const Y: usize = VECTOR;
export const Z: usize = 2 * VECTOR;

// The window has the exchange, and then a part for each of these. Their addresses are constants, so that reading them
// needs no bounds check.
const PART: usize = 1024;
/** `WINDOW_START` of bulk/workspace.ts. */
const EXCHANGE_AT: usize = 8192;
export const SEARCH_AT: usize = EXCHANGE_AT + PART;
export const SPACE_AT: usize = SEARCH_AT + PART;
export const SLABS_AT: usize = SPACE_AT + PART;
export const ITEMS_AT: usize = SLABS_AT + PART;
export const QUERY_AT: usize = ITEMS_AT + PART;
/** Four boxes, as in a node. */
export const BOXES_AT: usize = QUERY_AT + PART;
/** Four triangles, as in a leaf. */
export const CORNERS_AT: usize = BOXES_AT + PART;
/** One triangle in f64. Its numbers are as far apart as those of a leaf. */
export const TRIANGLE_AT: usize = CORNERS_AT + PART;
/** The stack for a tree of instances lasts while a mesh in the same memory is searched, with the other. */
export const INSTANCE_STACK: usize = TRIANGLE_AT + PART;
export const ITEM_STACK: usize = INSTANCE_STACK + PART;
/** The rest of the window, for kernels that are no part of a search. */
export const SPARE_AT: usize = ITEM_STACK + PART;

// A tree is known by the address of its header.

export function kindOf(tree: usize): i32 {
  return load<i32>(tree, 4 * words.HEADER_KIND);
}

export function nodesOf(tree: usize): usize {
  return tree + 4 * words.HEADER_WORDS;
}

export function leavesOf(tree: usize): usize {
  return load<usize>(tree, 4 * words.HEADER_LEAVES);
}

export function idsOf(tree: usize): usize {
  return load<usize>(tree, 4 * words.HEADER_IDS);
}

/** The address of a place in the exchange. */
export function addressOf(place: i32): usize {
  return EXCHANGE_AT + 8 * place;
}

export function read(place: i32): f64 {
  return load<f64>(addressOf(place));
}

export function write(place: i32, value: f64): void {
  store<f64>(addressOf(place), value);
}

/** One of the query's own numbers. */
export function given(place: i32): f64 {
  return read(GIVEN + place);
}
