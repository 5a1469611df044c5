// Reads the caller's outputs: where their lists are, their draws and their counts.

import type { Context } from '../../../compute/context.ts';
import { VERTEX } from '../../../compute/flags.ts';
import { readWords } from '../../../compute/read-words.ts';
import { mustBe } from '../../../core/describe.ts';
import { checkKeys, checkWhole } from '../../../core/options.ts';
import type { DrawCount, DrawLocation, DrawOptions, SceneOutput } from './culler.ts';
import type { SceneLayout } from './layout.ts';
import { ARGUMENT_INSTANCE_COUNT, ARGUMENT_VISIBLE, ARGUMENT_WORDS, MAX_LEVELS } from '../offsets.ts';
import type { SceneStore } from '../scene.ts';

/** The layout that an output was last culled with. */
interface Contents {
  readonly layout: SceneLayout;
  /** A buffer that each render bundle holds. Destroying it makes WebGPU refuse those bundles. */
  token?: GPUBuffer;
}

export function checkOutput(operation: string, output: SceneOutput): SceneOutput {
  checkKeys(`${operation}: output`, output ?? null, ['lists', 'draws']);
  for (const name of ['lists', 'draws'] as const)
    if (typeof output[name]?.mapAsync !== 'function')
      throw new TypeError(mustBe(`${operation}: output.${name}`, output[name], 'a GPUBuffer'));
  return output;
}

export function locateIn(
  { listWords, listStarts, listLengths }: SceneLayout,
  view: number,
  draw: number,
): DrawLocation {
  return {
    listOffset: 4 * (view * listWords + listStarts[draw]),
    listSize: 4 * listLengths[draw],
    drawOffset: 4 * (view * listStarts.length + draw) * ARGUMENT_WORDS,
  };
}

/** How many views the output has room for. */
export function viewsIn({ listWords, listStarts }: SceneLayout, { lists, draws }: SceneOutput): number {
  return Math.floor(Math.min(lists.size / listWords, draws.size / (ARGUMENT_WORDS * listStarts.length)) / 4);
}

export class SceneOutputs {
  /** The layout of the last cull. */
  latest: SceneLayout;
  private readonly context: Context;
  private readonly store: SceneStore;
  private readonly contents = new WeakMap<GPUBuffer, Contents>();

  constructor(context: Context, store: SceneStore, layout: SceneLayout) {
    this.context = context;
    this.store = store;
    this.latest = layout;
  }

  /** Notes that a cull into `output` has been recorded. */
  culled({ draws }: SceneOutput, layout: SceneLayout): void {
    this.latest = layout;
    const held = this.contents.get(draws);
    if (held?.layout === layout) return;
    held?.token?.destroy();
    this.contents.set(draws, { layout });
  }

  contentsOf(operation: string, output: SceneOutput): Contents {
    this.store.checkAlive(operation);
    checkOutput(operation, output);
    let held = this.contents.get(output.draws);
    if (!held) this.contents.set(output.draws, (held = { layout: this.latest }));
    return held;
  }

  draw(pass: GPURenderPassEncoder | GPURenderBundleEncoder, output: SceneOutput, options: DrawOptions): void {
    const { store } = this;
    const contents = this.contentsOf('draw', output);
    const { layout } = contents;
    checkKeys('draw: options', options ?? null, ['slot', 'view', 'mesh', 'level']);
    const { slot, view = 0, mesh, level } = options;
    checkWhole('draw: slot', slot);
    checkWhole('draw: view', view, 0, viewsIn(layout, output) - 1);
    if (level !== undefined) checkWhole('draw: level', level, 0, MAX_LEVELS - 1);
    if (mesh !== undefined) checkWhole('draw: mesh', mesh, 0, store.meshes.length - 1);

    // A bundle lasts, so it also draws the meshes that are empty now but can fill without a new layout.
    const bundled = 'finish' in pass;
    if (bundled && store.shared) {
      this.context.checkAlive('draw');
      const name = 'scene layout of a stale render bundle: record it again when layoutVersion changes';
      pass.setVertexBuffer(slot, (contents.token ??= this.context.memory.buffers.create(name, 4, VERTEX)));
    }
    for (const index of mesh === undefined ? (bundled ? layout.listed : store.occupied) : [mesh]) {
      if (!bundled && store.ids.meshes[index].count === 0) continue;
      const { firstDraw, levelCount } = store.meshes[index];
      for (let own = 0; own < levelCount; own++) {
        if ((level !== undefined && own !== level) || !layout.listLengths[firstDraw + own]) continue;
        const { listOffset, listSize, drawOffset } = locateIn(layout, view, firstDraw + own);
        pass.setVertexBuffer(slot, output.lists, listOffset, listSize);
        pass.drawIndexedIndirect(output.draws, drawOffset);
      }
    }
  }

  async readCounts(output: SceneOutput): Promise<DrawCount[][]> {
    const { layout } = this.contentsOf('readCounts', output);
    const [views, drawCount] = [viewsIn(layout, output), layout.listStarts.length];
    const words = await readWords(
      this.context,
      'readCounts',
      output.draws,
      views * drawCount * ARGUMENT_WORDS,
    );
    return Array.from({ length: views }, (_, view) =>
      this.store.draws.map((__, draw) => {
        // A mesh that was added after the cull has nothing in the output.
        if (draw >= drawCount) return { visible: 0, dropped: 0 };
        const at = (view * drawCount + draw) * ARGUMENT_WORDS;
        const visible = words[at + ARGUMENT_VISIBLE];
        return { visible, dropped: visible - words[at + ARGUMENT_INSTANCE_COUNT] };
      }),
    );
  }
}
