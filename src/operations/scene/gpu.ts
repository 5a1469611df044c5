import type { Operation } from '../../arrays/operation.ts';
import { packingOf } from '../../arrays/packing.ts';
import { _SceneDrawArguments } from '../../arrays/signatures.generated.ts';
import { rangeOf } from '../../arrays/strides.ts';
import { ALIGNMENT_WORDS } from '../../compute/bindings.ts';
import { BufferCall } from '../../compute/buffers.ts';
import { Context } from '../../compute/context.ts';
import { type Piece, roundTrip } from '../../compute/drive.ts';
import { COPY_SRC, INDIRECT, STORAGE, VERTEX } from '../../compute/flags.ts';
import { sceneClear } from '../../compute/kernels.generated.ts';
import { launch } from '../../compute/launch.ts';
import { record } from '../../compute/record.ts';
import { describe } from '../../core/describe.ts';
import { checkKeys, checkWhole } from '../../core/options.ts';
import { u32 } from '../../layout/primitives.ts';
import { struct } from '../../layout/schema.ts';
import { checkIndex } from './check.ts';
import { createViewLauncher } from './kernels.ts';
import { MAX_LEVELS } from './meshes.ts';
import { type Scene, storeOf } from './scene.ts';
import { SceneTables } from './tables.ts';
import { resolveViews, type SceneView } from './view.ts';

export type { SceneDraw, SceneLevel, SceneMesh } from './meshes.ts';
export { createScene, type Instance, type Placement, type Scene } from './scene.ts';
export type { SceneView } from './view.ts';
export { SceneInstance, sceneInstancePoint } from './snippets.ts';

/** Your buffers for a cull's results. `culler.outputDescriptors` says how to make them. */
export interface SceneOutput {
  /** Ascending instance ids, as u32: a list for each view and draw. */
  readonly lists: GPUBuffer;
  /** The arguments of `drawIndexedIndirect` for each view and draw. `firstInstance` is always 0. */
  readonly draws: GPUBuffer;
}

/** Where one view's results for one of `scene.draws` are, in bytes. */
export interface DrawLocation {
  /** In `lists`. It is a multiple of 256, so the list can be bound as a vertex or a storage buffer. */
  readonly listOffset: number;
  readonly listSize: number;
  /** In `draws`. */
  readonly drawOffset: number;
}

export interface DrawCount {
  readonly visible: number;
  /** How many of those were left out, because the level's `maxVisible` was exceeded. */
  readonly dropped: number;
}

export interface DrawOptions {
  /** The vertex buffer slot for the instance ids: `uint32`, with `stepMode: 'instance'`. */
  readonly slot: number;
  /** The index of the view among those that were culled. The default is 0. */
  readonly view?: number;
  /** Draws just this mesh, for when meshes need different pipelines or buffers. */
  readonly mesh?: number;
  /** Draws just this level, as for impostors. */
  readonly level?: number;
}

export interface SceneCuller {
  /** A `SceneInstance` for each id, to bind as a read-only storage buffer. */
  readonly instances: GPUBuffer;
  /** What to pass to `device.createBuffer`, for the results of that many views. */
  outputDescriptors(views?: number): Record<keyof SceneOutput, GPUBufferDescriptor>;
  /** Uploads what has changed in the scene, and records the cull of each view. Other views in `output` are emptied. */
  cull(encoder: GPUCommandEncoder, views: readonly SceneView[], output: SceneOutput): void;
  /** Records a view's indirect draws. Set the pipeline, bind groups and mesh buffers first. */
  draw(pass: GPURenderPassEncoder | GPURenderBundleEncoder, output: SceneOutput, options: DrawOptions): void;
  /** For those who record their own draws. */
  locate(view: number, draw: number): DrawLocation;
  /** For each view that `output` has room for and each of `scene.draws`, the counts of the last cull submitted. */
  readCounts(output: SceneOutput): Promise<DrawCount[][]>;
  /** Frees everything that the culler made. */
  destroy(): void;
}

const OUTPUT = /* @__PURE__ */ struct('SceneOutput', { lists: u32, draws: _SceneDrawArguments });
const CULL: Operation = { name: 'cull', parameters: [], result: OUTPUT };

