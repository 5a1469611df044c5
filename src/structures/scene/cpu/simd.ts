// Runs the SIMD kernel over a scene's records, which it moves into a Wasm memory of their own the first time.

import { ARENA_START, createWorkspace, WINDOW_START, type Workspace } from '../../../bulk/workspace.ts';
import { RUN } from '../ids.ts';
import { MAX_LEVELS } from '../meshes.ts';
import type { MeshCull } from './plain.ts';
import { Records } from '../records.ts';
import type { SceneStore } from '../scene.ts';
import { cullChunks } from './simd.generated.ts';

/** Below this many instances, a Wasm memory costs more than it saves. */
const LEAST_INSTANCES = 1000;
/** The chunks of one call of the kernel. Each level's list then has room for all their ids. */
const CHUNKS = 32;

// Byte addresses in the window. simd.as.ts describes what is at each.
const NUMBERS = WINDOW_START;
const NUMBER_COUNT = 35 + MAX_LEVELS;
const WORK = NUMBERS + 512;
const COUNTS = WORK + 8 * CHUNKS;
const LISTS = COUNTS + 64;

const culls = /* @__PURE__ */ new WeakMap<SceneStore, MeshCull>();

function cullIn({ load, buffer, words }: Workspace): MeshCull {
  const kernel = load(cullChunks);
  const numbers = new Float64Array(buffer, NUMBERS, NUMBER_COUNT);
  return ({ meshes, draws, ids }, mesh, { frustum, origin, lens }, lists) => {
    const { bounds, firstDraw, levelCount } = meshes[mesh];
    const { chunks } = ids.meshes[mesh];
    for (let i = 0; i < 24; i++) numbers[i] = frustum.planes[i >> 2][i & 3];
    for (let i = 0; i < 3; i++) {
      numbers[24 + i] = origin[i];
      numbers[27 + i] = bounds[i];
      numbers[30 + i] = lens.eye[i] - origin[i];
    }
    numbers[33] = lens.magnification;
    numbers[34] = Number(lens.perspective);
    for (let level = 0; level < levelCount; level++) numbers[35 + level] = draws[firstDraw + level].minSize;

    for (let from = 0; from < chunks.length;) {
      let count = 0;
      for (; from < chunks.length && count < CHUNKS; from += 2) {
        const live = chunks[from + 1] & ids.live[chunks[from]];
        words[WORK / 4 + 2 * count] = chunks[from];
        words[WORK / 4 + 2 * count + 1] = live;
        if (live !== 0) count++;
      }
      kernel(count, WORK, ARENA_START, NUMBERS, levelCount, COUNTS, LISTS, 4 * RUN * CHUNKS);
      for (let level = 0; level < levelCount; level++) {
        const [start, found] = [LISTS / 4 + level * RUN * CHUNKS, words[COUNTS / 4 + level]];
        if (found > 0) lists[firstDraw + level].append(words.subarray(start, start + found));
      }
    }
  };
}

/** The scene's SIMD cull, unless it is too small for one or Wasm cannot run. */
export function simdCullOf(store: SceneStore): MeshCull | undefined {
  if (store.count >= LEAST_INSTANCES && !culls.has(store)) {
    const { floats } = store.records;
    const workspace = createWorkspace(floats.byteLength);
    if (!workspace) return undefined;
    store.records = new Records(new Float32Array(workspace.buffer, ARENA_START, floats.length));
    store.records.floats.set(floats);
    culls.set(store, cullIn(workspace));
  }
  return culls.get(store);
}
