// A scene's chunks on the GPU. They change together with the instances, since a cull that is already recorded sees both.

import { alignWords } from '../../../compute/bindings.ts';
import { type BufferStream, packedStream } from '../../../compute/buffers.ts';
import type { Context } from '../../../compute/context.ts';
import { COPY_DST, STORAGE } from '../../../compute/flags.ts';
import { scenePatchChunks } from '../../../compute/kernels.generated.ts';
import { launch } from '../../../compute/launch.ts';
import { u32 } from '../../../layout/primitives.ts';
import type { Changes } from '../changes.ts';
import {
  CHUNK_WORDS,
  INDEX_COUNT,
  INDEX_MESH_STARTS,
  INDEX_RETIRED,
  PATCH_TARGET,
  PATCH_WORDS,
} from '../offsets.ts';
import type { SceneStore } from '../scene.ts';
import { Chunks } from './chunks.ts';
import { QueueRunner } from './queue.ts';

/** Writing this many chunks that have not changed costs about as much as a submit does. */
const CHEAP_CHUNKS = 1024;

export class ChunkTable {
  readonly buffer: GPUBuffer;
  /** How many meshes it has room for. */
  readonly meshRoom: number;
  /** The chunks' words. */
  readonly chunks: BufferStream;
  /** The words that `INDEX_COUNT` and its kin name. */
  readonly index: BufferStream;
  /** The chunks, in order of mesh and then of id. */
  readonly order: BufferStream;
  readonly #context: Context;
  readonly #store: SceneStore;
  readonly #model: Chunks;
  readonly #runner: QueueRunner;
  /** A copy of `index` and of `order`, which follows it. */
  readonly #listing: Uint32Array<ArrayBuffer>;
  #meshCount = 0;

  constructor(context: Context, store: SceneStore) {
    // Only a scene with a shared capacity can gain meshes.
    this.meshRoom = (store.shared ? 2 : 1) * store.meshes.length;
    this.#model = new Chunks(store.ids, this.meshRoom);
    const { words, capacity } = this.#model;
    const [indexStart, indexWords] = [alignWords(words.length), INDEX_MESH_STARTS + this.meshRoom + 1];
    this.#listing = new Uint32Array(indexWords + capacity);
    const bytes = 4 * (indexStart + this.#listing.length);
    this.buffer = context.memory.buffers.create('scene chunks', bytes, STORAGE | COPY_DST);
    this.chunks = packedStream(u32, this.buffer, 0, words.length);
    this.index = packedStream(u32, this.buffer, indexStart, indexWords);
    this.order = packedStream(u32, this.buffer, indexStart + indexWords, capacity);
    this.#runner = new QueueRunner(context);
    this.#context = context;
    this.#store = store;
  }

  upload(encoder: GPUCommandEncoder, operation: string, changes: Changes): void {
    const model = this.#model;
    model.follow(changes);
    if (model.reordered || this.#meshCount !== this.#store.meshes.length) this.#uploadOrder();
    const changed = model.takeChanged();
    if (changed.length === 0) return;
    const first = changed.reduce((least, chunk) => Math.min(least, chunk));
    const end = changed.reduce((greatest, chunk) => Math.max(greatest, chunk)) + 1;
    if (end - first > 2 * changed.length + CHEAP_CHUNKS) return this.patch(encoder, operation, changed);
    const words = model.words.subarray(CHUNK_WORDS * first, CHUNK_WORDS * end);
    this.#context.device.queue.writeBuffer(this.buffer, 4 * CHUNK_WORDS * first, words);
  }

  /** Sends chunks that lie far apart side by side, with a kernel that puts each in its place. */
  patch(encoder: GPUCommandEncoder, operation: string, changed: readonly number[]): void {
    const { words } = this.#model;
    const length = PATCH_WORDS * changed.length;
    function fill(patches: Int32Array): void {
      const width = CHUNK_WORDS;
      changed.forEach((chunk, i) => {
        const at = PATCH_WORDS * i;
        for (let k = 0; k < width; k++) patches[at + k] = words[width * chunk + k];
        patches[at + PATCH_TARGET] = chunk;
      });
    }
    this.#runner.run(encoder, operation, length, fill, (buffer) =>
      launch({
        kernel: scenePatchChunks,
        count: CHUNK_WORDS * changed.length,
        streams: { patches: packedStream(u32, buffer, 0, length), chunks: this.chunks },
      }),
    );
  }

  /** Tells the culls that are recorded with this table, and may yet run, that it is not kept up. */
  retire(): void {
    this.#context.device.queue.writeBuffer(
      this.buffer,
      4 * (this.index.start + INDEX_RETIRED),
      Uint32Array.of(1),
    );
  }

  #uploadOrder(): void {
    const [model, listing, orderStart] = [this.#model, this.#listing, this.index.count];
    this.#meshCount = this.#store.meshes.length;
    model.reordered = false;
    let count = 0;
    for (let mesh = 0; mesh < this.#meshCount; mesh++) {
      for (const chunk of model.byMesh[mesh]) listing[orderStart + count++] = chunk;
      listing[INDEX_MESH_STARTS + mesh + 1] = count;
    }
    listing[INDEX_COUNT] = count;
    this.#context.device.queue.writeBuffer(this.buffer, 4 * this.index.start, listing, 0, orderStart + count);
  }
}
