// The mirrors that have a SIMD kernel. The generator puts each in front of the plain loop of the same
// name, which runs if it gives false.

import type { ArrayCall } from '../layout/packed/arrays.ts';
import { runKernel } from './simd.ts';

export function mat4TransformPoint(call: ArrayCall): boolean {
  return runKernel('transformPoints', call, 1);
}
