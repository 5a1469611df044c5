// What the kernels know of a scene's meshes, for one layout. A new layout gets a new buffer, so that culls which are
// recorded and not yet submitted keep theirs.

import { packingOf } from '../../../arrays/packing.ts';
import { _SceneDraw, _SceneMesh, _SceneChunk } from '../../../arrays/signatures.generated.ts';
import { packNumbers } from '../../../arrays/values.ts';
import { alignWords } from '../../../compute/bindings.ts';
import { type BufferStream, packedStream } from '../../../compute/buffers.ts';
import type { Context } from '../../../compute/context.ts';
import { COPY_DST, STORAGE } from '../../../compute/flags.ts';
import { u32 } from '../../../layout/primitives.ts';
import { SceneLayout } from './layout.ts';
import type { SceneStore } from '../scene.ts';

export class SceneTables {
  readonly layout: SceneLayout;
  readonly buffer: GPUBuffer;
  readonly meshes: BufferStream;
  readonly draws: BufferStream;
  /** It ends in an empty chunk, whose running counts are those at the end of the last mesh. */
  readonly chunks: BufferStream;
  /** A u32 that is 1 once other tables have replaced these. */
  readonly retired: BufferStream;
  /** The most levels that any mesh has. */
  readonly levels: number;
  private readonly queue: GPUQueue;
  private readonly store: SceneStore;
  /** A copy of `chunks`, and the revision of each mesh's ids that is in it. */
  private readonly chunkWords: Uint32Array<ArrayBuffer>;
  private readonly revisions: number[] = [];
  private additions: number;

  constructor(context: Context, store: SceneStore, last?: SceneLayout) {
    const layout = new SceneLayout(store, last);
    const { listStarts, listLengths, chunkStarts } = layout;
    // These numbers are in the order of the structs' fields.
    const meshes: number[] = [];
    for (const { bounds, firstDraw, levelCount } of store.meshes)
      meshes.push(...bounds, firstDraw, levelCount);
    const draws: number[] = [];
    store.draws.forEach(({ mesh, level, minSize, indexCount, firstIndex, baseVertex }, i) => {
      draws.push(minSize, level, indexCount, firstIndex, baseVertex);
      draws.push(listStarts[i], listLengths[i], chunkStarts[mesh], chunkStarts[mesh + 1]);
    });
    const chunkCount = chunkStarts.at(-1)! + 1;
    this.chunkWords = new Uint32Array(chunkCount * packingOf(_SceneChunk).width);
    const drawsStart = alignWords(meshes.length + 1);
    const chunksStart = drawsStart + alignWords(draws.length + 1);
    const retiredAt = chunksStart + this.chunkWords.length;

    const bytes = 4 * (retiredAt + 1);
    this.buffer = context.memory.buffers.create('scene tables', bytes, STORAGE | COPY_DST);
    this.meshes = packedStream(_SceneMesh, this.buffer, 0, Math.max(1, store.meshes.length));
    this.draws = packedStream(_SceneDraw, this.buffer, drawsStart, Math.max(1, store.draws.length));
    this.chunks = packedStream(_SceneChunk, this.buffer, chunksStart, chunkCount);
    this.retired = packedStream(u32, this.buffer, retiredAt, 1);
    this.layout = layout;
    this.levels = store.meshes.reduce((most, { levelCount }) => Math.max(most, levelCount), 1);
    this.queue = context.device.queue;
    this.store = store;
    this.additions = store.additions;
    this.queue.writeBuffer(this.buffer, 0, packNumbers(_SceneMesh, meshes) as Uint32Array<ArrayBuffer>);
    this.queue.writeBuffer(
      this.buffer,
      4 * drawsStart,
      packNumbers(_SceneDraw, draws) as Uint32Array<ArrayBuffer>,
    );
    this.uploadChunks();
  }

  /** Whether the layout still has room for all that is in the scene. */
  haveRoom(): boolean {
    return this.isCurrent() || this.layout.holds(this.store);
  }

  /**
   * Brings the chunks up to date. It must go with each upload of the instances, since a cull that is already recorded
   * sees both.
   */
  upload(): void {
    if (this.isCurrent()) return;
    this.additions = this.store.additions;
    this.uploadChunks();
  }

  /** Tells the culls that are recorded with these tables, and may yet run, that the chunks are no longer kept up. */
  retire(): void {
    this.queue.writeBuffer(this.buffer, 4 * this.retired.start, Uint32Array.of(1));
  }

  /** Only an addition to a scene with a shared capacity can change which ids a mesh has. */
  private isCurrent(): boolean {
    return !this.store.shared || this.additions === this.store.additions;
  }

  /** One write, from the first chunk that has changed to the last. */
  private uploadChunks(): void {
    const { store, layout, chunkWords, revisions } = this;
    const { width, start } = this.chunks;
    let [first, end] = [Infinity, 0];
    for (const mesh of layout.listed) {
      const { chunks, revision } = store.ids.meshes[mesh];
      if (revisions[mesh] === revision) continue;
      revisions[mesh] = revision;
      const last = width * layout.chunkStarts[mesh + 1];
      for (let from = 0, at = width * layout.chunkStarts[mesh]; at < last; from += 2, at += width) {
        const run = from < chunks.length ? chunks[from] : 0;
        const ids = from < chunks.length ? chunks[from + 1] : 0;
        if (chunkWords[at] === run && chunkWords[at + 1] === ids) continue;
        chunkWords[at] = run;
        chunkWords[at + 1] = ids;
        chunkWords[at + 2] = mesh;
        first = Math.min(first, at);
        end = at + width;
      }
    }
    if (end > 0) this.queue.writeBuffer(this.buffer, 4 * (start + first), chunkWords, first, end - first);
  }
}
