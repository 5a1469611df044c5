// The memory that the CPU sorts in, with the kernel that sorts it or, where Wasm is refused, a plain loop.

import { ARENA_START, createWorkspace } from '../../bulk/workspace.ts';
import { sortKeys } from './simd.generated.ts';

export interface Sorter {
  /** Room for the bits of the keys. */
  readonly words: Uint32Array;
  /** What a sort of f64 keys needs besides, once there has been one. */
  spare?: Uint32Array;
  /** Replaces the first `count` words by their stable order. `flip` is from `flipOf`. */
  sort(count: number, floats: boolean, flip: number): void;
}

/** What `sortKeys` needs for its tables. */
const TABLE_BYTES = 1 << 17;
/** The kernel takes 20 bytes for each key, and its addresses are signed 32-bit numbers. */
const MOST_SIMD_KEYS = 100_000_000;

function createSimdSorter(capacity: number): Sorter | undefined {
  // The kernel writes its padding past the keys.
  const keyBytes = 4 * capacity + 32;
  const workspace = capacity <= MOST_SIMD_KEYS && createWorkspace(TABLE_BYTES + 5 * keyBytes);
  if (!workspace) return undefined;
  const keys = ARENA_START + TABLE_BYTES;
  const kernel = workspace.load(sortKeys);
  return {
    words: new Uint32Array(workspace.buffer, keys, capacity),
    sort: (count, floats, flip) =>
      kernel(count, +floats, flip, keys, keys + keyBytes, keys + 3 * keyBytes, ARENA_START),
  };
}

/** A u32 in the order of a key. Negating a negative float's magnitude makes it a signed integer, and ties −0 with +0. */
function orderedKey(bits: number, floats: boolean, flip: number): number {
  if (!floats) return bits ^ flip;
  const magnitude = bits & 0x7fffffff;
  return magnitude > 0x7f800000 ? -1 : (bits === magnitude ? magnitude : -magnitude) ^ flip;
}

const DIGIT_BITS = 11;
const DIGIT_MASK = (1 << DIGIT_BITS) - 1;

/** Moves pairs of a key and an index into the stable order of one digit. */
function sortByDigit(
  from: Int32Array,
  to: Int32Array,
  count: number,
  shift: number,
  starts: Uint32Array,
): void {
  starts.fill(0);
  for (let at = 0; at < 2 * count; at += 2) starts[((from[at] >>> shift) & DIGIT_MASK) + 1] += 2;
  for (let digit = 1; digit <= DIGIT_MASK; digit++) starts[digit] += starts[digit - 1];
  for (let at = 0; at < 2 * count; at += 2) {
    const end = (starts[(from[at] >>> shift) & DIGIT_MASK] += 2);
    to[end - 2] = from[at];
    to[end - 1] = from[at + 1];
  }
}

export function createPlainSorter(capacity: number): Sorter {
  const words = new Uint32Array(capacity);
  const halves = [new Int32Array(2 * capacity), new Int32Array(2 * capacity)];
  const starts = new Uint32Array(DIGIT_MASK + 2);
  return {
    words,
    sort(count, floats, flip) {
      const [pairs, sorted] = halves;
      for (let i = 0; i < count; i++) {
        pairs[2 * i] = orderedKey(words[i], floats, flip);
        pairs[2 * i + 1] = i;
      }
      for (let pass = 0; pass < 3; pass++)
        sortByDigit(halves[pass & 1], halves[~pass & 1], count, pass * DIGIT_BITS, starts);
      for (let i = 0; i < count; i++) words[i] = sorted[2 * i + 1];
    },
  };
}

/** Weak, so that a program which sorted once does not hold that memory for good. */
let kept: WeakRef<Sorter> | undefined;

/** A sorter with room for `count` keys. Later calls reuse it, and it has room to spare for counts that creep upward. */
export function sorterFor(count: number): Sorter {
  let sorter = kept?.deref();
  if (!sorter || sorter.words.length < count) {
    const capacity = 1024 * Math.ceil((1.25 * count) / 1024);
    sorter = createSimdSorter(capacity) ?? createPlainSorter(capacity);
    kept = new WeakRef(sorter);
  }
  return sorter;
}
