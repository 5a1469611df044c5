import type { ArrayStream } from '../arrays/streams.ts';
import { type ItemArray, packingOf } from '../arrays/packing.ts';
import { ARENA_START, type Workspace } from './workspace.ts';

/** Up to this stride, one copy of the elements and all that lies between them beats picking them out. */
const WIDEST_SPAN = 32;
/** Making a view takes longer than copying this many items one by one. */
const SHORT_COPY = 16;

/** How a kernel reaches one stream: where it is, if that is the workspace's arena, or else through the window. */
export class Stage {
  /** From one element to the next as the kernel sees them, in bytes. */
  readonly stride: number;
  /** The bytes of the window that each element takes. */
  readonly footprint: number;
  // A minifier shortens these names, and every function's bundle has this class.
  readonly #stream: ArrayStream;
  /** The workspace's memory in the stream's own type, unless the stream is used in place. */
  readonly #heap: ItemArray | undefined;
  /** From one element to the next as the kernel sees them, in items. If it is the stream's own, gaps are copied too. */
  readonly #step: number;
  #address = 0;

  /** `amongOthers` says that the call has other outputs, which may lie in this one's gaps. */
  constructor(workspace: Workspace, stream: ArrayStream, written = false, amongOthers = false) {
    const { memory, stride, width, type, unit } = stream;
    const { buffer, floats, words, shorts } = workspace;
    const resident = memory === buffer;
    // Writing the gaps back could undo another output, or another thread's work on them.
    const spans = stride <= WIDEST_SPAN && (!written || (!amongOthers && memory instanceof ArrayBuffer));
    this.#stream = stream;
    this.#step = resident || spans ? stride : width;
    this.stride = (4 * unit * this.#step) | 0;
    this.footprint = resident ? 0 : this.stride;
    if (!resident)
      this.#heap = unit < 1 ? shorts : packingOf(type).arrayType === Float32Array ? floats : words;
  }

  /** Takes room for `count` elements in the window at `address`, and gives the address after it. */
  reserve(address: number, count: number): number {
    this.#address = address;
    return this.#heap ? address + (((count * this.footprint || 4 * this.#stream.width) + 15) & ~15) : address;
  }

  /** The address that a kernel uses for element `first`. */
  addressOf(first: number): number {
    const { data, offset, unit } = this.#stream;
    return this.#heap ? this.#address : (data.byteOffset + 4 * unit * offset + first * this.stride) | 0;
  }

  /** Makes `count` elements, from `first` on, ready for a kernel to read, and gives their address. */
  read(first: number, count: number): number {
    this.#copy(first, count, true);
    return this.addressOf(first);
  }

  /** Makes room ready for a kernel to write, and gives its address. Gaps are read, since `write` puts them back. */
  open(first: number, count: number): number {
    return this.#step > this.#stream.width ? this.read(first, count) : this.addressOf(first);
  }

  /** Hands what a kernel wrote to the stream. */
  write(first: number, count: number): void {
    this.#copy(first, count, false);
  }

  #copy(first: number, count: number, inward: boolean): void {
    const heap = this.#heap;
    if (!heap) return;
    const { data, offset, stride, width, unit } = this.#stream;
    const step = this.#step;
    const from = inward ? data : heap;
    const to = inward ? heap : data;
    // It is one run, gaps and all, or else a run for each element.
    const length = step === stride ? (count - 1) * stride + width : width;
    for (let run = 0; run < (step === stride ? 1 : count); run++) {
      const outside = offset + (first + run) * stride;
      const inside = (this.#address >> (unit < 1 ? 1 : 2)) + run * step;
      const start = inward ? outside : inside;
      const at = inward ? inside : outside;
      if (length === from.length) to.set(from, at);
      else if (length > SHORT_COPY) to.set(from.subarray(start, start + length), at);
      else for (let i = 0; i < length; i++) to[at + i] = from[start + i];
    }
  }
}

/** Room for rounding up, and for broadcast elements. */
const SPARE_BYTES = 256;

/** How many elements of `bytes` each fit in the window from `address` on, in whole groups of four. */
export function capacity(address: number, bytes: number): number {
  return 4 * Math.floor((ARENA_START - SPARE_BYTES - address) / (4 * bytes));
}
