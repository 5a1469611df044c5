// The arguments of prefixSum and compact, which are the same on the CPU and the GPU.

import type { ArrayCall } from '../../arrays/call.ts';
import { streamsOf } from '../../arrays/forms.ts';
import type { Operation, Sample } from '../../arrays/operation.ts';
import type { ArrayArgument } from '../../arrays/pieces.ts';
import { _Compacted } from '../../arrays/signatures.generated.ts';
import type { ArrayStream } from '../../arrays/streams.ts';
import { checkApart } from '../../arrays/strides.ts';
import { u32 } from '../../layout/primitives.ts';

export const PREFIX_SUM: Operation = {
  name: 'prefixSum',
  parameters: [{ name: 'values', type: u32 }],
  result: u32,
};

export const COMPACT: Operation = {
  name: 'compact',
  parameters: [{ name: 'flags', type: u32 }],
  result: u32,
  bufferResult: _Compacted,
};

/** The values, and the stream for their sums, which has one element more. */
export function readSums(call: ArrayCall): [ArrayArgument, ArrayStream] {
  const values = call.input(0);
  const [sums] = call.outputs(values.count + 1);
  checkApart(streamsOf([values]), sums, values.count + 1);
  return [values, sums];
}

/** Whole numbers below 100, of which half are zero. */
const words: Sample['args'] = (count, floats) => [
  new Uint32Array(floats(count).map((x) => Math.max(0, 100 * x))),
];

export const samples: readonly Sample[] = [
  { operation: PREFIX_SUM, args: words, room: (count) => count + 1 },
  { operation: COMPACT, args: words },
];
