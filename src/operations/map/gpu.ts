// Runs any WGSL function once for each element.

import { checkArity, readArrayCall, resultFields, scatter } from '../../arrays/streams.ts';
import { Job, type JobOptions } from '../../arrays/job.ts';
import { packingOf } from '../../arrays/packing.ts';
import { checkOverlap, commonCount } from '../../arrays/strides.ts';
import { describe } from '../../core/describe.ts';
import type { Signature } from '../../layout/types.ts';
import { signatureOf } from '../../wgsl/signature.ts';
import { isSnippet, type Snippet } from '../../wgsl/snippet.ts';
import {
  bufferOrConstant,
  bufferOutputs,
  type BufferStream,
  type CountOptions,
  type InputStream,
  packedStream,
  readCount,
  slice,
} from '../../compute/buffers.ts';
import type { Context } from '../../compute/context.ts';
import { explainCompileError } from './diagnose.ts';
import type { Kernel } from '../../compute/kernel.ts';
import { rangesOf, record } from '../../compute/launch.ts';
import { FIRST_PIECE, Pace } from '../../compute/pace.ts';
import { alignWords, roundTrip, upload, WINDOW_WORDS } from '../../compute/transfer.ts';

function checkSnippet(snippet: unknown): Signature {
  if (!isSnippet(snippet))
    throw new TypeError(
      `map: snippet is ${describe(snippet)}; it must be a function from 'twinmath/wgsl' or defineSnippet`,
    );
  return signatureOf(snippet);
}

function mapKernel(snippet: Snippet, workgroupSize: number): Kernel {
  const { name, parameters, result } = signatureOf(snippet);
  const stores = resultFields(result).map(
    (field, i) => `  _store_out${i}(_index, _result${field.name && `.${field.name}`});\n`,
  );
  const code = `fn _map(_group: u32, _lane: u32) {
  let _index = _group * _WORKGROUP_SIZE + _lane;
  if _index >= _count() { return; }
  let _result = ${name}(${parameters.map((_, i) => `_load_in${i}(_index)`).join(', ')});
${stores.join('')}}`;
  return {
    label: name,
    entry: { name: '_map', code, dependencies: [snippet] },
    workgroupSize,
    elementsPerWorkgroup: workgroupSize,
  };
}

export class Mapper {
  private readonly context: Context;
  private readonly workgroupSize: number;
  private readonly kernels = new WeakMap<Snippet, Kernel>();

  constructor(context: Context, workgroupSize: number) {
    this.context = context;
    this.workgroupSize = workgroupSize;
  }

  private record(
    encoder: GPUCommandEncoder,
    snippet: Snippet,
    inputs: readonly InputStream[],
    outputs: readonly BufferStream[],
    total: number,
    limit?: BufferStream,
  ): void {
    const kernel = this.kernels.get(snippet) ?? mapKernel(snippet, this.workgroupSize);
    this.kernels.set(snippet, kernel);
    const launches = rangesOf(this.context, kernel, [...inputs, ...outputs], total).map(([first, count]) => ({
      kernel,
      first,
      count,
      limit,
      reads: Object.fromEntries(inputs.map((input, i) => [`in${i}`, slice(input, first, count)])),
      writes: Object.fromEntries(outputs.map((output, i) => [`out${i}`, slice(output, first, count)])),
    }));
    record(this.context, encoder, snippet.name, launches);
  }

  encode(
    encoder: GPUCommandEncoder,
    snippet: Snippet,
    args: readonly unknown[],
    out: unknown,
    options: CountOptions = {},
  ): void {
    const signature = checkSnippet(snippet);
    const { name, parameters, result } = signature;
    checkArity(signature, args);
    const inputs = parameters.map((parameter, i) =>
      bufferOrConstant(parameter.type, args[i], `${name}: ${parameter.name}`),
    );
    const { count = commonCount(inputs) ?? 1, limit } = readCount(name, inputs, options);
    const outputs = bufferOutputs(result, out, `${name}: out`, count);
    checkOverlap(limit ? [...inputs, limit] : inputs, outputs, count);
    this.record(encoder, snippet, inputs, outputs, count, limit);
  }

  async run(
    snippet: Snippet,
    args: readonly unknown[],
    out: unknown,
    options?: JobOptions,
  ): Promise<unknown> {
    const call = readArrayCall(checkSnippet(snippet), args, out);
    const job = new Job(snippet.name, [...call.inputs, ...call.outputs], options);
    this.context.checkAlive(snippet.name);
    const widthOf = (streams: readonly { width: number }[]): number =>
      streams.reduce((sum, { width }) => sum + width, 0);
    const most = (WINDOW_WORDS - 4096) / Math.max(widthOf(call.inputs), widthOf(call.outputs));

    for (const [first, count] of new Pace(FIRST_PIECE, most).pieces(call.count)) {
      let words = 0;
      const starts = call.outputs.map(
        ({ width }) => (words += alignWords(count * width)) - alignWords(count * width),
      );
      await roundTrip(
        this.context,
        snippet.name,
        words,
        (encoder, results) => {
          const outputs = call.outputs.map(({ type }, i) => packedStream(type, results, starts[i], count));
          this.record(encoder, snippet, upload(this.context, call.inputs, first, count), outputs, count);
        },
        (results) => {
          call.outputs.forEach((output, i) => {
            scatter(
              output,
              first,
              count,
              new (packingOf(output.type).arrayType)(results, 4 * starts[i], count * output.width),
            );
          });
        },
        job,
      ).catch(async (cause: unknown) => {
        job.check();
        const explained = await explainCompileError(this.context.device, snippet);
        throw explained ? new Error(explained, { cause }) : cause;
      });
      job.report(first + count, call.count);
    }
    return call.out;
  }
}
