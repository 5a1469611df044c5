// The steps of a sort of f64 keys, before and after that of their highest bits. `bounds` has the least key and the
// greatest, as u64s.

import { sortBucket } from './bucket.as';

/** Ties of up to this many keys are settled by insertion, and longer runs by their digits. */
const MOST_INSERTED: u32 = 24;

/** Replaces each key by a u64 of the same order, with −0 as 0 and NaN last, and widens the bounds around them. */
export function orderDoubles(count: u32, doubles: u32, descending: bool, bounds: u32): void {
  const flip: u64 = u64(descending ? i64.MAX_VALUE : i64.MIN_VALUE);
  let least = load<u64>(bounds);
  let most = load<u64>(bounds, 8);
  for (let at = doubles, end = doubles + 8 * count; at < end; at += 8) {
    const bits = load<i64>(at);
    const magnitude = bits & i64.MAX_VALUE;
    const signed = (magnitude ^ (bits >> 63)) - (bits >> 63);
    const isNan = magnitude > reinterpret<i64>(f64.POSITIVE_INFINITY);
    const key = select<u64>(u64.MAX_VALUE, u64(signed) ^ flip, isNan);
    store<u64>(at, key);
    least = min(least, key);
    most = max(most, key);
  }
  store<u64>(bounds, least);
  store<u64>(bounds, most, 8);
}

/** How many low bits a key loses, so that its distance from the least fits a u32. */
function droppedBits(bounds: u32): u64 {
  return u64(max<i64>(0, 32 - i64(clz(load<u64>(bounds, 8) - load<u64>(bounds)))));
}

/**
 * Stores the highest bits of each key's distance from the least at `keys`, and the lowest byte of those at `marks`.
 * Gives the greatest of them.
 */
export function narrowDoubles(count: u32, doubles: u32, bounds: u32, keys: u32, marks: u32): u32 {
  const least = load<u64>(bounds);
  const dropped = droppedBits(bounds);
  for (let i: u32 = 0; i < count; i++) {
    const key = u32((load<u64>(doubles + 8 * i) - least) >> dropped);
    store<u32>(keys + 4 * i, key);
    store<u8>(marks + i, key);
  }
  return u32((load<u64>(bounds, 8) - least) >> dropped);
}

/**
 * Lists the places in the order whose key may tie with the one before, and gives the end of that list. It looks at the
 * marks, since they stay in the cache where the keys would not.
 */
function listSuspects(count: u32, order: u32, marks: u32, suspects: u32): u32 {
  let before = load<u8>(marks + load<u32>(order));
  for (let place: u32 = 1; place < count; place++) {
    const mark = load<u8>(marks + load<u32>(order + 4 * place));
    store<u32>(suspects, place);
    suspects += 4 * u32(mark == before);
    before = mark;
  }
  return suspects;
}

/** Whether the suspect at that address is `place`, and its key does tie with the one before. */
function tiesAt(suspect: u32, place: u32, sorted: u32, dropped: u64): bool {
  if (load<u32>(suspect) != place) return false;
  return (load<u64>(sorted + 8 * place) ^ load<u64>(sorted + 8 * place - 8)) >> dropped == 0;
}

/** Sorts `count` keys at `sorted`, and the indices at `order` with them. */
function insertAll(count: u32, sorted: u32, order: u32): void {
  for (let i: u32 = 1; i < count; i++) {
    const key = load<u64>(sorted + 8 * i);
    const index = load<u32>(order + 4 * i);
    let to = i;
    for (; to > 0 && load<u64>(sorted + 8 * to - 8) > key; to--) {
      store<u64>(sorted + 8 * to, load<u64>(sorted + 8 * to - 8));
      store<u32>(order + 4 * to, load<u32>(order + 4 * to - 4));
    }
    store<u64>(sorted + 8 * to, key);
    store<u32>(order + 4 * to, index);
  }
}

/**
 * Finishes an `order` that is right but for the bits that `narrowDoubles` dropped. It overwrites the keys, and works
 * from `room` to `roomEnd`, which has 20 bytes for each of them and of their padding.
 */
export function settleTies(
  count: u32,
  order: u32,
  doubles: u32,
  marks: u32,
  bounds: u32,
  room: u32,
  roomEnd: u32,
): void {
  const least = load<u64>(bounds);
  const dropped = droppedBits(bounds);
  if (dropped == 0) return;
  const lowBits = u32((u64(1) << dropped) - 1);
  const indexBits: u32 = 32 - clz(count - 1);
  // The keys in their order, though only at the suspects and the places before them.
  const sorted = room;
  const spare = room + 8 * count;
  const suspects = roomEnd - 4 * count;
  const suspectsEnd = listSuspects(count, order, marks, suspects);
  // These loads miss the cache. In a loop with no branch, many of them are in flight at once.
  for (let at = suspects; at < suspectsEnd; at += 4) {
    const place = load<u32>(at);
    store<u64>(sorted + 8 * place - 8, load<u64>(doubles + 8 * load<u32>(order + 4 * place - 4)) - least);
    store<u64>(sorted + 8 * place, load<u64>(doubles + 8 * load<u32>(order + 4 * place)) - least);
  }
  for (let at = suspects; at < suspectsEnd; at += 4) {
    const place = load<u32>(at);
    const key = load<u64>(sorted + 8 * place);
    if (key >= load<u64>(sorted + 8 * place - 8)) continue;
    // Two keys are out of order, so they are in a run of ties, which is sorted as a whole.
    let first = place - 1;
    for (let back = at - 4; back >= suspects && tiesAt(back, first, sorted, dropped); back -= 4) first--;
    let end = place + 1;
    for (; at + 4 < suspectsEnd && tiesAt(at + 4, end, sorted, dropped); at += 4) end++;
    const length = end - first;
    if (length <= MOST_INSERTED) insertAll(length, sorted + 8 * first, order + 4 * first);
    else {
      for (let i: u32 = 0; i < length; i++) {
        store<u32>(doubles + 8 * i, load<u32>(order + 4 * (first + i)));
        store<u32>(doubles + 8 * i, load<u32>(sorted + 8 * (first + i)) & lowBits, 4);
      }
      const settled = sortBucket(length, doubles, 0, lowBits, indexBits, spare, suspects - spare);
      memory.copy(order + 4 * first, settled, 4 * length);
    }
  }
}
