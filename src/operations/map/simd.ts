// Runs an element-by-element SIMD kernel over a call's arrays.

import type { ArrayStream } from '../../arrays/streams.ts';
import { capacity, Stage } from '../../bulk/window.ts';
import { type SimdKernel, WINDOW_START, workspaceFor } from '../../bulk/workspace.ts';

/** Below this many items, an operation whose plain loop gives the same bits is done before a kernel is set up. */
export const SIMD_THRESHOLD = 32;

/** Evenly spaced elements for a function: a stream for each parameter, and one for each field of its result. */
export interface Batch<In = ArrayStream> {
  readonly count: number;
  readonly inputs: readonly In[];
  readonly outputs: readonly ArrayStream[];
}

/** V8 swaps a kernel for its optimised code only between calls, so even an arena is worked through in pieces. */
const MOST_PER_CALL = 16_384;

function isSame(a: ArrayStream, b: ArrayStream): boolean {
  return a.data === b.data && a.offset === b.offset && a.stride === b.stride && a.width === b.width;
}

/** The fields of a struct as one stream, if they lie one after another in one array. */
function joined(outputs: readonly ArrayStream[]): readonly ArrayStream[] {
  const { 0: first } = outputs;
  let width = 0;
  for (const output of outputs) {
    if (
      output.data !== first.data ||
      output.stride !== first.stride ||
      output.offset !== first.offset + width
    )
      return outputs;
    width += output.width;
  }
  return [{ ...first, width }];
}

/** Runs a mirror's kernel. Gives false if Wasm cannot run. */
export function runKernel(simd: SimdKernel, { count: total, inputs, outputs }: Batch): boolean {
  const streams = [...outputs, ...inputs];
  const workspace = workspaceFor(streams);
  if (!workspace) return false;
  const kernel = workspace.load(
    simd.shorts && streams.some(({ data }) => data.BYTES_PER_ELEMENT === 2) ? simd.shorts : simd,
  );
  const written = outputs.length > 1 ? joined(outputs) : outputs;
  const stages = written.map((output) => new Stage(workspace, output, true, written.length > 1));
  // An input that is replaced in place is copied in once, to where the output goes.
  const inPlace = inputs.findIndex((input) => isSame(input, written[0]));
  const read = inputs.map((input, i) => (i === inPlace ? stages[0] : new Stage(workspace, input)));
  const all = stages.concat(read.filter((_, i) => i !== inPlace));

  // A kernel takes whole groups of four. The window has room to round up, and an arena's last few go one by one.
  let footprint = 0;
  let fixed = WINDOW_START;
  for (const stage of all) {
    footprint += stage.footprint;
    fixed = stage.reserve(fixed, 0) + 16;
  }
  const roundsUp = all.every((stage) => stage.footprint > 0 || stage.stride === 0);
  const step = Math.min((total + 3) & ~3, MOST_PER_CALL, capacity(fixed, footprint));
  let end = WINDOW_START;
  for (const stage of all) end = stage.reserve(end, step);

  // The count, then an address and a stride for each stream.
  const args = [0];
  for (let first = 0; first < total; first += step) {
    const count = Math.min(step, total - first);
    let next = 1;
    for (let i = 0, address = 0; i < outputs.length; i++) {
      const stage = stages[i] ?? stages[0];
      address = stages[i] ? stage.open(first, count) : address + 4 * outputs[i - 1].width;
      args[next++] = address;
      args[next++] = stage.stride;
    }
    for (const stage of read) {
      args[next++] = stage.read(first, count);
      args[next++] = stage.stride;
    }
    const whole = (args[0] = (roundsUp ? count + 3 : count) & ~3);
    kernel(...args);
    for (let i = whole; i < count; i++)
      kernel(...args.map((arg, k) => (k === 0 ? 1 : k % 2 ? arg + i * args[k + 1] : 0)));
    for (const stage of stages) stage.write(first, count);
  }
  return true;
}
