// Holds what a kernel left in an output to what the reference gives.

import type { Case } from '../runner/cases.ts';
import type { Verdict } from '../tolerances/tolerance.ts';
import { match } from './match.ts';
import type { Output } from './outputs.ts';
import type { Scalars } from './store.ts';

/** The verdict on one element. */
export interface Finding {
  /** Where it is in the output. */
  readonly slot: number;
  /** The reference's element that it is held to. That is the same index, unless the output is unordered. */
  readonly index: number;
  /** What it holds, without the scalars that are still poison. */
  readonly actual: Scalars;
  readonly verdict: Verdict;
  /** What is wrong, where that is not a matter of size. */
  readonly fault?: 'unwritten' | 'overwritten';
}

const LEFT_ALONE: Verdict = { accepted: true, error: 0, bound: 0, index: 0 };

/** A finding for every element of an output, given its binding's bytes after the dispatch. */
export function compare(output: Output, after: DataView): Finding[] {
  const { part, filled, width, dispatch } = output;
  const stored = part.read(after);

  const find = (index: number, slot: number, held: Case | undefined): Finding => {
    const [row, before, wanted] = [output.row(stored, slot), output.beforeAt(slot), output.expectedAt(index)];
    const isSame = row.map(
      (_, k) => part.bitsOf(after, slot * width + k) === part.bitsOf(filled.bytes, slot * width + k),
    );
    // An integer may be meant to have the value of the poison.
    const actual = row.map((value, k) =>
      isSame[k] && before[k] === undefined && value !== wanted[k] ? undefined : value,
    );
    const wrong = wanted.findIndex((value, k) =>
      value === undefined ? !isSame[k] : actual[k] === undefined,
    );
    if (wrong >= 0) {
      const verdict = { accepted: false, error: NaN, bound: 0, index: wrong };
      return { slot, index, actual, verdict, fault: isSame[wrong] ? 'unwritten' : 'overwritten' };
    }
    const judged = wanted.map((value, k) =>
      value === undefined ? 0 : (part.unrounded?.(row[k], value) ?? row[k]),
    );
    return { slot, index, actual, verdict: held?.judge.check(judged) ?? LEFT_ALONE };
  };

  const { written } = output;
  const findings: Finding[] = [];
  if (dispatch.plan.isUnordered(part.path)) {
    const cases = new Map(written.map((index) => [index, output.caseAt(index)]));
    const pairs = match(
      written,
      (index) => cases.get(index)!.sample.expected,
      (slot) => output.row(stored, slot),
      (index, slot) => find(index, slot, cases.get(index)).verdict.accepted,
    );
    for (const [index, slot] of pairs) findings[slot] = find(index, slot, cases.get(index));
  } else for (const index of written) findings[index] = find(index, index, output.caseAt(index));
  return Array.from({ length: part.length }, (_, i) => findings[i] ?? find(i, i, undefined));
}
