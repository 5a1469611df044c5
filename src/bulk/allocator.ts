// The one source of Wasm memory for structures and for working space. A browser allows only about a hundred memories,
// so small blocks share them, in slabs.
//
// Nothing here keeps a slab alive but its blocks, and being the newest of its pool. In particular a slab has no WeakRef
// until room in it is released, since a WeakRef holds its target until the job ends, and a loop that builds and drops
// structures would then keep them all.

import { ARENA_START, createWorkspace, MAX_ARENA_BYTES, type Workspace } from './workspace.ts';

/** A range of memory, with anything in it. */
export interface Block {
  /** What runs kernels on it. There is none where Wasm cannot run or its memory was refused: use a plain loop then. */
  readonly workspace: Workspace | undefined;
  readonly buffer: ArrayBuffer;
  /** Its address in `buffer`, which is a multiple of 128. */
  readonly start: number;
  readonly byteLength: number;
  /** Hands the memory to the next block that needs it. Stop using it first. A second call does nothing. */
  release(): void;
}

interface Range {
  start: number;
  end: number;
}

const ALIGNMENT = 128;
/** Pages that are never written cost nothing, so a slab with one small block is small too. */
const SHARED_SLAB_BYTES = 2 ** 24;
/** A larger block has a slab to itself, so that the system gets its memory back whatever else lives on. */
const MOST_SHARED_BYTES = SHARED_SLAB_BYTES / 2;

class Slab {
  readonly workspace: Workspace;
  /** The ranges that are not in use, in order. */
  readonly #free: Range[];
  readonly #onRoom: (slab: Slab) => void;
  /** It is the slab's own, so it does not keep the slab alive. */
  readonly #dropped = new FinalizationRegistry<Range>((range) => this.#giveBack(range));

  constructor(workspace: Workspace, bytes: number, onRoom: (slab: Slab) => void) {
    this.workspace = workspace;
    this.#free = [{ start: ARENA_START, end: ARENA_START + bytes }];
    this.#onRoom = onRoom;
  }

  /** The first room that fits. If `watched`, it is also released when its block is collected. */
  take(byteLength: number, watched: boolean): Block | undefined {
    const at = this.#free.findIndex(({ start, end }) => end - start >= byteLength);
    if (at < 0) return undefined;
    const room = this.#free[at];
    const range = { start: room.start, end: room.start + byteLength };
    room.start = range.end;
    if (room.start === room.end) this.#free.splice(at, 1);
    const { workspace } = this;
    let isHeld = true;
    const release = (): void => {
      if (!isHeld) return;
      isHeld = false;
      if (watched) this.#dropped.unregister(range);
      this.#giveBack(range);
    };
    const block = { workspace, buffer: workspace.buffer, start: range.start, byteLength, release };
    if (watched) this.#dropped.register(block, range, range);
    return block;
  }

  #giveBack({ start, end }: Range): void {
    const free = this.#free;
    let at = free.findIndex((range) => range.start >= end);
    if (at < 0) at = free.length;
    if (free[at]?.start === end) end = free.splice(at, 1)[0].end;
    if (at > 0 && free[at - 1].end === start) free[at - 1].end = end;
    else free.splice(at, 0, { start, end });
    this.#onRoom(this);
  }
}

/** The slabs of one size that serve one kind of block. */
class Pool {
  readonly #slabBytes: number;
  readonly #isShared: boolean;
  #newest: Slab | undefined;
  /** The other slabs in which room has been released. */
  readonly #older = new Set<WeakRef<Slab>>();
  readonly #listed = new WeakSet<Slab>();

  constructor(slabBytes: number, isShared: boolean) {
    this.#slabBytes = slabBytes;
    this.#isShared = isShared;
  }

  take(bytes: number, watched: boolean): Block | undefined {
    let block = this.#newest?.take(bytes, watched);
    if (block) return block;
    for (const reference of this.#older) {
      const slab = reference.deref();
      if (!slab) this.#older.delete(reference);
      else if ((block = slab.take(bytes, watched))) return block;
    }
    const workspace = createWorkspace(this.#slabBytes);
    if (!workspace) return undefined;
    const slab = new Slab(workspace, this.#slabBytes, (released) => this.#list(released));
    if (this.#isShared) this.#newest = slab;
    return slab.take(bytes, watched);
  }

  #list(slab: Slab): void {
    if (slab === this.#newest || this.#listed.has(slab)) return;
    this.#listed.add(slab);
    this.#older.add(new WeakRef(slab));
  }
}

/** Pools by the size of their largest block. */
type Pools = Map<number, Pool>;

// Working space has slabs of its own. Releasing it would otherwise list, and so hold, every slab of structures.
const forStructures: Pools = /* @__PURE__ */ new Map();
const forWork: Pools = /* @__PURE__ */ new Map();

function poolFor(pools: Pools, bytes: number): Pool {
  const isShared = bytes <= MOST_SHARED_BYTES;
  // A power of two lets a slab serve the next block of about that size.
  const largest = isShared ? MOST_SHARED_BYTES : Math.min(2 ** Math.ceil(Math.log2(bytes)), MAX_ARENA_BYTES);
  let pool = pools.get(largest);
  if (!pool) pools.set(largest, (pool = new Pool(isShared ? SHARED_SLAB_BYTES : largest, isShared)));
  return pool;
}

function takeFrom(pools: Pools, wanted: number): Block | undefined {
  const bytes = ALIGNMENT * Math.max(1, Math.ceil(wanted / ALIGNMENT));
  return bytes <= MAX_ARENA_BYTES ? poolFor(pools, bytes).take(bytes, pools === forStructures) : undefined;
}

/**
 * Memory for a structure, in an ordinary buffer if there is no Wasm memory to be had. Keep the block for as long as you
 * use the memory, since it is released when the block is collected.
 */
export function allocate(bytes: number): Block {
  return (
    takeFrom(forStructures, bytes) ?? {
      workspace: undefined,
      buffer: new ArrayBuffer(bytes),
      start: 0,
      byteLength: bytes,
      release(): void {},
    }
  );
}

/** A block that kernels can run on. */
export type WasmBlock = Block & { readonly workspace: Workspace };

/** Working space for kernels, unless there is no Wasm memory to be had. Release it before the call ends, in a `finally`. */
export function borrow(bytes: number): WasmBlock | undefined {
  return takeFrom(forWork, bytes) as WasmBlock | undefined;
}
