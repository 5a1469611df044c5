import { type ArrayStream, gather, scatter } from '../arrays/streams.ts';
import { type ItemArray, packingOf } from '../arrays/packing.ts';
import { ARENA_START, type Workspace } from './workspace.ts';

/** Up to this stride, one copy of the elements and all that lies between them beats picking them out. */
const WIDEST_SPAN = 32;

function copy(from: ItemArray, start: number, length: number, to: ItemArray, at: number): void {
  if (length === from.length) to.set(from, at);
  // Making a view takes longer than a short copy.
  else if (length <= 16) for (let i = 0; i < length; i++) to[at + i] = from[start + i];
  else to.set(from.subarray(start, start + length), at);
}

/** How a kernel reaches one stream: where it is, if that is the workspace's arena, or else through the window. */
export class Stage {
  /** From one element to the next as the kernel sees them, in bytes. */
  readonly stride: number;
  /** The bytes of the window that each element takes. */
  readonly footprint: number;
  private readonly stream: ArrayStream;
  /** The workspace's memory in the stream's own type, unless the stream is used in place. */
  private readonly heap: ItemArray | undefined;
  private readonly itemBytes: number;
  /** Whether the gaps between elements are copied too. */
  private readonly spans: boolean;
  private address = 0;

  /** `amongOthers` says that the call has other outputs, which may lie in this one's gaps. */
  constructor(workspace: Workspace, stream: ArrayStream, written = false, amongOthers = false) {
    const { data, memory, stride, width, type } = stream;
    const resident = memory === workspace.buffer;
    const itemBytes = data.BYTES_PER_ELEMENT;
    // Writing the gaps back could undo another output, or another thread's work on them.
    const spans =
      resident ||
      stride <= width ||
      (stride <= WIDEST_SPAN && (!written || (!amongOthers && memory instanceof ArrayBuffer)));
    const { floats, words, shorts } = workspace;
    this.stride = itemBytes * (spans ? stride : width);
    this.footprint = resident ? 0 : this.stride;
    this.stream = stream;
    this.heap = resident
      ? undefined
      : itemBytes === 2
        ? shorts
        : packingOf(type).arrayType === Float32Array
          ? floats
          : words;
    this.itemBytes = itemBytes;
    this.spans = spans;
  }

  /** Takes room for `count` elements in the window at `address`, and gives the address after it. */
  reserve(address: number, count: number): number {
    this.address = address;
    return this.heap ? address + (((count * this.footprint || 4 * this.stream.width) + 15) & ~15) : address;
  }

  /** The address that a kernel uses for element `first`. */
  addressOf(first: number): number {
    const { data, offset, stride } = this.stream;
    return this.heap ? this.address : data.byteOffset + this.itemBytes * (offset + first * stride);
  }

  /** Makes `count` elements, from `first` on, ready for a kernel to read, and gives their address. */
  read(first: number, count: number): number {
    const { heap, stream } = this;
    if (heap) {
      const { data, offset, stride, width } = stream;
      const at = this.address / this.itemBytes;
      if (this.spans) copy(data, offset + first * stride, (count - 1) * stride + width, heap, at);
      else gather(stream, first, count, heap.subarray(at));
    }
    return this.addressOf(first);
  }

  /** Makes room ready for a kernel to write, and gives its address. Gaps are read, since `write` puts them back. */
  open(first: number, count: number): number {
    return this.spans && this.stream.stride > this.stream.width
      ? this.read(first, count)
      : this.addressOf(first);
  }

  /** Hands what a kernel wrote to the stream. */
  write(first: number, count: number): void {
    const { heap, stream } = this;
    if (!heap) return;
    const { data, offset, stride, width } = stream;
    const at = this.address / this.itemBytes;
    if (this.spans) copy(heap, at, (count - 1) * stride + width, data, offset + first * stride);
    else scatter(stream, first, count, heap.subarray(at));
  }
}

/** Room for rounding up, and for broadcast elements. */
const SPARE_BYTES = 256;

/** How many elements of `bytes` each fit in the window from `address` on, in whole groups of four. */
export function capacity(address: number, bytes: number): number {
  return 4 * Math.floor((ARENA_START - SPARE_BYTES - address) / (4 * bytes));
}
