// The steps of a counting sort, on four keys at a time. A table has a u32 for each digit, which first counts the bytes
// of that digit's items and then becomes a cursor: the address at which the next of them goes.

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

/** Adds `step` to each of four entries. Lanes are slow to extract, so this and the others take them two at a time. */
export function tally(entries: v128, step: u32): void {
  const first: u64 = i64x2.extract_lane(entries, 0);
  const second: u64 = i64x2.extract_lane(entries, 1);
  advance(u32(first), step);
  advance(u32(first >> 32), step);
  advance(u32(second), step);
  advance(u32(second >> 32), step);
}

/** Stores each of four words where its cursor points. */
export function appendWords(cursors: v128, words: v128): void {
  const first: u64 = i64x2.extract_lane(cursors, 0);
  const second: u64 = i64x2.extract_lane(cursors, 1);
  v128.store32_lane(advance(u32(first), 4), words, 0);
  v128.store32_lane(advance(u32(first >> 32), 4), words, 1);
  v128.store32_lane(advance(u32(second), 4), words, 2);
  v128.store32_lane(advance(u32(second >> 32), 4), words, 3);
}

/** Stores each of four pairs where its cursor points. If `indirect`, the entries hold the addresses of the cursors. */
export function appendPairs(entries: v128, firstPairs: v128, secondPairs: v128, indirect: bool): void {
  const first: u64 = i64x2.extract_lane(entries, 0);
  const second: u64 = i64x2.extract_lane(entries, 1);
  const a = indirect ? load<u32>(u32(first)) : u32(first);
  const b = indirect ? load<u32>(u32(first >> 32)) : u32(first >> 32);
  const c = indirect ? load<u32>(u32(second)) : u32(second);
  const d = indirect ? load<u32>(u32(second >> 32)) : u32(second >> 32);
  v128.store64_lane(advance(a, 8), firstPairs, 0);
  v128.store64_lane(advance(b, 8), firstPairs, 1);
  v128.store64_lane(advance(c, 8), secondPairs, 0);
  v128.store64_lane(advance(d, 8), secondPairs, 1);
}

/** Sets the counts of a digit of that many bits to zero. */
export function clear(table: u32, bits: u32): void {
  memory.fill(table, 0, max<u32>(16, 4 << bits));
}

/** Turns the counts into cursors, for items that are laid end to end from `address` on. */
export function toCursors(table: u32, bits: u32, address: u32): void {
  const zero = i32x4.splat(0);
  let start = i32x4.splat(address);
  for (let at = table, end = table + (4 << bits); at < end; at += 16) {
    const sizes = v128.load(at);
    const twos = i32x4.add(sizes, v128.shuffle<u32>(zero, sizes, 3, 4, 5, 6));
    const ends = i32x4.add(start, i32x4.add(twos, v128.shuffle<u32>(zero, twos, 2, 3, 4, 5)));
    v128.store(at, i32x4.sub(ends, sizes));
    start = v128.shuffle<u32>(ends, ends, 3, 3, 3, 3);
  }
}
