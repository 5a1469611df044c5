import type { ArrayCall } from '../../arrays/call.ts';
import { checkInPlace, commonCount } from '../../arrays/forms.ts';
import type { ArrayArgument } from '../../arrays/pieces.ts';
import type { Batch } from '../../arrays/streams.ts';
import { mustBe } from '../../core/describe.ts';
import type { Signature } from '../../layout/types.ts';

export function checkArgumentList({ name, parameters }: Signature, args: readonly unknown[]): void {
  if (!Array.isArray(args) || args.length !== parameters.length)
    throw new TypeError(
      mustBe(`${name}: the argument list`, args, `[${parameters.map((next) => next.name).join(', ')}]`),
    );
}

/** The arguments of one function over arrays, which are the same on the CPU and the GPU. */
export function readMap(call: ArrayCall, { parameters }: Signature): Batch<ArrayArgument> {
  const inputs: ArrayArgument[] = [];
  for (let i = 0; i < parameters.length; i++) inputs.push(call.input(i));
  let count = commonCount(inputs);
  const outputs = call.outputs(inputs.length > 0 || call.out === undefined ? count : 0, { writeOnly: true });
  // With no inputs to count, as for an identity, the whole of `out` is filled. A field that it leaves out has no stride.
  if (inputs.length === 0)
    count = Math.min(...outputs.map((output) => (output.stride > 0 ? output.count : Infinity)));
  checkInPlace(inputs, outputs, count);
  return { count, inputs, outputs };
}
