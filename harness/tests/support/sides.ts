// Lets one known-answer test run on the CPU and on the GPU.

import { mirrors } from 'twinmath/parity';
import { resultFields, type WordArray } from '../../../src/arrays/packing.ts';
import { valueOf } from '../../../parity/runner/sample.ts';
import { compute } from './gpu.ts';

export interface TestSide {
  readonly name: 'CPU' | 'GPU';
  /** Calls the function of that name once, and gives its result in the CPU's form. */
  readonly call: (name: string, ...args: unknown[]) => Promise<unknown>;
}

function mirrorNamed(name: string): (typeof mirrors)[number] {
  const mirror = mirrors.find((candidate) => candidate.name === name);
  if (!mirror) throw new Error(`${name} has no registration`);
  return mirror;
}

/** For `describe.each(sides)('on the $name', ({ call }) => …)`. */
export const sides: readonly TestSide[] = [
  { name: 'CPU', call: (name, ...args) => Promise.resolve(mirrorNamed(name).reference(...args)) },
  {
    name: 'GPU',
    async call(name, ...args) {
      const { snippet, signature } = mirrorNamed(name);
      const out = await compute.map(
        snippet,
        args.map((arg) => (arg instanceof Float64Array ? [...arg] : arg)),
      );
      const flat = resultFields(signature.result).flatMap((field) => [
        ...((field.name ? Reflect.get(out, field.name) : out) as WordArray),
      ]);
      return valueOf(signature.result, flat);
    },
  },
];
