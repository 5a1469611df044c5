// The part of a run that the filter picks. The page and its downloads are all made from this.

import { type Markup, markup } from '../../../parity/report/markup.ts';
import { pageOf, summaryOf } from '../../../parity/report/page.ts';
import { formatAdapter } from '../../../parity/report/terminal.ts';
import type { Selection } from '../../../parity/runner/filter.ts';
import type { ParityReport } from '../../../parity/runner/results.ts';

/** A run as far as it has come. */
export type Outcome = Omit<ParityReport, 'passed'>;

/** It has passed only if all that was asked for has run and passed. */
export interface SelectedOutcome extends ParityReport {
  /** The checks that the filter picks and that have no result, if there are any. */
  readonly notRun?: readonly string[];
  /** What is wrong with the filter. */
  readonly fault?: string;
}

export function selectFrom(outcome: Outcome, { names, fault }: Selection): SelectedOutcome {
  const results = outcome.results.filter(({ name }) => names.has(name));
  const ran = new Set(results.map(({ name }) => name));
  const notRun = [...names].filter((name) => !ran.has(name));
  const passed = !fault && notRun.length === 0 && results.every((result) => result.passed);
  return { ...outcome, passed, results, fault, notRun: notRun.length > 0 ? notRun : undefined };
}

/** While any of the selection has no result, the verdict is open, and is never green. */
export function verdictOf(outcome: SelectedOutcome): Markup {
  const { adapter, seed, results, notRun = [], fault } = outcome;
  if (!fault && notRun.length === 0) return summaryOf(outcome);
  const total = results.length + notRun.length;
  if (total === 0) return markup``;
  const failed = results.filter(({ passed }) => !passed).length;
  const heading =
    notRun.length > 0
      ? `${notRun.length} of ${total} ${notRun.length === 1 ? 'has' : 'have'} not run`
      : `${total} ran`;
  const tally = `Of the ${results.length} that ran on ${formatAdapter(adapter)} from seed ${seed}, ${failed > 0 ? failed : 'none'} failed.`;
  return markup`<section class="summary ${failed > 0 ? 'fail' : 'open'}"><h2>${heading}</h2>${results.length > 0 ? markup`<p>${tally}</p>` : ''}</section>`;
}

export function notRunList({ notRun }: SelectedOutcome): Markup {
  if (!notRun) return markup``;
  return markup`<section class="not-run"><h2>Not run</h2><ul aria-label="Not run">${notRun.map((name) => markup`<li>${name}</li>`)}</ul></section>`;
}

export function outcomePage(outcome: SelectedOutcome): string {
  return pageOf(verdictOf(outcome), outcome.results, notRunList(outcome));
}
