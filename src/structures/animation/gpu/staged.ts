import type { Context } from '../../../compute/context.ts';
import { COPY_DST, COPY_SRC, STORAGE } from '../../../compute/flags.ts';

/** A buffer of equal records and its copy on the CPU. Any number of edits go up in one write. */
export class StagedRecords {
  readonly buffer: GPUBuffer;
  readonly floats: Float32Array<ArrayBuffer>;
  readonly #queue: GPUQueue;
  readonly #words: number;
  /** The run of records that holds all the edited ones. */
  #first = Infinity;
  #end = 0;

  constructor(context: Context, name: string, count: number, words: number) {
    this.floats = new Float32Array(count * words);
    this.buffer = context.createBuffer(name, this.floats.byteLength, STORAGE | COPY_SRC | COPY_DST);
    this.#queue = context.device.queue;
    this.#words = words;
  }

  /** Notes that a record is edited, and gives the index of its first word. */
  edit(index: number): number {
    this.#first = Math.min(this.#first, index);
    this.#end = Math.max(this.#end, index + 1);
    return index * this.#words;
  }

  /** Says whether there were any edits to write. */
  upload(): boolean {
    if (this.#end === 0) return false;
    const start = this.#first * this.#words;
    this.#queue.writeBuffer(this.buffer, 4 * start, this.floats, start, this.#end * this.#words - start);
    this.#first = Infinity;
    this.#end = 0;
    return true;
  }
}
