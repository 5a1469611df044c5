// How streams reach a kernel: in place if they are in its arena, and else through the window, a piece at a time.

import { copyElements, copyRun } from '../arrays/copy.ts';
import { type ItemArray, packingOf } from '../arrays/packing.ts';
import { type ArrayStream, isShorts } from '../arrays/streams.ts';
import { ARENA_START, type Workspace } from './workspace.ts';

/** Up to this many items between elements, one copy of them and all that lies between beats picking them out. */
export const WIDEST_GAP = 16;

export const VECTOR_BYTES = 16;

function roundToVectors(bytes: number): number {
  return (bytes + VECTOR_BYTES - 1) & -VECTOR_BYTES;
}

/** How a kernel reaches one input. */
export interface InputStage {
  /** From one element to the next as the kernel sees them, in bytes. */
  readonly stride: number;
  /** The bytes of the window that each element takes. */
  readonly footprint: number;
  /** Takes room for `count` elements in the window at `address`, and gives the address after it. */
  reserve(address: number, count: number): number;
  /** Makes `count` elements, from `first` on, ready for a kernel to read, and gives their address. */
  read(first: number, count: number): number;
}

/** The stage of an evenly spaced stream, which may also be an output. */
export class Stage implements InputStage {
  readonly stride: number;
  readonly footprint: number;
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
    const ownsGaps = !written || (!amongOthers && memory instanceof ArrayBuffer);
    // The gaps of an output are copied twice, in and out.
    const takesGaps = ownsGaps && (stride - width) * (written ? 2 : 1) <= WIDEST_GAP;
    this.#stream = stream;
    this.#step = resident || takesGaps || stride === 0 ? stride : width;
    this.stride = (4 * unit * this.#step) | 0;
    this.footprint = resident ? 0 : this.stride;
    if (!resident)
      this.#heap = isShorts(stream) ? shorts : packingOf(type).arrayType === Float32Array ? floats : words;
  }

  reserve(address: number, count: number): number {
    this.#address = address;
    return this.#heap ? address + roundToVectors(count * this.footprint || 4 * this.#stream.width) : address;
  }

  /** The address that a kernel uses for element `first`. */
  addressOf(first: number): number {
    const { data, offset, unit } = this.#stream;
    return this.#heap ? this.#address : (data.byteOffset + 4 * unit * offset + first * this.stride) | 0;
  }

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
    const { data, offset, stride, width } = this.#stream;
    const inside = (this.#address / heap.BYTES_PER_ELEMENT) | 0;
    const outside = offset + first * stride;
    if (this.#step === stride) {
      // The elements are as far apart on both sides, so they are copied as one run, with whatever lies between them.
      const length = (count - 1) * stride + width;
      if (inward) copyRun(data, outside, heap, inside, length);
      else copyRun(heap, inside, data, outside, length);
    } else {
      const packed = { data: heap, offset: inside, stride: width };
      const spread = { data, offset: outside, stride };
      copyElements(inward ? spread : packed, inward ? packed : spread, width, count);
    }
  }
}

/** Room for rounding up, and for broadcast elements. */
const SPARE_BYTES = 256;

/** How many elements of `bytes` each fit in the window from `address` on, in whole groups of four. */
export function capacity(address: number, bytes: number): number {
  return 4 * Math.floor((ARENA_START - SPARE_BYTES - address) / (4 * bytes));
}
