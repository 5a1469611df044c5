// What all the culled meshes of a renderer keep on the device.

import type { Context } from '../../../compute/context.ts';
import { COPY_DST, INDIRECT, STORAGE, VERTEX } from '../../../compute/flags.ts';
import { createDepthPyramid, type DepthPyramid } from '../../../structures/scene/occlusion/gpu/index.ts';
import { Arena, type Cursor, type Place, roomFor } from './arena.ts';

/** What this many renders have not used is freed. Only those that draw a culled mesh count. */
const IDLE_RENDERS = 256;
/** It bounds the memory of a program that makes a target for every frame. */
const MOST_PYRAMIDS = 32;

/** What is kept for a culling is let go when that ends. */
export interface Lifetime {
  ended: boolean;
}

/** Words that stay on the GPU from one render to the next, although they may be dropped between any two. */
export interface Kept {
  readonly words: number;
  place: Place | undefined;
  /** For its user to say what it holds. A new place holds nothing. */
  contents: { readonly version: number; readonly words: number } | undefined;
  lifetime: Lifetime;
  lastRender: number;
}

/**
 * Memory for the length of one render. Every render uses the same, even one that is nested in another, since it is
 * written and read within the commands that are submitted when the render ends.
 */
class RenderArena extends Arena {
  /** The most that one render has taken lately. */
  private peak = 0;

  note(cursor: Cursor): void {
    const taken = cursor.reduce((sum, words) => sum + words, 0);
    this.peak = Math.max(this.peak, taken);
  }

  tidy(isSweep: boolean): void {
    if (isSweep || this.isSplit) this.fit(this.peak);
    if (isSweep) this.peak = 0;
  }
}

export class SharedMemory {
  readonly context: Context;
  /** The vertex buffers and arguments of the draws. */
  readonly outputs: RenderArena;
  /** What the CPU writes for a render. */
  readonly uploads: RenderArena;
  private readonly store: Arena;
  private storeCursor: Cursor = [];
  private readonly keptByKey = new WeakMap<object, Kept>();
  private readonly kept = new Set<Kept>();
  private readonly pyramids = new Map<object, { readonly pyramid: DepthPyramid; lastRender: number }>();
  private renderCount = 0;
  private lastSweep = 0;
  private storePages = 0;

  constructor(context: Context) {
    this.context = context;
    this.outputs = new RenderArena(context, 'draws', STORAGE | VERTEX | INDIRECT);
    this.uploads = new RenderArena(context, 'tables', STORAGE | COPY_DST);
    this.store = new Arena(context, 'instances', STORAGE | COPY_DST);
  }

  /** The words that are kept under a key. They have a place until the next `tidy`. */
  keep(key: object, words: number, lifetime: Lifetime): Kept {
    let kept = this.keptByKey.get(key);
    if (!kept || kept.words < words) {
      if (kept) this.kept.delete(kept);
      this.keptByKey.set(
        key,
        (kept = { words, place: undefined, contents: undefined, lifetime, lastRender: 0 }),
      );
    }
    if (!kept.place) {
      kept.place = this.store.take(this.storeCursor, kept.words);
      kept.contents = undefined;
      this.kept.add(kept);
    }
    kept.lifetime = lifetime;
    kept.lastRender = this.renderCount;
    return kept;
  }

  /**
   * The pyramid for a render target. There is none if too many are in use, since to evict
   * one would cost each of them a new texture in every frame.
   */
  pyramidOf(target: object, depth: DepthPyramid['depth']): DepthPyramid | undefined {
    let held = this.pyramids.get(target);
    if (!held) {
      if (this.pyramids.size === MOST_PYRAMIDS) return undefined;
      held = { pyramid: createDepthPyramid(this.context.device, { depth }), lastRender: 0 };
      this.pyramids.set(target, held);
    }
    held.lastRender = this.renderCount;
    return held.pyramid;
  }

  countRender(): void {
    this.renderCount++;
  }

  /** Joins pages, and frees what is idle. No render may be open. */
  tidy(): void {
    const isSweep = this.renderCount - this.lastSweep >= IDLE_RENDERS;
    this.outputs.tidy(isSweep);
    this.uploads.tidy(isSweep);
    if (isSweep || this.store.pages.length > this.storePages) this.tidyStore();
    if (!isSweep) return;
    this.lastSweep = this.renderCount;
    for (const [target, { pyramid, lastRender }] of this.pyramids) {
      if (this.renderCount - lastRender < IDLE_RENDERS) continue;
      pyramid.destroy();
      this.pyramids.delete(target);
    }
  }

  destroy(): void {
    for (const arena of [this.outputs, this.uploads, this.store]) arena.destroy();
    for (const { pyramid } of this.pyramids.values()) pyramid.destroy();
    this.context.destroy();
  }

  private tidyStore(): void {
    let needed = 0;
    for (const kept of this.kept) {
      if (!kept.lifetime.ended && this.renderCount - kept.lastRender < IDLE_RENDERS)
        needed += roomFor(kept.words);
      else {
        kept.place = undefined;
        this.kept.delete(kept);
      }
    }
    if (this.store.fit(needed)) {
      this.storeCursor = [];
      for (const kept of this.kept) kept.place = undefined;
    }
    this.storePages = this.store.pages.length;
  }
}
