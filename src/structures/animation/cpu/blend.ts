// Blends poses with the kernels, or the loops, of `quatSlerpShortest` and `vec3Lerp`.

import { pieceOf } from '../../../arrays/pieces.ts';
import { type ArrayStream, ownStream } from '../../../arrays/streams.ts';
import { rangeOf } from '../../../arrays/strides.ts';
import { f32 } from '../../../layout/primitives.ts';
import * as loops from '../../../operations/map/cpu/loops.generated.ts';
import { quatSlerpShortest, vec3Lerp } from '../../../operations/map/cpu/simd.generated.ts';
import { runKernel } from '../../../bulk/run.ts';
import type { CheckedCall } from './poses.ts';

/** The joints in a piece. */
const PIECE = 4096;

const narrow = /* @__PURE__ */ new Float32Array(PIECE);
const wide = /* @__PURE__ */ new Float64Array(PIECE);

/** Each weight covers `each` joints in a row. */
export function blend({ call, count: total, inputs, outputs }: CheckedCall<unknown>, each: number): void {
  const spread = call.precise ? wide : narrow;

  /** Filling runs is many times faster than a division for each joint, which is what `{ data, each }` takes. */
  function weightsOf(first: number, count: number): ArrayStream {
    if (each === 1) return pieceOf(inputs[6], first, count);
    const character = Math.floor(first / each);
    const characters = Math.ceil((first + count) / each) - character;
    const { data, offset, stride } = pieceOf(inputs[6], character, characters);
    for (let i = 0, at = character * each - first; i < characters; i++, at += each)
      spread.fill(data[offset + i * stride], Math.max(at, 0), at + each);
    return ownStream(f32, spread);
  }

  for (let first = 0; first < total; first += PIECE) {
    const count = Math.min(PIECE, total - first);
    const weights = weightsOf(first, count);
    outputs.forEach((output, part) => {
      const ends = [inputs[part], inputs[3 + part]].map((input) => pieceOf(input, first, count));
      const batch = { count, inputs: [...ends, weights], outputs: [rangeOf(output, first, count)] };
      if (call.precise || !runKernel(part === 0 ? quatSlerpShortest : vec3Lerp, batch))
        (part === 0 ? loops.quatSlerpShortest : loops.vec3Lerp)(batch);
    });
  }
}
