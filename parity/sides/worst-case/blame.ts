// Finds the liberties that a failure needs, by withholding them for as long as the case still fails.

import type { TypedFunction } from '../../../src/wgsl/tree/nodes.ts';
import { compile, type Simulation } from './compile.ts';
import { type SimulatedGpu, LIBERTIES, type Liberty } from './gpus.ts';
import type { Site } from './program.ts';
import { promiseOf, replacementOf } from './promises.ts';

const NAMES: Readonly<Record<Liberty, string>> = {
  rounding: 'rounding to the further neighbour',
  order: 'adding the terms in another order',
  flush: 'flushing a subnormal to zero',
  fusion: 'a fused multiply-add',
  error: 'the largest error allowed',
  reciprocal: 'division by a reciprocal',
  indeterminate: 'an arbitrary value, for an overflow, a NaN or an argument out of range',
  squares: 'squares that underflow or overflow',
};

/** An error that builds up over more sites than this has no one cause. */
const SHOWN_SITES = 4;

interface Taken extends Site {
  readonly liberty: Liberty;
}

const keyOf = (liberty: Liberty, { operation, line }: Site): string => `${liberty} ${operation} ${line}`;

/** Liberties that make the case fail, none of which could be withheld when its turn came. */
function culpritsOf(typed: TypedFunction, gpu: SimulatedGpu, fails: (run: Simulation) => boolean): Taken[] {
  const all = new Map<string, Taken>();
  compile(typed, gpu, (liberty, site) => Boolean(all.set(keyOf(liberty, site), { liberty, ...site })));
  const taken = new Set(all.keys());
  function withhold(keys: readonly string[]): void {
    for (const key of keys) taken.delete(key);
    if (fails(compile(typed, gpu, (liberty, site) => taken.has(keyOf(liberty, site))))) return;
    for (const key of keys) taken.add(key);
    if (keys.length <= 1) return;
    withhold(keys.slice(0, keys.length >> 1));
    withhold(keys.slice(keys.length >> 1));
  }
  const rankOf = (key: string): number => LIBERTIES.indexOf(all.get(key)!.liberty);
  withhold([...taken].sort((a, b) => rankOf(a) - rankOf(b)));
  return [...taken].sort((a, b) => rankOf(b) - rankOf(a)).map((key) => all.get(key)!);
}

/** A few sentences for each liberty that a case needs in order to fail on that GPU. */
export function blame(
  typed: TypedFunction,
  gpu: SimulatedGpu,
  fails: (run: Simulation) => boolean,
  locate: (line: number) => string,
): string[] {
  const culprits = culpritsOf(typed, gpu, fails);
  if (culprits.length === 0) return ['no liberty: it fails even when each step is rounded to nearest.'];
  const causes = culprits.slice(0, SHOWN_SITES).map(({ liberty, operation, line }) => {
    const replacement = replacementOf(operation, liberty);
    return [
      `${NAMES[liberty]}, in ${/^\w/.test(operation) ? operation : `"${operation}"`} at ${locate(line)}.`,
      (liberty === 'error' || liberty === 'indeterminate') && promiseOf(operation),
      replacement && `twinmath's ${replacement} is safe from it.`,
    ]
      .filter(Boolean)
      .join(' ');
  });
  const rest = culprits.slice(SHOWN_SITES).map(({ liberty }) => NAMES[liberty]);
  return rest.length > 0 ? [...causes, `${[...new Set(rest)].join('; ')}, in ${rest.length} more.`] : causes;
}
