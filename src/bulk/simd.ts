// Runs an element-by-element SIMD kernel over a call's arrays.

import { type ArrayCall, type ArrayStream, gather, scatter } from '../layout/packed/arrays.ts';
import { packingOf } from '../layout/packed/shape.ts';
import { Window, type Workspace, workspaceFor } from './workspace.ts';

/** Below this many elements, a plain loop is done before a kernel is set up. */
export const SIMD_THRESHOLD = 48;

/** Whether a kernel can use the stream where it is. */
export function isResident({ memory, stride, width }: ArrayStream, workspace: Workspace): boolean {
  return memory === workspace.buffer && stride === width;
}

/** Runs elements `from` to `to` through the window, except for the streams that `inPlace` accepts. */
function runRange(
  workspace: Workspace,
  name: string,
  call: ArrayCall,
  uniforms: number,
  from: number,
  to: number,
  inPlace: (stream: ArrayStream) => boolean,
): void {
  const window = new Window(workspace);
  const streams = [...call.inputs, ...call.outputs];
  const take = ({ shape, width }: ArrayStream, count: number): ReturnType<Window['take']> =>
    window.take(packingOf(shape).arrayType as Float32ArrayConstructor, count * width);
  const stages = streams.map((stream, i) => (i < uniforms ? take(stream, 1) : undefined));
  const stagedWidth = streams.reduce(
    (sum, stream, i) => sum + (i < uniforms || inPlace(stream) ? 0 : stream.width),
    0,
  );
  const step = Math.min(window.capacity(stagedWidth), 4 * Math.ceil((to - from) / 4));
  streams.forEach((stream, i) => {
    const stage = inPlace(stream) ? undefined : (stages[i] ??= take(stream, step));
    if (stage && stream.stride === 0) gather(stream, 0, stage.length / stream.width, stage);
  });

  for (let first = from; first < to; first += step) {
    const count = Math.min(step, to - first);
    const addresses = streams.map((stream, i) => {
      const stage = stages[i];
      if (stage && stream.stride > 0 && i < call.inputs.length) gather(stream, first, count, stage);
      return stage ? stage.byteOffset : 4 * (stream.start + first * stream.stride);
    });
    workspace.kernels[name](4 * Math.ceil(count / 4), ...addresses);
    call.outputs.forEach((output, i) => {
      const stage = stages[call.inputs.length + i];
      if (stage) scatter(output, first, count, stage);
    });
  }
}

/**
 * Calls the kernel with a count and the address of each input and output. The first `uniforms` inputs
 * must be broadcast, and the kernel gets one copy of each. Gives false if it did nothing.
 */
export function runKernel(name: string, call: ArrayCall, uniforms = 0): boolean {
  if (call.count < SIMD_THRESHOLD || call.inputs.some(({ stride }, i) => i < uniforms && stride !== 0))
    return false;
  const streams = [...call.inputs, ...call.outputs];
  const workspace = workspaceFor(streams);
  if (!workspace) return false;
  // A last group of under four would overrun an array that is used in place.
  const whole = streams.some((stream) => isResident(stream, workspace)) ? call.count - (call.count % 4) : 0;
  if (whole > 0)
    runRange(workspace, name, call, uniforms, 0, whole, (stream) => isResident(stream, workspace));
  if (whole < call.count) runRange(workspace, name, call, uniforms, whole, call.count, () => false);
  return true;
}
