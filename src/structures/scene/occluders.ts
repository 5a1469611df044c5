// What a scene knows of a depth pyramid. Each pyramid brings its own step of the cull, so that a program which makes
// none ships none of their code.

import { mustBe } from '../../core/describe.ts';

/** Which way depth runs: from 0 at the near plane to 1 at the far one, or the reverse. */
export type DepthDirection = 'WebGPU' | 'ReverseZ';

/** A result of `createDepthPyramid`: that of `twinmath/compute` for a culler, or of `twinmath/bulk` for `cullScene`. */
export interface Occluders {
  /** Which way the depth that it is built from runs. */
  readonly depth: DepthDirection;
  /** Builds the pyramid. Its arguments differ between the CPU and the GPU. */
  build(...args: never[]): void;
}

// The key under which a pyramid has its step. Each side's `occluders.ts` says what a step is there.
export const CPU_STEP: unique symbol = /* @__PURE__ */ Symbol('step of cullScene');
export const GPU_STEP: unique symbol = /* @__PURE__ */ Symbol('step of a scene culler');

export function checkOccluders(label: string, occluders: Occluders, side: 'bulk' | 'compute'): void {
  if (!((side === 'bulk' ? CPU_STEP : GPU_STEP) in Object(occluders)))
    throw new TypeError(mustBe(label, occluders, `a pyramid from createDepthPyramid of twinmath/${side}`));
}
