// Blends poses with the kernels, or the loops, of `quatSlerpShortest` and `vec3Lerp`.

import { eachBatch } from '../../../arrays/pieces.ts';
import { runKernel } from '../../../bulk/run.ts';
import * as loops from '../../../operations/map/cpu/loops.generated.ts';
import { quatSlerpShortest, vec3Lerp } from '../../../operations/map/cpu/simd.generated.ts';
import { type CheckedCall, isUnwanted } from './poses.ts';

/** All the parts of a piece are blended together, so that its weights are spread over its joints only once. */
export function blend(checked: CheckedCall): void {
  eachBatch(checked, ({ count, inputs, outputs }) => {
    const weights = inputs.at(-1)!;
    outputs.forEach((output, part) => {
      if (isUnwanted(output)) return;
      const batch = {
        count,
        inputs: [inputs[part], inputs[outputs.length + part], weights],
        outputs: [output],
      };
      if (checked.precise || !runKernel(part === 0 ? quatSlerpShortest : vec3Lerp, batch))
        (part === 0 ? loops.quatSlerpShortest : loops.vec3Lerp)(batch);
    });
  });
}
