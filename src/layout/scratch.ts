// A write is put together in scratch memory and copied to its target only when all of it has been checked.
// One pass and a copy is faster than a pass to check and a pass to write, and a value may then be a view of
// the very bytes that it replaces.

import type { Views } from './locate.ts';

/** `set` cannot copy part of an array without a new view, so this keeps a view of each block. */
const BLOCK_BYTES = 2048;
/** More scratch memory than this is left to the garbage collector between writes. */
const KEPT_BYTES = 2 ** 24;

export class Scratch {
  readonly floats: Float32Array;
  readonly words: Int32Array;
  readonly halves: Uint16Array;
  private readonly blocks: Uint8Array[] = [];

  constructor(bytes: number) {
    const buffer = new ArrayBuffer(bytes);
    this.floats = new Float32Array(buffer);
    this.words = new Int32Array(buffer);
    this.halves = new Uint16Array(buffer);
  }

  copyTo({ bytes, view }: Views, start: number, size: number): void {
    const { blocks, words, halves } = this;
    let at = 0;
    for (let i = 0; at + BLOCK_BYTES <= size; i++, at += BLOCK_BYTES)
      bytes.set((blocks[i] ??= new Uint8Array(words.buffer, at, BLOCK_BYTES)), start + at);
    for (; at + 4 <= size; at += 4) view.setInt32(start + at, words[at >> 2], true);
    if (at < size) view.setUint16(start + at, halves[at >> 1], true);
  }
}

let kept: Scratch | undefined;
let large: WeakRef<Scratch> | undefined;
let writesUnderWay = 0;

/** Scratch memory of at least `size` bytes. A write from inside a getter of another write gets its own. */
export function takeScratch(size: number): Scratch {
  const nested = writesUnderWay > 0;
  let scratch = nested ? undefined : size > KEPT_BYTES ? large?.deref() : kept;
  if (!scratch || 4 * scratch.words.length < size) {
    scratch = new Scratch(2 ** Math.ceil(Math.log2(Math.max(size, BLOCK_BYTES))));
    if (size > KEPT_BYTES && !nested) large = new WeakRef(scratch);
    else if (!nested) kept = scratch;
  }
  writesUnderWay++;
  return scratch;
}

export function releaseScratch(): void {
  writesUnderWay--;
}
