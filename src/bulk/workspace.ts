// Wasm memories, each with its own instance of the SIMD kernels.
//
// A memory never grows: that would detach users' views, and it slows all typed-array code in V8. It
// starts with the kernels' own tables, then a window that ordinary arrays are copied through, then the arena.

import type { WordArray } from '../layout/packed/shape.ts';
import type { Strided } from '../layout/packed/strides.ts';
import { WASM_BASE64 } from './wasm.generated.ts';

/** Takes a count that is a multiple of 4, then byte addresses and other numbers. */
export type KernelFunction = (...args: number[]) => number;

export interface Workspace {
  readonly kernels: Readonly<Record<string, KernelFunction>>;
  readonly buffer: ArrayBuffer;
}

export const WINDOW_START = 4096;
/** Small enough to stay in the cache between the copy in and the copy out. */
export const WINDOW_BYTES = 61_440;
export const ARENA_START = WINDOW_START + WINDOW_BYTES;
const PAGE_BYTES = 65_536;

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
  const pages = Math.ceil((ARENA_START + arenaBytes) / PAGE_BYTES);
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  const { exports } = new WebAssembly.Instance(compiled, { env: { memory } });
  const workspace = { kernels: exports as Workspace['kernels'], buffer: memory.buffer };
  workspaces.set(workspace.buffer, workspace);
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

/** Hands out consecutive parts of a workspace's window, for the length of one call. */
export class Window {
  private readonly buffer: ArrayBuffer;
  private end = WINDOW_START;

  constructor({ buffer }: Workspace) {
    this.buffer = buffer;
  }

  /** How many elements of `width` words fit in what is left, in whole groups of four. */
  capacity(width: number): number {
    return 4 * Math.floor((ARENA_START - this.end) / (16 * width));
  }

  take<Words extends WordArray>(
    arrayType: new (buffer: ArrayBuffer, byteOffset: number, length: number) => Words,
    length: number,
  ): Words {
    const words = new arrayType(this.buffer, this.end, length);
    this.end += 16 * Math.ceil(length / 4);
    return words;
  }
}
