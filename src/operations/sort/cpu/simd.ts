// Turns keys of each type into u32s of the same order for buckets.ts, in memory that is borrowed for the call.

import { packingOf } from '../../../arrays/packing.ts';
import { pieceOf } from '../../../arrays/pieces.ts';
import { gather } from '../../../arrays/streams.ts';
import { borrow, type WasmBlock } from '../../../bulk/allocator.ts';
import { f32 } from '../../../layout/primitives.ts';
import { BucketSorter, toGroups } from './buckets.ts';
import type { Ordering, TakeOrder } from './ordering.ts';
import { narrowDoubles, orderDoubles, orderKeys, settleTies } from './simd.generated.ts';

/** Keys come in this many at a time, so that they are still in the cache when the first kernel reads them. */
const PIECE_KEYS = 8192;
/** A piece of 32-bit keys goes to the start of the window, and their least and greatest come after it. */
const BOUNDS = 4 * PIECE_KEYS;
/** Besides what the buckets take, a key of f64 needs room for itself, its place in the order and its mark. */
const DOUBLE_BYTES = 8 + 4 + 1;
/** The least and the greatest key of f64, as u64s. */
const DOUBLE_BOUNDS_BYTES = 16;

function sortWords(block: WasmBlock, { keys, flip, ceiling }: Ordering, take: TakeOrder): void {
  const { load, buffer, words } = block.workspace;
  const sorter = new BucketSorter(block, keys.count);
  // Keys are copied as their own type, so that their bits are kept.
  const piece = new (packingOf(keys.type).arrayType)(buffer, 0, PIECE_KEYS);
  let least = Infinity;
  let most = 0;
  for (let first = 0; first < keys.count; first += PIECE_KEYS) {
    const given = Math.min(PIECE_KEYS, keys.count - first);
    gather(pieceOf(keys, first, given), 0, given, piece);
    // Padding with a key that is there already leaves the bounds as they are.
    words.fill(words[0], given, toGroups(given));
    const to = sorter.keys + 4 * first;
    load(orderKeys)(0, 4 * toGroups(given), to, Number(keys.type === f32), flip, ceiling, BOUNDS);
    least = Math.min(least, words[BOUNDS / 4]);
    most = Math.max(most, words[BOUNDS / 4 + 1]);
  }
  sorter.sort(least, most, take);
}

/** Sorts by the highest 32 bits in which the keys differ, which leaves few ties, and then settles those. */
function sortDoubles(block: WasmBlock, { keys, flip }: Ordering, take: TakeOrder): void {
  const { load, buffer } = block.workspace;
  const { count } = keys;
  const sorter = new BucketSorter(block, count);
  const bounds = sorter.end;
  const doubles = bounds + DOUBLE_BOUNDS_BYTES;
  const order = new Uint32Array(buffer, doubles + 8 * toGroups(count), count);
  const marks = order.byteOffset + order.byteLength;
  new Uint32Array(buffer, bounds, 4).set([-1, -1, 0, 0]);
  for (let first = 0; first < count; first += PIECE_KEYS) {
    const piece = new Float64Array(buffer, doubles + 8 * first, Math.min(PIECE_KEYS, count - first));
    gather(pieceOf(keys, first, piece.length), 0, piece.length, piece);
    load(orderDoubles)(piece.length, piece.byteOffset, flip & 1, bounds);
  }
  const most = load(narrowDoubles)(count, doubles, bounds, sorter.keys, marks) >>> 0;
  sorter.sort(0, most, (part, first) => order.set(part, first));
  load(settleTies)(count, order.byteOffset, doubles, marks, bounds, block.start, sorter.end);
  take(order, 0);
}

/** Hands the stable order of the keys to `take`, or gives false if there is no Wasm memory for them. */
export function sortWithSimd(ordering: Ordering, take: TakeOrder): boolean {
  const { keys, areDoubles } = ordering;
  const extra = areDoubles ? DOUBLE_BOUNDS_BYTES + DOUBLE_BYTES * toGroups(keys.count) : 0;
  const block = borrow(BucketSorter.bytesFor(keys.count) + extra);
  if (!block) return false;
  try {
    (areDoubles ? sortDoubles : sortWords)(block, ordering, take);
  } finally {
    block.release();
  }
  return true;
}
