// A call of one function over arrays.

import { ArrayCall } from '../../arrays/call.ts';
import { checkInPlace, commonCount } from '../../arrays/forms.ts';
import { type ArrayArgument, eachPiece } from '../../arrays/pieces.ts';
import { rangeOf } from '../../arrays/strides.ts';
import type { SimdKernel } from '../../bulk/workspace.ts';
import type { Signature } from '../../layout/types.ts';
import { type Batch, runKernel } from './simd.ts';

export function readMap(call: ArrayCall, { parameters }: Signature): Batch<ArrayArgument> {
  const inputs: ArrayArgument[] = [];
  for (let i = 0; i < parameters.length; i++) inputs.push(call.input(i));
  let count = commonCount(inputs);
  const outputs = call.outputs(inputs.length > 0 || call.out === undefined ? count : 0);
  // With no inputs to count, as for an identity, the whole of `out` is filled.
  if (inputs.length === 0) count = Math.min(...outputs.map((output) => output.count));
  checkInPlace(inputs, outputs, count);
  return { count, inputs, outputs };
}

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
