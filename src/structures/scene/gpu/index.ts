import type { Operation } from '../../../arrays/operation.ts';
import { _SceneDrawArguments } from '../../../arrays/signatures.generated.ts';
import { ALIGNMENT_WORDS } from '../../../compute/bindings.ts';
import { BufferCall } from '../../../compute/buffers.ts';
import { Context } from '../../../compute/context.ts';
import { COPY_SRC, INDIRECT, STORAGE, VERTEX } from '../../../compute/flags.ts';
import { collectors, record } from '../../../compute/record.ts';
import type { Tuning } from '../../../compute/tuning.ts';
import { checkWhole } from '../../../core/options.ts';
import { u32 } from '../../../layout/primitives.ts';
import { struct } from '../../../layout/schema.ts';
import type { SceneCuller } from './culler.ts';
import { SceneInstances } from './instances.ts';
import { planCull } from './kernels.ts';
import { listWordsOf } from './layout.ts';
import { ARGUMENT_WORDS } from '../offsets.ts';
import { checkOutput, locateIn, SceneOutputs, viewsIn } from './outputs.ts';
import { readPlace } from './place.ts';
import { type Scene, storeOf } from '../scene.ts';
import { SceneTables } from './tables.ts';
import { resolveViews } from '../view.ts';

export type { DrawCount, DrawLocation, DrawOptions, SceneCuller, SceneOutput } from './culler.ts';
export type { SceneDraw, SceneLevel, SceneMesh } from '../meshes.ts';
export type { BufferPlacements, PlaceOptions } from './place.ts';
export type { Placement } from '../placement.ts';
export type { InstanceIds, Placements } from '../placements.ts';
export type { Instance } from '../records.ts';
export { createScene, type Scene, type SceneOptions } from '../scene.ts';
export { SceneInstance, sceneInstanceMatrix, sceneInstancePoint } from './snippets.ts';
export type { SceneView } from '../view.ts';

const OUTPUT = /* @__PURE__ */ struct('SceneOutput', { lists: u32, draws: _SceneDrawArguments });
const CULL: Operation = { name: 'cull', parameters: [], result: OUTPUT };

function checkListsFit({ limits }: Context, views: number, listWords: number): void {
  if (4 * views * listWords > limits.bufferBytes || listWords + ALIGNMENT_WORDS > limits.bindingWords) {
    throw new RangeError(
      `The lists of ${views} views take ${4 * views * listWords} bytes, more than this device's limits allow; lower the levels' maxVisible`,
    );
  }
}

/**
 * A culler that tests a scene's instances against views on the GPU, picks their levels of detail, and writes lists and
 * indirect draws. It follows the scene's edits by itself. The options are those of `createCompute`.
 *
 * The scene's capacity, or else the sum of its meshes', each rounded up to 32, must fit one storage binding at 64 bytes
 * an instance.
 */
export function createSceneCuller(device: GPUDevice, scene: Scene, options?: Partial<Tuning>): SceneCuller {
  const store = storeOf('createSceneCuller', scene);
  const context = new Context('createSceneCuller', device, options);
  const instances = new SceneInstances(context, store);
  let tables = new SceneTables(context, store);
  const outputs = new SceneOutputs(context, store, tables.layout);

  function checkAlive(operation: string): void {
    context.checkAlive(operation);
    store.checkAlive(operation);
  }

  function refreshTables(): void {
    if (!tables.layout.holds(store)) tables = new SceneTables(context, store, tables);
  }

  return {
    instances: instances.records.memory,

    outputDescriptors(views = 1) {
      store.checkAlive('outputDescriptors');
      checkWhole('outputDescriptors: views', views, 1);
      const listWords = listWordsOf(store);
      checkListsFit(context, views, listWords);
      return {
        lists: { label: 'scene lists', size: 4 * views * listWords, usage: STORAGE | VERTEX | COPY_SRC },
        draws: {
          label: 'scene draws',
          size: 4 * views * Math.max(1, store.draws.length) * ARGUMENT_WORDS,
          usage: STORAGE | INDIRECT | COPY_SRC,
        },
      };
    },

    cull(encoder, given, output) {
      checkAlive('cull');
      refreshTables();
      const { layout } = tables;
      const views = resolveViews('cull', given, 'compute');
      if (views.length > 0) checkListsFit(context, views.length, layout.listWords);
      const [lists, draws] = new BufferCall(CULL).fields(OUTPUT, output, 'cull: output');
      const room = viewsIn(layout, checkOutput('cull', output));
      if (views.length > room)
        throw new RangeError(
          `cull: there are ${views.length} views, but output has room for ${room}; make it from outputDescriptors(${views.length}), and again after addMesh`,
        );
      if (lists.memory === draws.memory)
        throw new RangeError('cull: output.lists is output.draws; they must be separate buffers');
      instances.upload(encoder, 'cull');
      record(context, encoder, 'cull', () => planCull({ encoder, instances, tables }, views, lists, draws));
      // Under `precompile` nothing runs, so the output still holds what was last culled into it.
      if (collectors.has(encoder)) outputs.latest = layout;
      else outputs.culled(output, layout);
    },

    place(encoder, ids, placements, placeOptions) {
      checkAlive('place');
      const launchFor = readPlace(instances, ids, placements, placeOptions);
      refreshTables();
      // The encoder may be submitted before the next cull, and must find the instances that were just added.
      instances.upload(encoder, 'place');
      record(context, encoder, 'place', () => [launchFor(tables)]);
      instances.placed = true;
    },

    locate(view, draw) {
      store.checkAlive('locate');
      checkWhole('locate: view', view);
      checkWhole('locate: draw', draw, 0, outputs.latest.listStarts.length - 1);
      return locateIn(outputs.latest, view, draw);
    },

    draw: (pass, output, drawOptions) => outputs.draw(pass, output, drawOptions),
    layoutVersion: (output) => outputs.contentsOf('layoutVersion', output).layout.version,
    readCounts: (output) => outputs.readCounts(output),

    destroy() {
      instances.destroy();
      tables.buffer.destroy();
      context.destroy();
    },
  };
}
