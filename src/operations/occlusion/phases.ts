// A GPU pyramid's step in a scene's cull, with its history for each culler.

import { type BufferStream, packedStream, ZERO } from '../../compute/buffers.ts';
import type { Context } from '../../compute/context.ts';
import { STORAGE } from '../../compute/flags.ts';
import { specialize } from '../../compute/kernel.ts';
import { occlusionEarly, occlusionLate } from '../../compute/kernels.generated.ts';
import { launch } from '../../compute/launch.ts';
import { u32 } from '../../layout/primitives.ts';
import { vec3Split } from '../../math/index.ts';
import type { GpuOcclusion } from '../scene/occluders.ts';
import { SceneInstance } from '../scene/snippets.ts';
import { sphereOccluded } from './snippets.ts';

const late = /* @__PURE__ */ specialize(occlusionLate, '', [SceneInstance, sphereOccluded]);

export function occlusionBy(context: Context, currentView: () => GPUTextureView): GpuOcclusion {
  const keys = new WeakMap<BufferStream, object>();

  /** The runtime keeps it, and drops it if an allocation fails. A new one only makes the late phase draw more. */
  function historyOf(instances: BufferStream, words: number): BufferStream {
    const { buffers, copies } = context.memory;
    let key = keys.get(instances);
    if (!key) keys.set(instances, (key = {}));
    let buffer = copies.get(key);
    if (!buffer) copies.set(key, (buffer = buffers.create('occlusion history', 4 * words, STORAGE)));
    return packedStream(u32, buffer, 0, words);
  }

  return (device, { viewProj, origin, occluders, phase }, { instances, meshes, marks }) => {
    context.checkAlive("cull: a view's occluders");
    if (device !== context.device)
      throw new RangeError("cull: a view's occluders are on another device; they must be on the culler's");
    const { count } = marks;
    const history = phase && historyOf(instances, count);
    if (phase === 'early') return launch({ kernel: occlusionEarly, count, streams: { marks, history } });
    return launch({
      kernel: late,
      count,
      params: { viewProj, reverseZ: Number(occluders!.depth === 'ReverseZ'), ...vec3Split(origin) },
      textures: { pyramid: currentView() },
      streams: { meshes, instances, earlier: history ?? ZERO, marks, history },
    });
  };
}
