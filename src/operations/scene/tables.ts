// What the kernels know of a scene's meshes, for one layout. A new layout gets a new buffer, so that culls which are
// recorded and not yet submitted keep theirs.

import { packingOf } from '../../arrays/packing.ts';
import { _SceneDraw, _SceneMesh, _SceneShare } from '../../arrays/signatures.generated.ts';
import { packNumbers } from '../../arrays/values.ts';
import { alignWords } from '../../compute/bindings.ts';
import { type BufferStream, packedStream } from '../../compute/buffers.ts';
import type { Context } from '../../compute/context.ts';
import { COPY_DST, STORAGE } from '../../compute/flags.ts';
import { SceneLayout } from './layout.ts';
import type { SceneStore } from './scene.ts';

export class SceneTables {
  readonly layout: SceneLayout;
  readonly buffer: GPUBuffer;
  readonly meshes: BufferStream;
  readonly draws: BufferStream;
  /** It ends in a spare one, which has the counts at the end of the last mesh. */
  readonly shares: BufferStream;
  /** The most levels that any mesh has. */
  readonly levels: number;
  private readonly queue: GPUQueue;
  private readonly store: SceneStore;
  /** A copy of `shares`, and the revision of each mesh's ids that is in it. */
  private readonly shareWords: Uint32Array<ArrayBuffer>;
  private readonly revisions: number[] = [];
  private additions: number;

  constructor(context: Context, store: SceneStore, last?: SceneLayout) {
    const layout = new SceneLayout(store, last);
    const { listStarts, listLengths, shareStarts } = layout;
    // These numbers are in the order of the structs' fields.
    const meshes: number[] = [];
    for (const { bounds, firstDraw, levelCount } of store.meshes)
      meshes.push(...bounds, firstDraw, levelCount);
    const draws: number[] = [];
    store.draws.forEach(({ mesh, level, minSize, indexCount, firstIndex, baseVertex }, i) => {
      draws.push(minSize, level, indexCount, firstIndex, baseVertex);
      draws.push(listStarts[i], listLengths[i], shareStarts[mesh], shareStarts[mesh + 1]);
    });
    const shareCount = shareStarts.at(-1)! + 1;
    this.shareWords = new Uint32Array(shareCount * packingOf(_SceneShare).width);
    const drawsStart = alignWords(meshes.length + 1);
    const sharesStart = drawsStart + alignWords(draws.length + 1);

    const bytes = 4 * (sharesStart + this.shareWords.length);
    this.buffer = context.memory.buffers.create('scene tables', bytes, STORAGE | COPY_DST);
    this.meshes = packedStream(_SceneMesh, this.buffer, 0, Math.max(1, store.meshes.length));
    this.draws = packedStream(_SceneDraw, this.buffer, drawsStart, Math.max(1, store.draws.length));
    this.shares = packedStream(_SceneShare, this.buffer, sharesStart, shareCount);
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
    this.uploadShares();
  }

  /** Catches up with the scene, or gives false if it has outgrown the layout. */
  refresh(): boolean {
    const { store } = this;
    if (!store.shared || this.additions === store.additions) return true;
    if (!this.layout.holds(store)) return false;
    this.additions = store.additions;
    this.uploadShares();
    return true;
  }

  /**
   * Culls that are recorded with these tables may yet run, and will see the instances as they are then. So the shares
   * keep only the ids that their meshes have in use, since any other may go to another mesh.
   */
  retire(): void {
    const { store, layout, shareWords } = this;
    const { width, start } = this.shares;
    for (const mesh of layout.listed) {
      const { shares } = store.ids.meshes[mesh];
      const last = width * layout.shareStarts[mesh + 1];
      for (let from = 0, at = width * layout.shareStarts[mesh]; at < last; at += width) {
        const run = shareWords[at];
        while (from < shares.length && shares[from] < run) from += 2;
        shareWords[at + 1] &= shares[from] === run ? shares[from + 1] & store.ids.live[run] : 0;
      }
    }
    this.queue.writeBuffer(this.buffer, 4 * start, shareWords);
  }

  /** One write, from the first share that has changed to the last. */
  private uploadShares(): void {
    const { store, layout, shareWords, revisions } = this;
    const { width, start } = this.shares;
    let [first, end] = [Infinity, 0];
    for (const mesh of layout.listed) {
      const { shares, revision } = store.ids.meshes[mesh];
      if (revisions[mesh] === revision) continue;
      revisions[mesh] = revision;
      const { firstDraw } = store.meshes[mesh];
      const last = width * layout.shareStarts[mesh + 1];
      for (let from = 0, at = width * layout.shareStarts[mesh]; at < last; from += 2, at += width) {
        const run = from < shares.length ? shares[from] : 0;
        const ids = from < shares.length ? shares[from + 1] : 0;
        if (shareWords[at] === run && shareWords[at + 1] === ids) continue;
        shareWords[at] = run;
        shareWords[at + 1] = ids;
        shareWords[at + 2] = firstDraw;
        first = Math.min(first, at);
        end = at + width;
      }
    }
    if (end > 0) this.queue.writeBuffer(this.buffer, 4 * (start + first), shareWords, first, end - first);
  }
}
