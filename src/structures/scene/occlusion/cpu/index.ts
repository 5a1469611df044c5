// The CPU twin of the depth pyramid, in f64.

import { mustBe } from '../../../../core/describe.ts';
import { checkWhole } from '../../../../core/options.ts';
import type { ReadonlyMat4, ReadonlySphere } from '../../../../math/index.ts';
import { type Changes, ADDED_OR_REMOVED } from '../../changes.ts';
import type { CpuOcclusion } from '../../cpu/occluders.ts';
import { CPU_STEP, type DepthDirection } from '../../occluders.ts';
import { sphereOf } from '../../cpu/plain.ts';
import type { SceneStore } from '../../scene.ts';
import { type DepthPyramidOptions, readDirection } from '../description.ts';
import { buildLevels, isOccluded, type Level } from './plain.ts';

export type { DepthPyramidOptions } from '../description.ts';

/** A depth pyramid on the CPU, which says what a depth image hides. */
export interface DepthPyramid {
  /** Which way the depth that it is built from runs. */
  readonly depth: DepthDirection;
  /** Takes a depth image, row by row from the top, with no padding. Until then the pyramid hides nothing. */
  build(depths: Float32Array, width: number, height: number): void;
  /** Whether that image, which `viewProj` drew, hides all of the sphere. It is the twin of `sphereOccluded`. */
  hides(viewProj: ReadonlyMat4, sphere: ReadonlySphere): boolean;
}

// An id's history: the last late phase found it visible, and an early phase has drawn it since.
const VISIBLE = 1;
const DRAWN = 2;

interface History {
  readonly bits: Uint8Array;
  /** The ids that were added or removed since the last phase. */
  readonly replaced: Changes;
}

/** A scene's bits, in which a new instance has inherited nothing from the last one with its id. */
function historyOf(histories: WeakMap<SceneStore, History>, store: SceneStore): Uint8Array {
  if (!histories.has(store))
    histories.set(store, { bits: new Uint8Array(store.ids.size), replaced: store.watch(ADDED_OR_REMOVED) });
  const { bits, replaced } = histories.get(store)!;
  for (let i = 0; i < replaced.count; i++) bits[replaced.ids[i]] = 0;
  replaced.clear();
  return bits;
}

/**
 * A depth pyramid for occlusion culling on the CPU. Build it from a depth image, and give it to `cullScene` as a view's
 * `occluders`.
 */
export function createDepthPyramid(options: DepthPyramidOptions): DepthPyramid {
  const depth = readDirection(options);
  const reverseZ = depth === 'ReverseZ';
  const histories = new WeakMap<SceneStore, History>();
  let levels: readonly Level[] = [{ width: 1, height: 1, texels: new Float32Array(1) }];

  const pyramid: DepthPyramid = {
    depth,
    build(depths, width, height) {
      checkWhole('build: width', width, 1, 2 ** 16);
      checkWhole('build: height', height, 1, 2 ** 16);
      if (!(depths instanceof Float32Array) || depths.length !== width * height)
        throw new TypeError(mustBe('build: depths', depths, `a Float32Array of length ${width * height}`));
      levels = buildLevels(depths, width, height, reverseZ, levels);
    },
    hides: (viewProj, sphere) => isOccluded(levels, viewProj, sphere, reverseZ),
  };

  const step: CpuOcclusion = (store, { viewProj, origin, phase }, lists) => {
    const isVisible = (id: number): boolean =>
      !isOccluded(levels, viewProj, sphereOf(store, id, origin), reverseZ);
    if (!phase) return lists.forEach((list) => list.retain(isVisible));
    const history = historyOf(histories, store);
    const keepOnly = (bit: number): void => {
      for (let id = 0; id < history.length; id++) history[id] &= bit;
    };
    const drawsEarly = (id: number): boolean => {
      if (history[id] === VISIBLE) history[id] |= DRAWN;
      return history[id] !== 0;
    };
    const drawsLate = (id: number): boolean => {
      if (isVisible(id)) history[id] |= VISIBLE;
      return history[id] === VISIBLE;
    };
    if (phase === 'early') {
      keepOnly(VISIBLE);
      for (const list of lists) list.retain(drawsEarly);
    } else {
      keepOnly(DRAWN);
      for (const list of lists) list.retain(drawsLate);
      keepOnly(VISIBLE);
    }
  };
  return Object.assign(pyramid, { [CPU_STEP]: step });
}
