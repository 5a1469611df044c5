// Wasm memories, each with its own instances of the SIMD kernels that have run on it.
//
// A memory never grows: that would detach users' views, and it slows all typed-array code in V8. It
// starts with room for a kernel's own tables, then has a window that ordinary arrays are copied through, and ends with
// the arena. Nothing below the arena lasts from one call to the next.

import type { Strided } from '../arrays/strides.ts';

/** A Wasm module with one function, from an operation's `simd.generated.ts`. */
export interface SimdKernel {
  readonly base64: string;
  /** The same kernel for codes that are in a Uint16Array. */
  readonly shorts?: SimdKernel;
  /** Set at its first use. */
  module?: WebAssembly.Module;
}

/** Takes a count, then byte addresses and other numbers. `lanes.as.ts` has the rules. */
export type KernelFunction = (...args: number[]) => number;

export interface Workspace {
  /** The kernel's function over this memory. It is compiled and instantiated the first time. */
  readonly load: (kernel: SimdKernel) => KernelFunction;
  readonly buffer: ArrayBuffer;
  /** The memory up to the arena, as each type. */
  readonly floats: Float32Array;
  readonly words: Uint32Array;
  readonly shorts: Uint16Array;
}

export const WINDOW_START = 8192;
/** The window is small enough to stay in the cache between the copy in and the copy out. */
export const ARENA_START = 65_536;
/** Kernels pass addresses as signed 32-bit numbers. */
export const MAX_ARENA_BYTES = 2 ** 31 - 2 * ARENA_START;
const PAGE_BYTES = 65_536;
/** A kernel may load a whole vector where only its first float belongs to the last element. */
const OVERREAD_BYTES = 12;
/** A module that only declares a function type with a vector in it. */
const SIMD_PROBE = 'AGFzbQEAAAABBQFgAAF7';

const workspaces = /* @__PURE__ */ new WeakMap<object, Workspace>();
let allowed: boolean | undefined;
let shared: Workspace | undefined;
/** The last memory that the engine refused. Until the time has come, none as large is asked for. */
let refused = { pages: Infinity, until: 0 };

function compile(base64: string): WebAssembly.Module {
  return new WebAssembly.Module(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
}

function isSimdAllowed(): boolean {
  try {
    return Boolean(compile(SIMD_PROBE));
  } catch {
    // A content security policy forbids Wasm, or the engine has no SIMD. The plain loops take over.
    return false;
  }
}

function createMemory(pages: number): WebAssembly.Memory | undefined {
  const asked = Date.now();
  if (!(allowed ??= isSimdAllowed()) || (pages >= refused.pages && asked < refused.until)) return undefined;
  try {
    return new WebAssembly.Memory({ initial: pages, maximum: pages });
  } catch (error) {
    // Chromium allows 125 live memories, whatever their size.
    if (!(error instanceof RangeError)) throw error;
    // The engine collects all its garbage before it refuses, so asking again is held to a hundredth of the time.
    refused = { pages, until: asked + 100 * (Date.now() - asked) };
    return undefined;
  }
}

/**
 * A workspace with room for an arena of that size, or undefined where Wasm cannot run or its memory is refused. Only
 * arenas and the allocator call this.
 */
export function createWorkspace(arenaBytes: number): Workspace | undefined {
  // The shared workspace is made first, so that ordinary arrays keep their SIMD when the memories run out.
  if (arenaBytes > 0) shared ??= createWorkspace(0);
  const memory = createMemory(Math.ceil((ARENA_START + arenaBytes + OVERREAD_BYTES) / PAGE_BYTES));
  if (!memory) return undefined;
  const functions = new Map<SimdKernel, KernelFunction>();
  const { buffer } = memory;
  const workspace = {
    load(kernel: SimdKernel): KernelFunction {
      let run = functions.get(kernel);
      if (!run) {
        kernel.module ??= compile(kernel.base64);
        const { exports } = new WebAssembly.Instance(kernel.module, { env: { memory } });
        functions.set(kernel, (run = Object.values(exports)[0] as KernelFunction));
      }
      return run;
    },
    buffer,
    floats: new Float32Array(buffer, 0, ARENA_START / 4),
    words: new Uint32Array(buffer, 0, ARENA_START / 4),
    shorts: new Uint16Array(buffer, 0, ARENA_START / 2),
  };
  workspaces.set(buffer, workspace);
  return workspace;
}

/** The arena that holds one of the streams, else the workspace that ordinary arrays share. */
export function workspaceFor(
  streams: readonly Strided[],
  others?: readonly Strided[],
): Workspace | undefined {
  for (const { memory, stride } of streams) {
    const workspace = stride > 0 && workspaces.get(memory);
    if (workspace) return workspace;
  }
  return others ? workspaceFor(others) : (shared ??= createWorkspace(0));
}
