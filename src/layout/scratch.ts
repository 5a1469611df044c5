// A write is put together in scratch memory and copied to its target only when all of it has been checked.
// One pass and a copy is faster than a pass to check and a pass to write, and a value may then be a view of
// the very bytes that it replaces.

import type { Views } from './locate.ts';

/** `set` cannot copy part of an array without a new view, so the stage keeps a view of each block. */
const BLOCK_BYTES = 2048;
/** A larger stage is left to the garbage collector between writes. */
const KEPT_BYTES = 2 ** 24;

export class Stage {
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

let kept: Stage | undefined;
let large: WeakRef<Stage> | undefined;
let writesUnderWay = 0;

/** A stage of at least `size` bytes. A write from inside a getter of another write gets one of its own. */
export function takeStage(size: number): Stage {
  const nested = writesUnderWay > 0;
  let stage = nested ? undefined : size > KEPT_BYTES ? large?.deref() : kept;
  if (!stage || 4 * stage.words.length < size) {
    stage = new Stage(2 ** Math.ceil(Math.log2(Math.max(size, BLOCK_BYTES))));
    if (size > KEPT_BYTES && !nested) large = new WeakRef(stage);
    else if (!nested) kept = stage;
  }
  writesUnderWay++;
  return stage;
}

export function releaseStage(): void {
  writesUnderWay--;
}
