// A call of one function over arrays.

import { ArrayCall } from '../../../arrays/call.ts';
import { type ArrayArgument, eachBatch, isDirect, listedPieces } from '../../../arrays/pieces.ts';
import { type Batch, isDoubles } from '../../../arrays/streams.ts';
import { runKernel } from '../../../bulk/run.ts';
import type { runWithTables } from '../../../bulk/tables.ts';
import { type SimdKernel, workspaceFor } from '../../../bulk/workspace.ts';
import type { Signature } from '../../../layout/types.ts';
import { readMap } from '../arguments.ts';

/**
 * Runs a function on the CPU, with arguments in any form: its SIMD kernel if there is one and Wasm can run, and else its
 * loop. `runSelected` is `runWithTables`, which a bundle need not have. Without it, a kernel's inputs are packed.
 */
export function runMap(
  whole: Batch<ArrayArgument>,
  loop: (batch: Batch) => void,
  kernel?: SimdKernel,
  runSelected?: typeof runWithTables,
): void {
  const { count, inputs, outputs } = whole;
  const allDirect = inputs.every(isDirect);
  const streams = inputs.map(({ parts }) => parts[0].stream);
  const workspace = kernel && workspaceFor(outputs, streams);
  if (!workspace) eachBatch(whole, loop, allDirect ? undefined : inputs.map(listedPieces));
  else if (allDirect) runKernel(kernel, { count, inputs: streams, outputs }, workspace);
  else if (runSelected) runSelected(kernel, whole, workspace);
  else eachBatch(whole, (batch) => runKernel(kernel, batch, workspace));
}

/** Whether a call computes in f64. A function with no arguments gives constants, so only its output decides. */
export function isPrecise(call: ArrayCall, { inputs, outputs }: Batch<ArrayArgument>): boolean {
  return inputs.length > 0 ? call.precise : outputs.some(isDoubles);
}

/** The body of each function of `twinmath/bulk`. Kernels compute in f32, so a call in f64 takes the loop. */
export function mapOnCpu<Out>(
  signature: Signature,
  args: readonly unknown[],
  out: Out | undefined,
  loop: (batch: Batch) => void,
  kernel?: SimdKernel,
  runSelected?: typeof runWithTables,
): Out {
  const call = new ArrayCall('cpu', signature, args, out);
  const batch = readMap(call, signature);
  runMap(batch, loop, isPrecise(call, batch) ? undefined : kernel, runSelected);
  return call.out;
}
