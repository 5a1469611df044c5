// A scene's instances on the GPU, and the uploads that keep them up with its edits.

import { type BufferStream, packedStream } from '../../../compute/buffers.ts';
import type { Context } from '../../../compute/context.ts';
import { COPY_DST, COPY_SRC, STORAGE } from '../../../compute/flags.ts';
import { sceneEdit } from '../../../compute/kernels.generated.ts';
import { type Launch, launch } from '../../../compute/launch.ts';
import { collectors, record } from '../../../compute/record.ts';
import { u32 } from '../../../layout/primitives.ts';
import { ALL_CHANGED, type Changes } from '../changes.ts';
import { INSTANCE, STRIDE } from '../records.ts';
import type { SceneStore } from '../scene.ts';

/** The most edits in one write: 17 MiB. */
const MOST_EDITS = 2 ** 18;
/** An edit's key is its id, then from this bit on its changed parts, and then whether the id is in use. */
const PARTS_SHIFT = 24;
const LIVE_SHIFT = 29;

export class SceneInstances {
  readonly records: BufferStream & { readonly memory: GPUBuffer };
  readonly live: BufferStream & { readonly memory: GPUBuffer };
  /** Whether the GPU has moved any, so that the CPU's records may be out of date. */
  placed = false;
  readonly context: Context;
  readonly store: SceneStore;
  private readonly changes: Changes;
  private staging = new Int32Array(0);

  constructor(context: Context, store: SceneStore) {
    const { ids } = store;
    const idCount = ids.size;
    const most = Math.floor(Math.min(context.limits.bindingWords, context.limits.bufferBytes / 4) / STRIDE);
    if (idCount > most) {
      throw new RangeError(
        `createSceneCuller: the scene has room for ${idCount} instances; this device's limits allow ${most}`,
      );
    }
    const usage = STORAGE | COPY_SRC | COPY_DST;
    const records = context.createBuffer('scene instances', 4 * STRIDE * idCount, usage);
    const live = context.createBuffer('scene live', ids.live.byteLength, usage);
    this.records = packedStream(INSTANCE, records, 0, idCount);
    this.live = packedStream(u32, live, 0, ids.live.length);
    this.context = context;
    this.store = store;
    this.changes = store.watch(ALL_CHANGED);
    const existing = new Uint32Array(store.count);
    for (let id = 0, found = 0; found < existing.length; id++) if (ids.isLive(id)) existing[found++] = id;
    this.changes.note(existing, ALL_CHANGED);
  }

  /** Sends the edits through the queue, so that they do not depend on any of the caller's encoders. */
  upload(operation: string, encoder: GPUCommandEncoder): void {
    // Under `precompile` nothing runs, and later frames will need this kernel whether or not there are edits now.
    if (collectors.has(encoder)) return record(this.context, encoder, operation, () => [this.planEdit(1)[1]]);
    const { changes, store } = this;
    const { ids, count } = changes;
    if (count === 0) return;
    let [first, last] = [ids[0], ids[0]];
    for (let i = 1; i < count; i++) {
      first = Math.min(first, ids[i]);
      last = Math.max(last, ids[i]);
    }
    // Where most of a range has changed, copying all of it is quicker than picking the edits out.
    if (!this.placed && last - first < 2 * count) {
      const { queue } = this.context.device;
      const { floats } = store.records;
      queue.writeBuffer(
        this.records.memory,
        4 * STRIDE * first,
        floats.subarray(STRIDE * first, STRIDE * (last + 1)),
      );
      queue.writeBuffer(
        this.live.memory,
        4 * (first >> 5),
        store.ids.live.subarray(first >> 5, (last >> 5) + 1),
      );
    } else {
      const step = Math.min(MOST_EDITS, Math.floor(this.context.limits.bindingWords / (2 * STRIDE)));
      for (let at = 0; at < count; at += step)
        this.edit(operation, ids.subarray(at, Math.min(count, at + step)));
    }
    changes.clear();
  }

  stopWatching(): void {
    this.store.unwatch(this.changes);
  }

  /** Writes the records and their keys side by side, and submits the kernel that puts each in its place. */
  private edit(operation: string, ids: Uint32Array): void {
    const { context, store } = this;
    const { length: count } = ids;
    const { integers } = store.records;
    const { parts } = this.changes;
    const keys = STRIDE * count;
    if (this.staging.length < keys + count) this.staging = new Int32Array(Math.ceil(1.5 * (keys + count)));
    const { staging } = this;
    for (let i = 0; i < count; i++) {
      const id = ids[i];
      for (let k = 0; k < STRIDE; k++) staging[STRIDE * i + k] = integers[STRIDE * id + k];
      staging[keys + i] = id | (parts[id] << PARTS_SHIFT) | (Number(store.ids.isLive(id)) << LIVE_SHIFT);
    }
    const { device } = context;
    const [buffer, edit] = this.planEdit(count);
    const encoder = device.createCommandEncoder();
    record(context, encoder, operation, () => [edit]);
    device.queue.writeBuffer(buffer, 0, staging, 0, keys + count);
    device.queue.submit([encoder.finish()]);
  }

  /** The buffer for that many edits, and the launch that applies them. */
  private planEdit(count: number): [GPUBuffer, Launch] {
    const buffer = this.context.memory.scratch('scene edits', 4 * (STRIDE + 1) * count);
    const streams = {
      edits: packedStream(INSTANCE, buffer, 0, count),
      keys: packedStream(u32, buffer, STRIDE * count, count),
      instances: this.records,
      live: this.live,
    };
    return [buffer, launch({ kernel: sceneEdit, count, streams })];
  }
}
