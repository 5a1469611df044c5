// Shows the checks that the filter picks: a row for each that has run, and the names of the rest.

import { type Markup, markup } from '../../../parity/report/markup.ts';
import { COLUMNS, resultRow, summaryOf } from '../../../parity/report/page.ts';
import type { Selection } from '../../../parity/runner/filter.ts';
import type { MirrorResult, ParityReport } from '../../../parity/runner/results.ts';
import { find } from '../demo/shared/find.ts';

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

/** The verdict while it is still open. It is never green. */
function openSummary(shown: readonly MirrorResult[], waiting: number): Markup {
  const total = shown.length + waiting;
  const failed = shown.filter(({ passed }) => !passed).length;
  const heading =
    waiting > 0 ? `${waiting} of ${total} ${waiting === 1 ? 'has' : 'have'} not run` : `${total} ran`;
  const tally = `Of the ${shown.length} that ran, ${failed > 0 ? failed : 'none'} failed.`;
  return markup`<section class="summary ${failed > 0 ? 'fail' : 'open'}"><h2>${heading}</h2>${shown.length > 0 ? markup`<p>${tally}</p>` : ''}</section>`;
}

/** `report` is that of the last run, if it finished. A verdict speaks only of what is selected. */
export function showResults({ names, fault }: Selection, report: ParityReport | undefined): void {
  for (const [{ name }, row] of rows) row.hidden = !names.has(name);
  const shown = [...rows.keys()].filter(({ name }) => names.has(name));
  const ran = new Set(shown.map(({ name }) => name));
  const waiting = [...names].filter((name) => !ran.has(name));
  const summary =
    report && !fault && waiting.length === 0
      ? summaryOf({ ...report, results: shown, passed: shown.every(({ passed }) => passed) })
      : openSummary(shown, waiting.length);
  find('#summary').innerHTML = names.size > 0 ? summary.source : '';
  find('#columns').innerHTML = shown.length > 0 ? COLUMNS.source : '';
  find('#waiting').hidden = waiting.length === 0;
  find('#waiting ul').innerHTML = markup`${waiting.map((name) => markup`<li>${name}</li>`)}`.source;
}
