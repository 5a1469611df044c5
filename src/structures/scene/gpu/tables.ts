// What the kernels know of a scene's meshes, for one layout. A new layout gets a new buffer, so that culls which are
// recorded and not yet submitted keep theirs.

import { packingOf } from '../../../arrays/packing.ts';
import { _SceneDraw, _SceneMesh } from '../../../arrays/signatures.generated.ts';
import { packNumbers } from '../../../arrays/values.ts';
import { alignWords } from '../../../compute/bindings.ts';
import { type BufferStream, packedStream } from '../../../compute/buffers.ts';
import type { Context } from '../../../compute/context.ts';
import { COPY_DST, STORAGE } from '../../../compute/flags.ts';
import { writeAll } from '../../../compute/write.ts';
import { layoutOf } from '../../../layout/offsets.ts';
import type { Schema } from '../../../layout/types.ts';
import type { SceneStore } from '../scene.ts';
import { SceneLayout } from './layout.ts';

/** The words of all the items, given those of the first of them. */
function extended<Item>(
  known: Uint32Array | undefined,
  type: Schema,
  items: readonly Item[],
  numbersOf: (item: Item) => number[],
): Uint32Array<ArrayBuffer> {
  const { width } = packingOf(type);
  const start = known?.length ?? 0;
  const words = new Uint32Array(width * items.length);
  words.set(known ?? []);
  const numbers: number[] = [];
  for (const item of items.slice(start / width)) numbers.push(...numbersOf(item));
  words.set(packNumbers(type, numbers), start);
  return words;
}

function placeLists(drawWords: Uint32Array, { listStarts, listLengths }: SceneLayout): void {
  const { size, offsets } = layoutOf(_SceneDraw, 'storage');
  const [width, start, length] = [size / 4, offsets.listStart / 4, offsets.listLength / 4];
  for (let draw = 0; draw < listStarts.length; draw++) {
    drawWords[width * draw + start] = listStarts[draw];
    drawWords[width * draw + length] = listLengths[draw];
  }
}

export class SceneTables {
  readonly layout: SceneLayout;
  readonly buffer: GPUBuffer;
  readonly meshes: BufferStream;
  readonly draws: BufferStream;
  readonly #meshWords: Uint32Array<ArrayBuffer>;
  readonly #drawWords: Uint32Array<ArrayBuffer>;

  /** Only the places of the lists differ from those of the `last` tables, and any meshes that were added since. */
  constructor(context: Context, store: SceneStore, last?: SceneTables) {
    this.layout = new SceneLayout(store, last?.layout);
    // These numbers are in the order of the structs' fields.
    this.#meshWords = extended(last && last.#meshWords, _SceneMesh, store.meshes, (mesh) => [
      ...mesh.bounds,
      mesh.firstDraw,
      mesh.levelCount,
    ]);
    this.#drawWords = extended(last && last.#drawWords, _SceneDraw, store.draws, (draw) => [
      draw.minSize,
      draw.mesh,
      draw.level,
      draw.indexCount,
      draw.firstIndex,
      draw.baseVertex,
      0,
      0,
    ]);
    placeLists(this.#drawWords, this.layout);
    // No binding may be empty, even in a scene with no meshes.
    const drawsStart = alignWords(this.#meshWords.length + 1);
    const bytes = 4 * (drawsStart + alignWords(this.#drawWords.length + 1));
    this.buffer = context.memory.buffers.create('scene tables', bytes, STORAGE | COPY_DST);
    this.meshes = packedStream(_SceneMesh, this.buffer, 0, Math.max(1, store.meshes.length));
    this.draws = packedStream(_SceneDraw, this.buffer, drawsStart, Math.max(1, store.draws.length));
    writeAll(context.device, this.buffer, 0, this.#meshWords);
    writeAll(context.device, this.buffer, 4 * drawsStart, this.#drawWords);
  }
}
