// Every operation, in the one form that the shared tests and benchmarks need.

import { callEncode, toBuffers } from '../../../parity/runner/levels.ts';
import type { Sample } from '../../../src/arrays/operation.ts';
import { packingOf, resultFields, type WordArray } from '../../../src/arrays/packing.ts';
import type { Compute, CountOptions } from '../../../src/entries/compute.ts';
import { samples as described } from '../../../src/entries/samples.generated.ts';
import type { Schema } from '../../../src/layout/types.ts';
import { randomFloats } from '../../bench/scene.ts';

export interface Runnable extends Pick<Sample, 'operation' | 'truncates' | 'onePiece'> {
  readonly name: string;
  /** The arguments before `out`, for that many elements. */
  readonly argsFor: (count: number, seed?: number) => unknown[];
  /** Which of them is the typed array that has those elements. */
  readonly main: number;
  /** The elements that `out` needs room for. */
  readonly room: (count: number) => number;
  /** New arrays that are an `out` for that many elements. */
  readonly outFor: (count: number) => WordArray | Record<string, WordArray>;
}

/** An `out` for a result of that type, from something for each field. */
export function outOf<Field>(
  result: Schema,
  make: (type: Schema, i: number) => Field,
): Field | Record<string, Field> {
  const fields = resultFields(result).map(({ name, type }, i) => [name, make(type, i)] as const);
  return result.kind === 'struct' ? Object.fromEntries(fields) : fields[0][1];
}

export const samples: readonly Runnable[] = described.map((sample) => {
  const { operation, truncates, onePiece } = sample;
  const argsFor = (count: number, seed = 1): unknown[] =>
    sample.args(count, (length) => randomFloats(length, -1, 1, seed++));
  const room = (count: number): number => sample.room?.(count) ?? count;
  return {
    name: operation.name,
    operation,
    truncates,
    onePiece,
    argsFor,
    main: argsFor(8).findIndex((arg, i) => ArrayBuffer.isView(arg) && operation.parameters[i].type),
    room,
    outFor: (count) =>
      outOf(operation.result, (type) => new (packingOf(type).arrayType)(room(count) * packingOf(type).width)),
  };
});

export interface Recorder {
  readonly inputs: readonly GPUBuffer[];
  readonly outputs: readonly GPUBuffer[];
  readonly record: (compute: Compute, encoder: GPUCommandEncoder, options?: CountOptions) => void;
}

/** A sample in buffers, which `bufferOf` makes from their data or their size in bytes. */
export function recorderOf(
  { operation, argsFor, room }: Runnable,
  count: number,
  bufferOf: (data: WordArray | number) => GPUBuffer,
): Recorder {
  const [inputs, outputs]: GPUBuffer[][] = [[], []];
  const args = toBuffers(operation, argsFor(count), (data) => inputs[inputs.push(bufferOf(data)) - 1]);
  const out = outOf(
    operation.bufferResult ?? operation.result,
    (type, i) => (outputs[i] = bufferOf(4 * room(count) * packingOf(type).width)),
  );
  return {
    inputs,
    outputs,
    record: (compute, encoder, options) => callEncode(compute, encoder, operation, args, out, options),
  };
}
