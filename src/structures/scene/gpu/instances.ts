// A scene's instances on the GPU, and the uploads that keep them up with its edits.

import { type BufferStream, packedStream } from '../../../compute/buffers.ts';
import { type Context, mostBoundBytes } from '../../../compute/context.ts';
import { COPY_DST, COPY_SRC, STORAGE } from '../../../compute/flags.ts';
import { sceneEdit } from '../../../compute/kernels.generated.ts';
import { launch } from '../../../compute/launch.ts';
import { collectors } from '../../../compute/record.ts';
import { u32 } from '../../../layout/primitives.ts';
import type { Changes } from '../changes.ts';
import { ALL_CHANGED, ID_BITS, KEY_IN_USE, STRIDE } from '../offsets.ts';
import { INSTANCE } from '../records.ts';
import type { SceneStore } from '../scene.ts';
import { ChunkTable } from './chunk-table.ts';
import { QueueRunner } from './queue.ts';

/** The most edits in one write: 17 MiB. */
const MOST_EDITS = 2 ** 18;

export class SceneInstances {
  readonly records: BufferStream & { readonly memory: GPUBuffer };
  readonly live: BufferStream & { readonly memory: GPUBuffer };
  chunks: ChunkTable;
  /** Whether the GPU has moved any, so that the CPU's records may be out of date. */
  placed = false;
  readonly context: Context;
  readonly store: SceneStore;
  private readonly changes: Changes;
  private readonly runner: QueueRunner;

  constructor(context: Context, store: SceneStore) {
    const { ids } = store;
    const idCount = ids.size;
    const most = Math.floor(mostBoundBytes(context.device) / (4 * STRIDE));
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
    this.chunks = new ChunkTable(context, store);
    this.runner = new QueueRunner(context);
    this.changes = store.watch(ALL_CHANGED);
    const existing = new Uint32Array(store.count);
    let found = 0;
    ids.forEachLive((id) => (existing[found++] = id));
    this.changes.note(existing, ALL_CHANGED);
  }

  /** Sends the edits through the queue, so that they do not depend on any of the caller's encoders. */
  upload(encoder: GPUCommandEncoder, operation: string): void {
    const { context, store, changes } = this;
    if (collectors.has(encoder)) {
      // Under `precompile` nothing runs, and later frames will need these kernels whether or not there are edits now.
      this.edit(encoder, operation, Uint32Array.of(0));
      return this.chunks.patch(encoder, operation, [0]);
    }
    if (store.meshes.length > this.chunks.meshRoom) {
      this.chunks.retire();
      this.chunks = new ChunkTable(context, store);
    }
    this.chunks.upload(encoder, operation, changes);
    const { ids, count } = changes;
    if (count === 0) return;
    let [first, last] = [ids[0], ids[0]];
    for (let i = 1; i < count; i++) {
      first = Math.min(first, ids[i]);
      last = Math.max(last, ids[i]);
    }
    // Where most of a range has changed, copying all of it is quicker than picking the edits out.
    if (!this.placed && last - first < 2 * count) this.copyRange(first, last);
    else {
      const step = Math.min(MOST_EDITS, Math.floor(context.limits.bindingWords / (2 * STRIDE)));
      for (let at = 0; at < count; at += step)
        this.edit(encoder, operation, ids.subarray(at, Math.min(count, at + step)));
    }
    changes.clear();
  }

  destroy(): void {
    this.store.unwatch(this.changes);
    this.chunks.buffer.destroy();
  }

  private copyRange(first: number, last: number): void {
    const { queue } = this.context.device;
    const { ids, memory } = this.store;
    const { integers } = memory.records;
    // The caller's shaders can read any record, and one that was never used may hold anything.
    for (let id = first; id <= last; id++)
      if (!ids.isLive(id)) integers.fill(0, STRIDE * id, STRIDE * (id + 1));
    queue.writeBuffer(
      this.records.memory,
      4 * STRIDE * first,
      integers.subarray(STRIDE * first, STRIDE * (last + 1)),
    );
    queue.writeBuffer(this.live.memory, 4 * (first >> 5), ids.live.subarray(first >> 5, (last >> 5) + 1));
  }

  /** Sends the records and their keys side by side, with a kernel that puts each in its place. */
  private edit(encoder: GPUCommandEncoder, operation: string, ids: Uint32Array): void {
    const { store } = this;
    const { length: count } = ids;
    const { integers } = store.memory.records;
    const { parts } = this.changes;
    const keys = STRIDE * count;
    function fill(staging: Int32Array): void {
      for (let i = 0; i < count; i++) {
        const id = ids[i];
        for (let k = 0; k < STRIDE; k++) staging[STRIDE * i + k] = integers[STRIDE * id + k];
        staging[keys + i] = id | (parts[id] << ID_BITS) | (store.ids.isLive(id) ? KEY_IN_USE : 0);
      }
    }
    this.runner.run(encoder, operation, keys + count, fill, (buffer) =>
      launch({
        kernel: sceneEdit,
        count,
        streams: {
          edits: packedStream(INSTANCE, buffer, 0, count),
          keys: packedStream(u32, buffer, keys, count),
          instances: this.records,
          live: this.live,
        },
      }),
    );
  }
}
