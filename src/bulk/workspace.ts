// Wasm memories, each with its own instance of the SIMD kernels.
//
// A memory never grows: that would detach users' views, and it slows all typed-array code in V8. It
// starts with the kernels' own tables, then a window that ordinary arrays are copied through, then the arena.

import type { Strided } from '../arrays/strides.ts';
import { WASM_BASE64 } from './wasm.generated.ts';

/** Takes a count, then byte addresses and other numbers. `assembly/lanes.ts` has the rules. */
export type KernelFunction = (...args: number[]) => number;

export interface Workspace {
  readonly kernels: Readonly<Record<string, KernelFunction>>;
  readonly buffer: ArrayBuffer;
  /** The memory up to the arena, as each type. */
  readonly floats: Float32Array;
  readonly words: Uint32Array;
  readonly shorts: Uint16Array;
}

export const WINDOW_START = 8192;
/** The window is small enough to stay in the cache between the copy in and the copy out. */
export const ARENA_START = 65_536;
const PAGE_BYTES = 65_536;
/** A kernel loads a whole vector for an element of three floats, even the last. */
const OVERREAD_BYTES = 4;

const workspaces = /* @__PURE__ */ new WeakMap<object, Workspace>();
let compiled: WebAssembly.Module | null | undefined;
let shared: Workspace | undefined;

function compile(): WebAssembly.Module | null {
  try {
    return new WebAssembly.Module(Uint8Array.from(atob(WASM_BASE64), (character) => character.charCodeAt(0)));
  } catch {
    // A content security policy forbids Wasm, or the engine has no SIMD. The plain loops take over.
    return null;
  }
}

/** A workspace with room for an arena of that size, or undefined where Wasm cannot run. */
export function createWorkspace(arenaBytes: number): Workspace | undefined {
  if (compiled === undefined) compiled = compile();
  if (!compiled) return undefined;
  const pages = Math.ceil((ARENA_START + arenaBytes + OVERREAD_BYTES) / PAGE_BYTES);
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  const { exports } = new WebAssembly.Instance(compiled, { env: { memory } });
  const { buffer } = memory;
  const workspace = {
    kernels: exports as Workspace['kernels'],
    buffer,
    floats: new Float32Array(buffer, 0, ARENA_START / 4),
    words: new Uint32Array(buffer, 0, ARENA_START / 4),
    shorts: new Uint16Array(buffer, 0, ARENA_START / 2),
  };
  workspaces.set(buffer, workspace);
  return workspace;
}

/** The arena that holds one of the streams, else the workspace that ordinary arrays share. */
export function workspaceFor(streams: readonly Strided[]): Workspace | undefined {
  for (const { memory, stride } of streams) {
    const workspace = stride > 0 && workspaces.get(memory);
    if (workspace) return workspace;
  }
  return (shared ??= createWorkspace(0));
}
