import { COMPACT, PREFIX_SUM } from '../../src/operations/scan/description.ts';
import type { Operation } from '../runner/operation.ts';
import type { Random } from '../runner/random.ts';
import { countedList, defineTwin, type Twin } from '../runner/twin.ts';

/** Words of every size, of which none, some or nearly all are zero. The first round fills several tiles. */
function draw(random: Random, round: number): [Uint32Array] {
  const count = round === 0 ? random.integer(8193, 20_000) : Math.floor(random.magnitude(1, 20_000));
  const zeros = [0.5, 0, 0.99][round % 3];
  const word = (): number => (random.chance(zeros) ? 0 : random.magnitude(1, 2 ** 32));
  return [Uint32Array.from({ length: count }, word)];
}

function difference(actual: Uint32Array, expected: readonly number[]): string | undefined {
  if (actual.length !== expected.length) return `there are ${actual.length} results, not ${expected.length}`;
  const i = expected.findIndex((word, at) => word !== actual[at]);
  return i < 0 ? undefined : `result ${i} is ${actual[i]}, not ${expected[i]}`;
}

const exact = { rule: 'equal to a plain loop', reason: 'Nothing is rounded.', draw };

export default [
  defineTwin({
    ...exact,
    operation: PREFIX_SUM,
    judge(sums: Uint32Array, values) {
      let sum = 0;
      return difference(sums, [0, ...Array.from(values, (value) => (sum = (sum + value) % 2 ** 32))]);
    },
  }),
  defineTwin({
    ...exact,
    operation: COMPACT,
    fromBuffers: (out: Record<string, Uint32Array>) => countedList(out.indices, out.count),
    judge: (indices: Uint32Array, flags) =>
      difference(
        indices,
        [...flags.keys()].filter((i) => flags[i] !== 0),
      ),
  }),
] as readonly (Twin & Operation)[];
