// Loads and stores of four elements that are `stride` bytes apart.

import { ws, xs, ys, zipHigh, zipLow, zs } from './lanes.as';

/** The address of element `i` of an input that may be listed, and whose elements take that many bytes. */
export function elementAt(at: usize, stride: i32, i: i32, bytes: usize): usize {
  if (stride < 0) return at + bytes * load<u32>(4 * i - stride);
  return at + i * stride;
}

export function loadWords(at: usize, stride: usize): v128 {
  if (stride == 4) return v128.load(at);
  const two = v128.load32_lane(at + stride, v128.load32_zero(at), 1);
  return v128.load32_lane(at + 3 * stride, v128.load32_lane(at + 2 * stride, two, 2), 3);
}

export function storeWords(at: usize, stride: usize, words: v128): void {
  if (stride == 4) v128.store(at, words);
  else {
    v128.store32_lane(at, words, 0);
    v128.store32_lane(at + stride, words, 1);
    v128.store32_lane(at + 2 * stride, words, 2);
    v128.store32_lane(at + 3 * stride, words, 3);
  }
}

/** Four 16-bit numbers, each widened to its lane. */
export function loadShorts(at: usize, stride: usize): v128 {
  if (stride == 2) return v128.load16x4_u(at);
  return i32x4(load<u16>(at), load<u16>(at + stride), load<u16>(at + 2 * stride), load<u16>(at + 3 * stride));
}

export function storeShorts(at: usize, stride: usize, words: v128): void {
  if (stride == 2) v128.store64_lane(at, i16x8.narrow_i32x4_u(words, words), 0);
  else {
    v128.store16_lane(at, words, 0);
    v128.store16_lane(at + stride, words, 2);
    v128.store16_lane(at + 2 * stride, words, 4);
    v128.store16_lane(at + 3 * stride, words, 6);
  }
}

/** Two elements of two words each, side by side. */
export function loadPairs(at: usize, stride: usize): v128 {
  return stride == 8 ? v128.load(at) : v128.load64_lane(at + stride, v128.load64_zero(at), 1);
}

function storePairs(at: usize, stride: usize, pairs: v128): void {
  v128.store64_lane(at, pairs, 0);
  v128.store64_lane(at + stride, pairs, 1);
}

/** The first three lanes, as one element. */
export function storeTriple(at: usize, xyz: v128): void {
  v128.store64_lane(at, xyz, 0);
  v128.store32_lane(at, xyz, 2, 8);
}

// These take a vector for each component.

function storeVec2s(at: usize, stride: usize, x: v128, y: v128): void {
  storePairs(at, stride, zipLow(x, y));
  storePairs(at + 2 * stride, stride, zipHigh(x, y));
}

export function storeVec3s(at: usize, stride: usize, x: v128, y: v128, z: v128): void {
  storeVec2s(at, stride, x, y);
  storeWords(at + 8, stride, z);
}

export function storeVec4s(at: usize, stride: usize, x: v128, y: v128, z: v128, w: v128): void {
  v128.store(at, xs(x, y, z, w));
  v128.store(at + stride, ys(x, y, z, w));
  v128.store(at + 2 * stride, zs(x, y, z, w));
  v128.store(at + 3 * stride, ws(x, y, z, w));
}
