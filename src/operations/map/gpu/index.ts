// Runs any WGSL function once for each element.

import { ArrayCall } from '../../../arrays/call.ts';
import { checkInPlace, commonCount } from '../../../arrays/forms.ts';
import type { JobOptions } from '../../../arrays/job.ts';
import { outputFields, packingOf } from '../../../arrays/packing.ts';
import { pieceOf } from '../../../arrays/pieces.ts';
import { scatter } from '../../../arrays/streams.ts';
import { checkSeparate } from '../../../arrays/strides.ts';
import type { Allocated, ArrayOutput, OutOr } from '../../../arrays/types.ts';
import {
  type BufferArgument,
  BufferCall,
  type BufferInput,
  type BufferRef,
  type BufferStream,
  type CountOptions,
} from '../../../compute/buffers.ts';
import type { Context } from '../../../compute/context.ts';
import { drive, PIECE_WORDS, type Work } from '../../../compute/drive.ts';
import type { Kernel, StreamDeclaration } from '../../../compute/kernel.ts';
import type { Launch } from '../../../compute/launch.ts';
import { FIRST_PIECE, PieceSizer } from '../../../compute/piece-sizer.ts';
import { record } from '../../../compute/record.ts';
import { mustBe } from '../../../core/describe.ts';
import type { Field, Signature } from '../../../layout/types.ts';
import { signatureOf } from '../../../wgsl/signature.ts';
import { type FunctionSnippet, isSnippet, type Snippet } from '../../../wgsl/snippet.ts';
import { checkArgumentList, readMap } from '../arguments.ts';
import { explainCompileError } from './diagnose.ts';

function checkCall(snippet: Snippet, args: readonly unknown[]): Signature {
  if (!isSnippet(snippet))
    throw new TypeError(mustBe('map: snippet', snippet, "a function from 'twinmath/wgsl' or defineSnippet"));
  const signature = signatureOf(snippet);
  checkArgumentList(signature, args);
  return signature;
}

const kernels = /* @__PURE__ */ new WeakMap<Snippet, Kernel>();

/** Its streams are numbered: the arguments, and then the result's fields. */
function kernelOf(snippet: Snippet): Kernel {
  const { name, parameters, result } = signatureOf(snippet);
  const stores = outputFields(result).map(
    (field, i) => `  _store_${parameters.length + i}(_index, _result${field.name && `.${field.name}`});\n`,
  );
  const code = `fn _map(_group: u32, _lane: u32) {
  let _index = _group * _WORKGROUP_SIZE + _lane;
  if _index >= _count() { return; }
  let _result = ${name}(${parameters.map((_, i) => `_load_${i}(_index)`).join(', ')});
${stores.join('')}}`;
  const streams = [...parameters, ...stores].map((_, i): StreamDeclaration => ({
    access: i < parameters.length ? 'read' : 'write',
    per: 'element',
  }));
  return {
    entry: { name: '_map', code, dependencies: [snippet] },
    streams: Object.fromEntries(streams.entries()),
  };
}

function plan(
  snippet: Snippet,
  streams: (BufferArgument | BufferStream)[],
  count: number,
  limit?: BufferStream,
): Launch[] {
  const kernel = kernels.get(snippet) ?? kernelOf(snippet);
  kernels.set(snippet, kernel);
  return [{ kernel, count, limit, streams: Object.fromEntries(streams.entries()) }];
}

function* work(call: ArrayCall, snippet: Snippet): Work<void> {
  const signature = signatureOf(snippet);
  const { count: total, inputs, outputs } = readMap(call, signature);
  const wordsOf = (fields: readonly Field[]): number =>
    fields.reduce((sum, { type }) => sum + packingOf(type).width, 0);
  const most = PIECE_WORDS / Math.max(wordsOf(signature.parameters), packingOf(signature.result).width);
  for (const [first, count] of new PieceSizer(FIRST_PIECE, most).pieces(total)) {
    const results = yield {
      inputs: inputs.map((input) => pieceOf(input, first, count)),
      outputs: outputs.map(({ type }) => [type, count]),
      plan: (read, written) => plan(snippet, [...read, ...written], count),
      progress: (first + count) / total,
    };
    outputs.forEach((output, i) => scatter(output, first, count, results[i]));
  }
}

/**
 * Runs a WGSL function in a compute shader, once for each element of the arrays. The function is one from
 * `twinmath/wgsl` or your own from `defineSnippet`. An argument that is one element long is used for all.
 */
export const map =
  (context: Context) =>
  async <
    Args extends readonly unknown[],
    Result,
    Out extends ArrayOutput<Result> | Allocated<Result> | undefined = undefined,
  >(
    snippet: FunctionSnippet<Args, Result>,
    args: NoInfer<Readonly<Args>>,
    out?: Out,
    options?: JobOptions,
  ): Promise<OutOr<Out, Allocated<Result>>> => {
    const call = new ArrayCall('gpu', checkCall(snippet, args), args, out);
    return drive(context, call, work(call, snippet), options).then(
      () => call.out as never,
      async (cause: unknown) => {
        // The device's own message is about generated code. Only its errors have a cause.
        const explained =
          (cause as Error | undefined)?.cause && (await explainCompileError(context.device, snippet));
        throw typeof explained === 'string' && !options?.signal?.aborted
          ? new Error(explained, { cause })
          : cause;
      },
    );
  };

/**
 * Records a compute shader that runs a WGSL function once for each element. An argument is a buffer, or one value
 * from the CPU that is used for all. A struct result takes a buffer per field, or one buffer for all its fields in
 * order.
 */
export const encodeMap =
  (context: Context) =>
  <Args extends readonly unknown[]>(
    encoder: GPUCommandEncoder,
    snippet: FunctionSnippet<Args>,
    args: NoInfer<{ readonly [I in keyof Args]: BufferInput<Args[I]> }>,
    out: BufferRef | Readonly<Record<string, BufferRef>>,
    options?: CountOptions,
  ): void => {
    const call = new BufferCall(checkCall(snippet, args), options);
    const inputs = args.map((arg, i) => call.input(i, arg));
    const count = call.count(() => commonCount(inputs));
    const outputs = call.outputs(out, count);
    checkInPlace(inputs, outputs, count);
    if (call.limit) checkSeparate([call.limit], outputs, count);
    record(context, encoder, call.name, () => plan(snippet, [...inputs, ...outputs], count, call.limit));
  };
