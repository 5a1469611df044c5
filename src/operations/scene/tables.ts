// A scene's copy on the GPU: fixed tables about its meshes, and its instances as they change.

import { packingOf } from '../../arrays/packing.ts';
import { _SceneMesh, _SceneDraw } from '../../arrays/signatures.generated.ts';
import { flattenValue, packNumbers } from '../../arrays/values.ts';
import { alignWords } from '../../compute/bindings.ts';
import { u32 } from '../../layout/primitives.ts';
import type { Schema } from '../../layout/types.ts';
import { RUN } from './meshes.ts';
import { INSTANCE, type SceneStore } from './scene.ts';
import { type BufferStream, packedStream } from '../../compute/buffers.ts';
import type { Context } from '../../compute/context.ts';
import { COPY_DST, COPY_SRC, STORAGE } from '../../compute/flags.ts';

type Table = BufferStream & { readonly memory: GPUBuffer };

export class SceneTables {
  readonly instances: Table;
  readonly live: Table;
  readonly fixed: Readonly<Record<'meshOfRun' | 'meshes' | 'draws', BufferStream>>;
  /** The word at which each draw's list starts in a view's lists, and at which the last ends. */
  readonly listStarts: readonly number[];
  private readonly context: Context;
  private readonly store: SceneStore;
  private readonly changed = new Set<number>();
  private readonly watcher = new WeakRef(this.changed);

  constructor(context: Context, store: SceneStore) {
    this.context = context;
    this.store = store;
    const { meshes, draws, live, floats, stride } = store;
    const listStarts = [0];
    for (const { maxVisible } of draws) listStarts.push(listStarts.at(-1)! + alignWords(maxVisible));
    this.listStarts = listStarts;
    const most = Math.min(context.limits.bindingWords, context.limits.bufferBytes / 4);
    if (floats.length > most) {
      throw new RangeError(
        `createSceneCuller: the meshes have room for ${floats.length / stride} instances; this device's limits allow ${Math.floor(most / stride)}`,
      );
    }

    this.instances = this.allocate('instances', INSTANCE, live.length * RUN);
    this.live = this.allocate('live', u32, live.length);
    this.fixed = {
      meshOfRun: this.table(
        'runs',
        u32,
        meshes.flatMap(({ firstId, endId }, mesh) => Array<number>((endId - firstId) / RUN).fill(mesh)),
      ),
      meshes: this.table(
        'meshes',
        _SceneMesh,
        meshes.map((mesh) => ({ ...mesh, center: mesh.bounds.slice(0, 3) })),
      ),
      draws: this.table(
        'draws',
        _SceneDraw,
        draws.map((draw, i) => ({ ...draw, listStart: listStarts[i] })),
      ),
    };
    live.forEach((ids, run) => ids !== 0 && this.changed.add(run));
    store.watchers.add(this.watcher);
  }

  private allocate(name: string, type: Schema, count: number): Table {
    const buffer = this.context.createBuffer(
      `scene ${name}`,
      4 * packingOf(type).width * count,
      STORAGE | COPY_SRC | COPY_DST,
    );
    return packedStream(type, buffer, 0, count);
  }

  private table(name: string, type: Schema, rows: readonly unknown[]): Table {
    const stream = this.allocate(name, type, rows.length);
    this.context.device.queue.writeBuffer(
      stream.memory,
      0,
      packNumbers(
        type,
        rows.flatMap((row) => flattenValue(type, row, name)),
      ),
    );
    return stream;
  }

  /** Uploads the runs that have changed, neighbours together. */
  upload(): void {
    if (this.changed.size === 0) return;
    const { queue } = this.context.device;
    const { floats, live, stride } = this.store;
    const runs = Uint32Array.from(this.changed).sort();
    for (let i = 0; i < runs.length;) {
      const first = runs[i];
      let end = first;
      for (; runs[i] === end; i++) end++;
      queue.writeBuffer(
        this.instances.memory,
        4 * first * RUN * stride,
        floats.subarray(first * RUN * stride, end * RUN * stride),
      );
      queue.writeBuffer(this.live.memory, 4 * first, live.subarray(first, end));
    }
    this.changed.clear();
  }

  stopWatching(): void {
    this.store.watchers.delete(this.watcher);
  }
}
