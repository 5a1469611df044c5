// Runs an element-by-element SIMD kernel over a call's arrays.

import { type ArrayStream, type Batch, isShorts } from '../arrays/streams.ts';
import { capacity, type InputStage, Stage, VECTOR_BYTES } from './window.ts';
import { type SimdKernel, WINDOW_START, type Workspace, workspaceFor } from './workspace.ts';

/** Below this many items, a plain loop takes less time than setting up a kernel. It is for loops that give the same bits. */
export const SIMD_THRESHOLD = 32;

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

/** A kernel's arguments for one element alone: a count of 1, and the element's address in each stream with a stride of 0. */
function argumentsFor(
  args: readonly number[],
  inputs: readonly ArrayStream[],
  first: number,
  element: number,
): number[] {
  const alone = [1];
  for (let k = 1; k < args.length; k += 2) {
    const stride = args[k + 1];
    const listed = stride < 0 ? inputs.at((k - args.length) / 2) : undefined;
    alone.push(args[k] + (listed ? 4 * listed.width * listed.list![first + element] : element * stride), 0);
  }
  return alone;
}

/**
 * Runs a mirror's kernel, or gives false if Wasm cannot run. Only tables.ts has listed inputs, and it passes their stage.
 * This avoids array methods and closures, since a small call spends most of its time here.
 */
export function runKernel(
  simd: SimdKernel & { readonly loops?: boolean },
  { count: total, inputs, outputs }: Batch,
  workspace = workspaceFor(outputs, inputs),
  ListStage?: new (workspace: Workspace, stream: ArrayStream) => InputStage,
): boolean {
  if (!workspace) return false;
  const written = outputs.length > 1 ? joined(outputs) : outputs;
  const targets = new Array<Stage>(written.length);
  // The stages of the outputs, and then those of the inputs.
  const stages = new Array<InputStage>(written.length + inputs.length);
  let footprint = 0;
  let fixed = WINDOW_START;
  // A kernel takes whole groups of four. The window has room to round up, and an arena's last few go one by one.
  // So do those of a user's kernel that loops, since it might never end on whatever the window holds.
  let roundsUp = !simd.loops;
  for (let k = 0; k < stages.length; k++) {
    const isOutput = k < written.length;
    const stream = isOutput ? written[k] : inputs[k - written.length];
    if (isShorts(stream)) simd = simd.shorts!;
    if (isOutput) stages[k] = targets[k] = new Stage(workspace, stream, true, written.length > 1);
    else if (stream.list && ListStage) stages[k] = new ListStage(workspace, stream);
    else if (!isSame(stream, written[0])) stages[k] = new Stage(workspace, stream);
    else {
      // An input that is replaced in place is copied in once, to where the output goes.
      stages[k] = stages[0];
      continue;
    }
    footprint += stages[k].footprint;
    // A broadcast stream has no footprint but takes one element, and each stream is rounded up to a vector.
    fixed += 4 * stream.width + VECTOR_BYTES;
    if (stages[k].footprint === 0 && stages[k].stride > 0) roundsUp = false;
  }
  const kernel = workspace.load(simd);
  const step = Math.min((total + 3) & ~3, MOST_PER_CALL, capacity(fixed, footprint)) | 0;
  for (let k = 0, end = WINDOW_START; k < stages.length; k++)
    if (k === 0 || stages[k] !== stages[0]) end = stages[k].reserve(end, step);

  // The count, then an address and a stride for each stream.
  const args = new Array<number>(1 + 2 * (outputs.length + inputs.length));
  for (let first = 0; first < total; first += step) {
    const count = Math.min(step, total - first);
    let next = 1;
    for (let k = 0; k < outputs.length; k++, next += 2) {
      const isOwn = k < written.length;
      args[next] = isOwn ? targets[k].open(first, count) : args[next - 2] + 4 * outputs[k - 1].width;
      args[next + 1] = targets[isOwn ? k : 0].stride;
    }
    for (let k = written.length; k < stages.length; k++) {
      args[next++] = stages[k].read(first, count);
      args[next++] = stages[k].stride;
    }
    const whole = (args[0] = (roundsUp ? count + 3 : count) & ~3);
    kernel(...args);
    for (let i = whole; i < count; i++) kernel(...argumentsFor(args, inputs, first, i));
    for (let k = 0; k < written.length; k++) targets[k].write(first, count);
  }
  return true;
}
