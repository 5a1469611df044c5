// The words that the CPU sends for one render. They go in one write when it ends, so a render inside it cannot replace them.

import type { Arena, Cursor, Page, Place } from './arena.ts';

export class Uploads {
  cursor: Cursor = [];
  private readonly arena: Arena;
  private readonly staged = new WeakMap<Page, Uint32Array<ArrayBuffer>>();

  constructor(arena: Arena) {
    this.arena = arena;
  }

  /** Where a copy of the data as they are now will be. */
  add({ buffer, byteOffset, byteLength }: ArrayBufferView): Place {
    const words = new Uint32Array(buffer, byteOffset, byteLength / 4);
    const place = this.arena.take(this.cursor, words.length);
    let staged = this.staged.get(place.page);
    if (!staged) this.staged.set(place.page, (staged = new Uint32Array(place.page.words)));
    staged.set(words, place.start);
    return place;
  }

  /** Writes all that was added, and is then ready for another render. */
  write(queue: GPUQueue): void {
    this.cursor.forEach((taken, i) => {
      const page = this.arena.pages[i];
      if (taken > 0) queue.writeBuffer(page.buffer, 0, this.staged.get(page)!, 0, taken);
    });
    this.cursor = [];
  }
}
