// A call of one function over arrays.

import { ArrayCall } from '../../../arrays/call.ts';
import { type ArrayArgument, eachPiece } from '../../../arrays/pieces.ts';
import type { Batch } from '../../../arrays/streams.ts';
import { rangeOf } from '../../../arrays/strides.ts';
import type { SimdKernel } from '../../../bulk/workspace.ts';
import type { Signature } from '../../../layout/types.ts';
import { runKernel } from '../../../bulk/run.ts';
import { readMap } from '../arguments.ts';

/** Runs a function on the CPU: its SIMD kernel if there is one and Wasm can run, and else its loop. */
export function runMap(
  { count: total, inputs, outputs }: Batch<ArrayArgument>,
  loop: (batch: Batch) => void,
  kernel?: SimdKernel,
): void {
  eachPiece(inputs, total, (streams, first, count) => {
    const written = count === total ? outputs : outputs.map((output) => rangeOf(output, first, count));
    const batch = { count, inputs: streams, outputs: written };
    if (!kernel || !runKernel(kernel, batch)) loop(batch);
  });
}

/** The body of each function of `twinmath/bulk`. Kernels compute in f32, so a call in f64 takes the loop. */
export function mapOnCpu<Out>(
  signature: Signature,
  args: readonly unknown[],
  out: Out | undefined,
  loop: (batch: Batch) => void,
  kernel?: SimdKernel,
): Out {
  const call = new ArrayCall('cpu', signature, args, out);
  const batch = readMap(call, signature);
  // A function with no arguments gives constants that f32 holds exactly, so only its output decides.
  const precise = args.length > 0 ? call.precise : batch.outputs.some(({ unit }) => unit > 1);
  runMap(batch, loop, precise ? undefined : kernel);
  return call.out;
}
