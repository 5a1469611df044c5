// Checks that a kernel's registration is able to fail. Each element of an output is a case for the gates of a
// function, and they are drawn from a fixed seed in the same way.

import { type Case, inCase } from '../runner/cases.ts';
import { checkCases, GATE_SEED, MUST_REJECT, same } from '../runner/gates.ts';
import { Random } from '../runner/random.ts';
import { spansOf } from '../runner/sample.ts';
import { randomDispatches } from './dispatch.ts';
import { type Output, outputsOf } from './outputs.ts';
import type { Plan } from './plan.ts';

const DISPATCHES = 16;
/** At most this many elements of an output are taken from each dispatch. */
const ELEMENTS = 256;

interface Element {
  readonly output: Output;
  readonly index: number;
  readonly held: Case;
}

function shuffled<Item>(items: readonly Item[], random: Random): Item[] {
  const copy = [...items];
  for (let i = copy.length - 1; i > 0; i--) {
    const j = random.integer(0, i);
    [copy[i], copy[j]] = [copy[j], copy[i]];
  }
  return copy;
}

/** A kernel that works in place has one more wrong answer than a function: to do nothing. */
function acceptedUnchanged(elements: readonly Element[]): string[] {
  return spansOf(elements[0].output.part.type).flatMap(({ name, start, end }) => {
    let [tried, accepted] = [0, 0];
    for (const { output, index, held } of elements) {
      const [before, wanted] = [output.beforeAt(index), output.expectedAt(index)];
      const right = held.sample.expected;
      const idle = right.map((value, k) =>
        k >= start && k < end && wanted[k] !== undefined ? (before[k] ?? value) : value,
      );
      if (same(idle, right)) continue;
      tried++;
      if (held.judge.check(idle).accepted) accepted++;
    }
    return tried - accepted >= tried * MUST_REJECT
      ? []
      : `The tolerance is too wide: it accepts ${name || 'the result'} left as it was in ${accepted} of ${tried} cases.`;
  });
}

/** What is wrong with a registration. */
export function checkKernelGates(plan: Plan): string[] {
  const random = new Random(GATE_SEED);
  const byPath = new Map<string, Element[]>();
  for (const dispatch of randomDispatches(plan, GATE_SEED, DISPATCHES)) {
    for (const output of outputsOf(dispatch)) {
      const elements = shuffled(output.written, random)
        .slice(0, ELEMENTS)
        .map((index) => ({ output, index, held: inCase(dispatch.label, () => output.caseAt(index)) }));
      const { path } = output.part;
      if (elements.length > 0) byPath.set(path, [...(byPath.get(path) ?? []), ...elements]);
    }
  }
  if (byPath.size === 0)
    return ['The reference gives no element of an output that is checked, so nothing can fail.'];

  const problems = [...byPath].flatMap(([path, elements]) => {
    const mixed = shuffled(elements, random);
    const registration = { signature: elements[0].output.signature, tolerance: plan.toleranceOf(path) };
    const found = [
      ...checkCases(
        registration,
        mixed.map(({ held }) => held),
      ),
      ...acceptedUnchanged(mixed),
    ];
    return found.map((problem) => `${path}: ${problem}`);
  });
  const all = [...byPath.values()];
  const distinct = (elements: readonly Element[]): number =>
    new Set(elements.map(({ held }) => held.sample.expected.join())).size;
  const changes = ({ output, index }: Element): boolean =>
    output.expectedAt(index).some((value, k) => value !== undefined && value !== output.beforeAt(index)[k]);
  if (!all.flat().some(changes))
    problems.push(
      'The reference changes nothing in the random cases, so a kernel that does nothing would pass.',
    );
  else if (all.every((elements) => distinct(elements) === 1))
    problems.push('Every random case has the same result; the bindings must reach others.');
  return problems;
}
