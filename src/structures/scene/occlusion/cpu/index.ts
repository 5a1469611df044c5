// The CPU twin of the depth pyramid, in f64.

import { mustBe } from '../../../../core/describe.ts';
import { checkWhole } from '../../../../core/options.ts';
import type { ReadonlyMat4, ReadonlySphere } from '../../../../math/index.ts';
import type { CpuOccluders } from '../../cpu/occluders.ts';
import { retain } from '../../found.ts';
import { CPU_STEP, type DepthDirection } from '../../occluders.ts';
import { InstanceSpheres } from '../../cpu/plain.ts';
import type { SceneStore } from '../../scene.ts';
import { type DepthPyramidOptions, readDirection } from '../description.ts';
import { History } from './history.ts';
import { Levels } from './levels.ts';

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

/**
 * A depth pyramid for occlusion culling on the CPU. Build it from a depth image, and give it to `cullScene` as a view's
 * `occluders`. The GPU allows twice as much for rounding, so from the same depths it keeps every instance that the CPU
 * keeps.
 */
export function createDepthPyramid(options: DepthPyramidOptions): DepthPyramid {
  const depth = readDirection(options);
  const levels = new Levels(depth === 'ReverseZ');
  const histories = new WeakMap<SceneStore, History>();

  const pyramid: DepthPyramid & CpuOccluders = {
    depth,
    build(depths, width, height) {
      checkWhole('build: width', width, 1, 2 ** 16);
      checkWhole('build: height', height, 1, 2 ** 16);
      if (!(depths instanceof Float32Array) || depths.length !== width * height)
        throw new TypeError(mustBe('build: depths', depths, `a Float32Array of length ${width * height}`));
      levels.build(depths, width, height);
    },
    hides: (viewProj, sphere) => levels.hide(viewProj, sphere),

    [CPU_STEP](store, { viewProj, origin, phase }) {
      const { found } = store.memory;
      const spheres = new InstanceSpheres(store, origin);
      const shows = (id: number): boolean => !levels.hide(viewProj, spheres.of(id));
      if (!phase) return retain(found, shows);
      let history = histories.get(store);
      if (!history) histories.set(store, (history = new History(store)));
      if (phase === 'early') history.early(found);
      else history.late(found, shows);
    },
  };
  return pyramid;
}
