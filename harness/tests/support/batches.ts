// Lets one test of many inputs run on the CPU and on the GPU, with a single dispatch.

import { mirrors } from 'twinmath/parity';
import { packingOf, type WordArray } from '../../../src/arrays/packing.ts';
import { flattenValue, packNumbers } from '../../../src/arrays/values.ts';
import { valueOf } from '../../../parity/runner/sample.ts';
import { compute } from './gpu.ts';

export interface BatchSide {
  readonly name: 'CPU' | 'GPU';
  /** Calls the function of that name on each of `firsts`, followed by `rest`. It may not return a struct. */
  readonly each: (name: string, firsts: readonly unknown[], ...rest: unknown[]) => Promise<unknown[]>;
}

const byName = Object.fromEntries(mirrors.map((mirror) => [mirror.name, mirror]));

/** For `describe.each(batchSides)('on the $name', ({ each }) => …)`. */
export const batchSides: readonly BatchSide[] = [
  {
    name: 'CPU',
    each: (name, firsts, ...rest) =>
      Promise.resolve(firsts.map((first) => byName[name].reference(first, ...rest))),
  },
  {
    name: 'GPU',
    async each(name, firsts, ...rest) {
      const { snippet, signature } = byName[name];
      const { type } = signature.parameters[0];
      const column = packNumbers(
        type,
        firsts.flatMap((first) => flattenValue(type, first, name)),
      );
      const out = (await compute.map(snippet, [column, ...rest])) as WordArray;
      const { width } = packingOf(signature.result);
      return firsts.map((_, i) => valueOf(signature.result, out.subarray(i * width, (i + 1) * width)));
    },
  },
];

/** `count` values, made from their indices. */
export function listOf<Value>(count: number, make: (i: number) => Value): Value[] {
  return Array.from({ length: count }, (_, i) => make(i));
}

/** The largest of `measure` over a list. It is NaN if any is. */
export function largestOf<Value>(
  values: readonly Value[],
  measure: (value: Value, i: number) => number,
): number {
  return values.reduce((largest, value, i) => Math.max(largest, measure(value, i)), -Infinity);
}

/** The indices of the first few values that differ, which reads better than a diff of long lists. */
export function differences(actual: readonly unknown[], expected: readonly unknown[]): number[] {
  return expected.flatMap((value, i) => (String(actual[i]) === String(value) ? [] : i)).slice(0, 5);
}
