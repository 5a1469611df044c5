// The memory of trees. A browser allows only about a hundred Wasm memories, so small trees share them, in slabs.
// A tree's part is reused once the tree is collected, and a slab is collected with the last tree in it.

import { ARENA_START, createWorkspace, WINDOW_START, type Workspace } from '../../bulk/workspace.ts';

export interface Slab {
  readonly buffer: ArrayBuffer;
  /** Undefined where Wasm cannot run. */
  readonly workspace: Workspace | undefined;
  /** The start of the window, where kernels take a query and leave its answer. */
  readonly doubles: Float64Array;
  /** The byte ranges that are not in use, in order. */
  readonly free: [start: number, end: number][];
}

export interface Block {
  readonly slab: Slab;
  readonly start: number;
  readonly end: number;
}

/** Pages that are never written cost nothing, so a slab with one small tree is small too. */
const SLAB_BYTES = 2 ** 24;
const ALIGNMENT = 128;

const slabs = /* @__PURE__ */ new Set<WeakRef<Slab>>();
const spareSlabs = /* @__PURE__ */ new Set<WeakRef<Slab>>();
let collected: FinalizationRegistry<[WeakRef<Slab>, number, number]> | undefined;

function createSlab(bytes: number): Slab | undefined {
  try {
    const workspace = createWorkspace(bytes);
    if (!workspace) return undefined;
    const { buffer } = workspace;
    return {
      buffer,
      workspace,
      doubles: new Float64Array(buffer, WINDOW_START, 32),
      free: [[ARENA_START, ARENA_START + bytes]],
    };
  } catch (error) {
    // The engine has no room for another Wasm memory. An ordinary one may still fit.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function takeFrom(slab: Slab | undefined, bytes: number): Block | undefined {
  const range = slab?.free.find(([start, end]) => end - start >= bytes);
  if (!slab || !range) return undefined;
  range[0] += bytes;
  return { slab, start: range[0] - bytes, end: range[0] };
}

function take(pool: Set<WeakRef<Slab>>, wanted: number, slabBytes: number): Block {
  const bytes = ALIGNMENT * Math.ceil(wanted / ALIGNMENT);
  for (const ref of pool) {
    const slab = ref.deref();
    const block = takeFrom(slab, bytes);
    if (block) return block;
    if (!slab) pool.delete(ref);
  }
  const block = takeFrom(createSlab(Math.max(slabBytes, bytes)), bytes);
  if (block) pool.add(new WeakRef(block.slab));
  if (block) return block;
  const slab = {
    buffer: new ArrayBuffer(bytes),
    workspace: undefined,
    doubles: new Float64Array(),
    free: [],
  };
  return { slab, start: 0, end: bytes };
}

/** Memory for a tree, with anything in it. A large tree has a slab to itself. */
export function allocate(bytes: number): Block {
  return bytes <= SLAB_BYTES / 2 ? take(slabs, bytes, SLAB_BYTES) : take(new Set(), bytes, 0);
}

/** Working memory, to release before the call ends. No tree is ever in its slab, so the slab is soon collected. */
export function borrow(bytes: number): Block {
  return take(spareSlabs, bytes, SLAB_BYTES);
}

export function release({ slab: { free }, start, end }: Block): void {
  let at = free.findIndex(([from]) => from >= end);
  if (at < 0) at = free.length;
  if (free[at]?.[0] === end) end = free.splice(at, 1)[0][1];
  if (free[at - 1]?.[1] === start) free[at - 1][1] = end;
  else free.splice(at, 0, [start, end]);
}

/** Releases the block when `owner` has been collected. */
export function releaseWith(owner: object, { slab, start, end }: Block): void {
  collected ??= new FinalizationRegistry(([ref, from, to]) => {
    const held = ref.deref();
    if (held) release({ slab: held, start: from, end: to });
  });
  collected.register(owner, [new WeakRef(slab), start, end]);
}
