// The Wasm memory that animation works in. A clip's keys may be far larger than the window, and a memory for each
// clip would soon use up the address space, so all share this one. It is reused until it is collected.

import { ARENA_START, createWorkspace, type Workspace } from '../../../bulk/workspace.ts';

/** Each half of the memory has at least this many bytes. Pages that are never touched cost nothing. */
const LEAST_HALF = 2 ** 21;
/** Kernels pass addresses as signed 32-bit numbers. */
const MOST_HALF = 2 ** 29;

/** Its first half holds the piece in hand, and its second the tables of the clips and skeletons in use. */
export class Scratch {
  readonly load: Workspace['load'];
  readonly half: number;
  readonly #buffer: ArrayBuffer;
  #tables = new WeakMap<Float32Array, number>();
  #tableBytes = 0;
  #next = ARENA_START;

  constructor({ load, buffer }: Workspace, half: number) {
    this.load = load;
    this.half = half;
    this.#buffer = buffer;
  }

  /** Frees the room that `take` has given. */
  reset(): this {
    this.#next = ARENA_START;
    return this;
  }

  /** Room for that many floats, and for a kernel to reach one vector past them. */
  take(length: number): Float32Array<ArrayBuffer> {
    const floats = new Float32Array(this.#buffer, this.#next, length);
    this.#next += (4 * length + 31) & ~15;
    return floats;
  }

  /** The address of a table that never changes, which is copied in if it is not there. */
  addressOf(table: Float32Array): number {
    let address = this.#tables.get(table);
    if (address !== undefined) return address;
    if (this.#tableBytes + table.byteLength > this.half) {
      this.#tables = new WeakMap();
      this.#tableBytes = 0;
    }
    address = ARENA_START + this.half + this.#tableBytes;
    new Uint8Array(this.#buffer).set(new Uint8Array(table.buffer), address);
    this.#tables.set(table, address);
    this.#tableBytes += (table.byteLength + 15) & ~15;
    return address;
  }
}

let kept: WeakRef<Scratch> | undefined;

/** Scratch with room to take that many floats and to hold several tables of that size, unless Wasm cannot run. */
export function scratchFor(floats: number, tableBytes = 0): Scratch | undefined {
  const needed = Math.max(LEAST_HALF, 4 * floats + 1024, 4 * tableBytes);
  const known = kept?.deref();
  if (known && known.half >= needed) return known.reset();
  const half = 2 ** Math.ceil(Math.log2(needed));
  const workspace = half <= MOST_HALF && createWorkspace(2 * half);
  if (!workspace) return undefined;
  const scratch = new Scratch(workspace, half);
  kept = new WeakRef(scratch);
  return scratch;
}
