import * as bulk from '../../src/entries/bulk.ts';
import { packingOf } from '../../src/arrays/packing.ts';
import { copyStrided } from '../runner/batch.ts';
import type { Mirror } from '../runner/mirror.ts';
import { spansOf } from '../runner/sample.ts';
import { POISON, type Side } from './side.ts';

/** Runs one of twinmath's own functions from `twinmath/bulk`, on the tightly packed arrays that SIMD kernels take. */
export function bulkSide({ name, signature: { parameters, result } }: Mirror): Side {
  const operation = Reflect.get(bulk, name) as (...arrays: unknown[]) => unknown;
  const resultWidth = packingOf(result).width;
  return {
    names: ['bulk'],
    async run({ rows, rowWidth, starts, count }) {
      const inputs = parameters.map(({ type }, i) => {
        const { width, arrayType } = packingOf(type);
        const column = new Uint32Array(count * width);
        copyStrided(rows.subarray(starts[i]), rowWidth, column, width, width, count);
        return new arrayType(column.buffer);
      });
      const outputs = spansOf(result).map(({ name: field, type, start }) => {
        const { width, arrayType } = packingOf(type);
        const words = new Uint32Array(count * width).fill(POISON);
        return { field, start, width, words, array: new arrayType(words.buffer) };
      });
      const byField = Object.fromEntries(outputs.map((output) => [output.field, output.array]));
      operation(...inputs, result.kind === 'struct' ? byField : outputs[0].array);
      const answers = new Uint32Array(count * resultWidth);
      for (const { words, start, width } of outputs)
        copyStrided(words, width, answers.subarray(start), resultWidth, width, count);
      return [answers];
    },
  };
}
