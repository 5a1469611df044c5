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

function isSame(input: ArrayStream, output: ArrayStream): boolean {
  return (
    input.data === output.data &&
    input.offset === output.offset &&
    input.stride === output.stride &&
    input.width === output.width
  );
}

/** Runs the kernel of a mirror with one output and up to three inputs. Gives false if Wasm cannot run. */
export function runKernel(simd: SimdKernel, call: Batch): boolean {
  const {
    count: total,
    inputs,
    outputs: { 0: output },
  } = call;
  const workspace = workspaceFor([output, ...inputs]);
  if (!workspace) return false;
  const short = output.data.BYTES_PER_ELEMENT === 2 || inputs[0].data.BYTES_PER_ELEMENT === 2;
  const kernel = workspace.load(short ? simd.shorts! : simd);
  const out = new Stage(workspace, output, true);
  // An input that is replaced in place is copied in once, to where the output goes.
  const stages = inputs.map((input) => (isSame(input, output) ? out : new Stage(workspace, input)));
  const inPlace = stages.includes(out);

  let footprint = out.footprint;
  for (const stage of stages) if (stage !== out) footprint += stage.footprint;
  const step = Math.min(total, capacity(WINDOW_START, footprint));
  let end = out.reserve(WINDOW_START, step);
  for (const stage of stages) if (stage !== out) end = stage.reserve(end, step);

  const { 0: a, 1: b = a, 2: c = a } = stages;
  for (let first = 0; first < total; first += step) {
    const count = Math.min(step, total - first);
    const outAt = inPlace ? out.read(first, count) : out.open(first, count);
    const aAt = a === out ? outAt : a.read(first, count);
    const bAt = b === out ? outAt : b === a ? aAt : b.read(first, count);
    const cAt = c === out ? outAt : c === a ? aAt : c.read(first, count);
    const whole = count - (count % 4);
    kernel(whole, outAt, out.stride, aAt, a.stride, bAt, b.stride, cAt, c.stride);
    for (let i = whole; i < count; i++)
      kernel(
        1,
        outAt + i * out.stride,
        0,
        aAt + i * a.stride,
        0,
        bAt + i * b.stride,
        0,
        cAt + i * c.stride,
        0,
      );
    out.write(first, count);
  }
  return true;
}
