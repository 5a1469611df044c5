// What the kernels know of a scene's meshes, for one layout. A new layout gets a new buffer, so that culls which are
// recorded and not yet submitted keep theirs.

import { _SceneDraw, _SceneMesh } from '../../../arrays/signatures.generated.ts';
import { packNumbers } from '../../../arrays/values.ts';
import { alignWords } from '../../../compute/bindings.ts';
import { type BufferStream, packedStream } from '../../../compute/buffers.ts';
import type { Context } from '../../../compute/context.ts';
import { COPY_DST, STORAGE } from '../../../compute/flags.ts';
import type { SceneStore } from '../scene.ts';
import { SceneLayout } from './layout.ts';

export class SceneTables {
  readonly layout: SceneLayout;
  readonly buffer: GPUBuffer;
  readonly meshes: BufferStream;
  readonly draws: BufferStream;
  /** The most levels that any mesh has. */
  readonly levels: number;

  constructor(context: Context, store: SceneStore, last?: SceneLayout) {
    this.layout = new SceneLayout(store, last);
    const { listStarts, listLengths } = this.layout;
    // These numbers are in the order of the structs' fields.
    const meshes: number[] = [];
    for (const { bounds, firstDraw, levelCount } of store.meshes)
      meshes.push(...bounds, firstDraw, levelCount);
    const draws: number[] = [];
    store.draws.forEach(({ mesh, level, minSize, indexCount, firstIndex, baseVertex }, i) => {
      draws.push(minSize, mesh, level, indexCount, firstIndex, baseVertex, listStarts[i], listLengths[i]);
    });
    // No binding may be empty, even in a scene with no meshes.
    const drawsStart = alignWords(meshes.length + 1);
    const bytes = 4 * (drawsStart + alignWords(draws.length + 1));
    this.buffer = context.memory.buffers.create('scene tables', bytes, STORAGE | COPY_DST);
    this.meshes = packedStream(_SceneMesh, this.buffer, 0, Math.max(1, store.meshes.length));
    this.draws = packedStream(_SceneDraw, this.buffer, drawsStart, Math.max(1, store.draws.length));
    this.levels = store.meshes.reduce((most, { levelCount }) => Math.max(most, levelCount), 1);
    const { queue } = context.device;
    queue.writeBuffer(this.buffer, 0, packNumbers(_SceneMesh, meshes) as Uint32Array<ArrayBuffer>);
    queue.writeBuffer(
      this.buffer,
      4 * drawsStart,
      packNumbers(_SceneDraw, draws) as Uint32Array<ArrayBuffer>,
    );
  }
}
