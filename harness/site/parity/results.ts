// Shows the checks that the filter picks: a row for each that has run, and the names of the rest.

import { COLUMNS, resultRow } from '../../../parity/report/page.ts';
import type { MirrorResult } from '../../../parity/runner/results.ts';
import { find } from '../demo/shared/find.ts';
import { notRunList, type SelectedOutcome, verdictOf } from './outcome.ts';

const rows = new Map<MirrorResult, HTMLElement>();

export function clearResults(): void {
  for (const row of rows.values()) row.remove();
  rows.clear();
}

export function addResult(result: MirrorResult): void {
  const list = find(result.passed ? '#passed' : '#failed');
  list.insertAdjacentHTML('beforeend', resultRow(result).source);
  rows.set(result, list.lastElementChild as HTMLElement);
}

export function showOutcome(outcome: SelectedOutcome): void {
  const shown = new Set(outcome.results);
  for (const [result, row] of rows) row.hidden = !shown.has(result);
  find('#summary').innerHTML = verdictOf(outcome).source;
  find('#columns').innerHTML = outcome.results.length > 0 ? COLUMNS.source : '';
  find('#not-run').innerHTML = notRunList(outcome).source;
}
