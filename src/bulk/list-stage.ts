import { copyRun } from '../arrays/copy.ts';
import { WIDEST_PACKED } from '../arrays/packing.ts';
import type { ArrayStream } from '../arrays/streams.ts';
import { pickElements } from './simd.generated.ts';
import { type InputStage, VECTOR_BYTES } from './window.ts';
import type { Workspace } from './workspace.ts';

/**
 * How a kernel reaches a listed stream, whose array is packed and in the workspace. It reads wide elements where they
 * are, through the list. A narrow one takes no longer to move than to look up, so those are picked into the window.
 */
export class ListStage implements InputStage {
  /** For wide elements, it is minus the address of the list. */
  stride = VECTOR_BYTES;
  readonly footprint: number;
  readonly #workspace: Workspace;
  readonly #stream: ArrayStream;
  readonly #isWide: boolean;
  #list = 0;
  #picked = 0;

  constructor(workspace: Workspace, stream: ArrayStream) {
    this.#workspace = workspace;
    this.#stream = stream;
    this.#isWide = stream.width > WIDEST_PACKED;
    this.footprint = this.#isWide ? 4 : 4 + VECTOR_BYTES;
  }

  reserve(address: number, count: number): number {
    this.#list = address;
    this.#picked = address + 4 * count;
    if (this.#isWide) this.stride = -address;
    return address + count * this.footprint;
  }

  read(first: number, count: number): number {
    const { data, offset, width, list } = this.#stream;
    const { words, load } = this.#workspace;
    const table = data.byteOffset + 4 * offset;
    const at = this.#list / 4;
    // The lanes past the last element must name one too.
    words.fill(0, at + count, at + ((count + 3) & ~3));
    copyRun(list!, first, words, at, count);
    if (this.#isWide) return table;
    load(pickElements)(count, this.#picked, table, 4 * width, this.#list);
    return this.#picked;
  }
}
