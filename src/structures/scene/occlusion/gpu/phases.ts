// A GPU pyramid's step in a scene's cull, with its history for each culler.

import { type BufferStream, packedStream, ZERO } from '../../../../compute/buffers.ts';
import type { Context } from '../../../../compute/context.ts';
import { STORAGE } from '../../../../compute/flags.ts';
import { specialize } from '../../../../compute/kernel.ts';
import { occlusionEarly, occlusionForget, occlusionLate } from '../../../../compute/kernels.generated.ts';
import { launch } from '../../../../compute/launch.ts';
import { collectors } from '../../../../compute/record.ts';
import { u32 } from '../../../../layout/primitives.ts';
import { vec3Split } from '../../../../math/index.ts';
import type { Changes } from '../../changes.ts';
import { ADDED_OR_REMOVED } from '../../offsets.ts';
import { QueueRunner } from '../../gpu/queue.ts';
import type { SceneInstances } from '../../gpu/instances.ts';
import type { GpuOcclusion } from '../../gpu/occluders.ts';
import { SceneInstance } from '../../gpu/snippets.ts';
import { sphereOccluded } from './snippets.ts';

const late = /* @__PURE__ */ specialize(occlusionLate, '', [SceneInstance, sphereOccluded]);

/** What one pyramid remembers of one culler's instances. shaders/operations/occlusion.wgsl describes its bits. */
class History {
  private readonly context: Context;
  private readonly runner: QueueRunner;
  private readonly words: number;
  /** The ids that were added or removed since the last phase was recorded. */
  private readonly replaced: Changes;

  constructor(context: Context, { store }: SceneInstances, words: number) {
    this.context = context;
    this.runner = new QueueRunner(context);
    this.words = words;
    this.replaced = store.watch(ADDED_OR_REMOVED);
  }

  /** The runtime keeps the buffer, and drops it if an allocation fails. A new one only makes the late phase draw more. */
  get stream(): BufferStream {
    const { buffers, copies } = this.context.memory;
    let buffer = copies.get(this);
    if (!buffer) copies.set(this, (buffer = buffers.create('occlusion history', 4 * this.words, STORAGE)));
    return packedStream(u32, buffer, 0, this.words);
  }

  /** Clears the bits of those ids. It goes through the queue, as the edits do, so each cull sees both or neither. */
  forgetReplaced(encoder: GPUCommandEncoder): void {
    const { runner, replaced } = this;
    // Under `precompile` nothing runs, and later frames will need this kernel whether or not there are such ids now.
    const precompiling = collectors.has(encoder);
    const count = precompiling ? 1 : replaced.count;
    if (count === 0) return;
    const fill = (words: Int32Array): void => words.set(replaced.ids.subarray(0, count));
    runner.run(encoder, 'cull', count, fill, (buffer) =>
      launch({
        kernel: occlusionForget,
        count,
        streams: { ids: packedStream(u32, buffer, 0, count), history: this.stream },
      }),
    );
    if (!precompiling) replaced.clear();
  }
}

/** `currentView` gives the pyramid's texture, which a build may replace. */
export function createOcclusion(context: Context, currentView: () => GPUTextureView): GpuOcclusion {
  const histories = new WeakMap<SceneInstances, History>();

  function historyOf(encoder: GPUCommandEncoder, instances: SceneInstances, words: number): BufferStream {
    let history = histories.get(instances);
    if (!history) histories.set(instances, (history = new History(context, instances, words)));
    history.forgetReplaced(encoder);
    return history.stream;
  }

  return (encoder, instances, { viewProj, origin, occluders, phase }, { meshes, marks }) => {
    context.checkAlive("cull: a view's occluders");
    if (instances.context.device !== context.device)
      throw new RangeError("cull: a view's occluders are on another device; they must be on the culler's");
    const { count } = marks;
    const history = phase && historyOf(encoder, instances, count);
    if (phase === 'early') return launch({ kernel: occlusionEarly, count, streams: { marks, history } });
    return launch({
      kernel: late,
      count,
      params: { viewProj, reverseZ: Number(occluders!.depth === 'ReverseZ'), ...vec3Split(origin) },
      textures: { pyramid: currentView() },
      streams: { meshes, instances: instances.records, earlier: history ?? ZERO, marks, history },
    });
  };
}