/** Culls a scene on the GPU and picks levels of detail, for indirect draws. */
export function createSceneCuller(device: GPUDevice, scene: Scene): SceneCuller {
  const store = storeOf('createSceneCuller', scene);
  const context = new Context('createSceneCuller', device);
  const tables = new SceneTables(context, store);
  const launchesFor = createViewLauncher(context, store, tables);
  const drawCount = store.draws.length;
  const listWords = tables.listStarts[drawCount];
  const argumentWords = packingOf(_SceneDrawArguments).width;
  const viewsIn = ({ draws }: SceneOutput): number =>
    Math.floor(draws.size / (4 * argumentWords * drawCount));

  function checkListsFit(views: number): void {
    if (
      4 * views * listWords > context.limits.bufferBytes ||
      listWords + ALIGNMENT_WORDS > context.limits.bindingWords
    ) {
      throw new RangeError(
        `The lists of ${views} views take ${4 * views * listWords} bytes, more than this device's limits allow; lower the levels' maxVisible`,
      );
    }
  }

  function outputDescriptors(views = 1): Record<keyof SceneOutput, GPUBufferDescriptor> {
    if (!Number.isInteger(views) || views < 1)
      throw new RangeError(`outputDescriptors: views is ${describe(views)}; it must be a positive integer`);
    checkListsFit(views);
    return {
      lists: { label: 'scene lists', size: 4 * views * listWords, usage: STORAGE | VERTEX | COPY_SRC },
      draws: {
        label: 'scene draws',
        size: 4 * views * drawCount * argumentWords,
        usage: STORAGE | INDIRECT | COPY_SRC,
      },
    };
  }

  function cull(encoder: GPUCommandEncoder, given: readonly SceneView[], output: SceneOutput): void {
    context.checkAlive('cull');
    const views = resolveViews('cull', given);
    if (views.length > 0) checkListsFit(views.length);
    const [lists, draws] = new BufferCall(CULL).fields(OUTPUT, output, 'cull: output');
    const room = Math.min(Math.floor(lists.count / listWords), viewsIn(output));
    if (views.length > room)
      throw new RangeError(
        `cull: there are ${views.length} views, but output has room for ${room}; make it from outputDescriptors(${views.length})`,
      );
    if (lists.memory === draws.memory)
      throw new RangeError('cull: output.lists is output.draws; they must be separate buffers');
    tables.upload();
    const unused = rangeOf(draws, views.length * drawCount, draws.count - views.length * drawCount);
    record(context, encoder, 'cull', () => [
      ...views.flatMap((view, i) =>
        launchesFor(view, rangeOf(lists, i * listWords, listWords), rangeOf(draws, i * drawCount, drawCount)),
      ),
      launch({ kernel: sceneClear, count: unused.count, streams: { arguments: unused } }),
    ]);
  }

  function locate(view: number, draw: number): DrawLocation {
    checkIndex('locate: view', view, 2 ** 32);
    checkIndex('locate: draw', draw, drawCount);
    return {
      listOffset: 4 * (view * listWords + tables.listStarts[draw]),
      listSize: 4 * store.draws[draw].maxVisible,
      drawOffset: 4 * (view * drawCount + draw) * argumentWords,
    };
  }

  function draw(
    pass: GPURenderPassEncoder | GPURenderBundleEncoder,
    output: SceneOutput,
    options: DrawOptions,
  ): void {
    checkKeys('draw: output', output ?? null, ['lists', 'draws']);
    checkKeys('draw: options', options ?? null, ['slot', 'view', 'mesh', 'level']);
    const { slot, view = 0, mesh, level } = options;
    checkWhole('draw: slot', slot);
    checkIndex('draw: view', view, viewsIn(output));
    if (level !== undefined) checkIndex('draw: level', level, MAX_LEVELS);
    if (mesh !== undefined) checkIndex('draw: mesh', mesh, store.meshes.length);
    const { firstDraw, levelCount } =
      mesh === undefined ? { firstDraw: 0, levelCount: drawCount } : store.meshes[mesh];
    for (let i = firstDraw; i < firstDraw + levelCount; i++) {
      if (level !== undefined && store.draws[i].level !== level) continue;
      const { listOffset, listSize, drawOffset } = locate(view, i);
      pass.setVertexBuffer(slot, output.lists, listOffset, listSize);
      pass.drawIndexedIndirect(output.draws, drawOffset);
    }
  }

  async function readCounts(output: SceneOutput): Promise<DrawCount[][]> {
    checkKeys('readCounts: output', output ?? null, ['lists', 'draws']);
    const words = viewsIn(output) * drawCount * argumentWords;
    const piece: Piece = {
      inputs: [],
      outputs: [[u32, words]],
      plan(_, [{ memory }], encoder) {
        encoder.copyBufferToBuffer(output.draws, 0, memory as GPUBuffer, 0, 4 * words);
        return [];
      },
    };
    return roundTrip(context, 'readCounts', piece, ([records]) =>
      Array.from({ length: viewsIn(output) }, (_, view) =>
        store.draws.map(({ maxVisible }, i) => {
          // The count before it was limited ends each record.
          const visible = records[(view * drawCount + i + 1) * argumentWords - 1];
          return { visible, dropped: Math.max(0, visible - maxVisible) };
        }),
      ),
    );
  }

  function destroy(): void {
    tables.stopWatching();
    context.destroy();
  }

  return { instances: tables.instances.memory, outputDescriptors, cull, draw, locate, readCounts, destroy };
}
