// The steps of a counting sort, on four keys at a time. A table has a u32 for each digit, which first counts the bytes
// of that digit's items and then becomes a cursor: the address at which the next of them goes.

import { runningSums } from '../../../bulk/lanes.as';

/** The addresses of four digits' entries in a table. */
export function entriesOf(table: u32, digits: v128): v128 {
  return i32x4.add(i32x4.splat(table), i32x4.shl(digits, 2));
}

/** Adds `step` to the u32 at `at`, and gives what it was. */
export function advance(at: u32, step: u32): u32 {
  const value = load<u32>(at);
  store<u32>(at, value + step);
  return value;
}

/** Adds `step` to each of four entries. Lanes are slow to extract, so it takes them two at a time. */
export function tally(entries: v128, step: u32): void {
  const first: u64 = i64x2.extract_lane(entries, 0);
  const second: u64 = i64x2.extract_lane(entries, 1);
  advance(u32(first), step);
  advance(u32(first >> 32), step);
  advance(u32(second), step);
  advance(u32(second >> 32), step);
}

/** Stores each of four pairs where its cursor points. */
export function appendPairs(cursors: v128, firstPairs: v128, secondPairs: v128): void {
  v128.store64_lane(advance(i32x4.extract_lane(cursors, 0), 8), firstPairs, 0);
  v128.store64_lane(advance(i32x4.extract_lane(cursors, 1), 8), firstPairs, 1);
  v128.store64_lane(advance(i32x4.extract_lane(cursors, 2), 8), secondPairs, 0);
  v128.store64_lane(advance(i32x4.extract_lane(cursors, 3), 8), secondPairs, 1);
}

/** Sets the counts of a digit of that many bits to zero. */
export function clear(table: u32, bits: u32): void {
  memory.fill(table, 0, max<u32>(32, 4 << bits));
}

/** Turns the counts into cursors, for items that are laid end to end from `address` on. */
export function toCursors(table: u32, bits: u32, address: u32): void {
  let start = i32x4.splat(address);
  for (let at = table, end = table + (4 << bits); at < end; at += 32) {
    const second = v128.load(at, 16);
    const first = v128.load(at);
    const middle = i32x4.add(start, runningSums(first));
    const ends = i32x4.add(v128.shuffle<u32>(middle, middle, 3, 3, 3, 3), runningSums(second));
    v128.store(at, i32x4.sub(middle, first));
    v128.store(at, i32x4.sub(ends, second), 16);
    start = v128.shuffle<u32>(ends, ends, 3, 3, 3, 3);
  }
}
