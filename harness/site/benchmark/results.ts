// Shows a report of the benchmark.

import { type Markup, markup } from '../../../parity/report/markup.ts';
import {
  factsOf,
  PARTS,
  type Report,
  type Section,
  shortfallOf,
  type Table,
} from '../../bench/gpu/report.ts';
import { find } from '../demo/shared/find.ts';

function tableOf({ caption, rows, notes = [] }: Table): Markup {
  const headings = Object.keys(rows[0]);
  const kindOf = (heading: string): string =>
    rows.some((row) => /^\d/.test(`${row[heading]}`)) ? 'figure' : '';
  const cells = (row: (typeof rows)[number]): Markup[] =>
    headings.map(
      (heading) => markup`<td class="${kindOf(heading)}" data-heading="${heading}">${row[heading]}</td>`,
    );
  return markup`<p>${caption}</p>
<div class="scroller" tabindex="0"><table>
  <thead><tr>${headings.map((heading) => markup`<th class="${kindOf(heading)}">${heading}</th>`)}</tr></thead>
  <tbody>${rows.map((row) => markup`<tr>${cells(row)}</tr>`)}</tbody>
</table></div>${notes.map((note) => markup`<p>${note}</p>`)}`;
}

function sectionOf(section: Section, over: boolean): Markup {
  const { part, state, table } = section;
  const pending = over ? undefined : { waiting: 'Waiting.', running: 'Running…' }[state as string];
  const remark = pending ?? shortfallOf(section);
  return markup`<section><h2>${PARTS[part]}</h2>${table && tableOf(table)}${remark && markup`<p class="${state}">${remark}</p>`}</section>`;
}

/** Leaves an element alone if nothing in it has changed, so that a table which is being read keeps its scroll. */
const shown = new WeakMap<Element, string>();
function show(element: Element, { source }: Markup): void {
  if (shown.get(element) !== source) element.innerHTML = source;
  shown.set(element, source);
}

export function showCaveats(caveats: readonly string[]): void {
  show(
    find('#caveats'),
    markup`${caveats.map((caveat) => markup`<p class="summary" role="note">${caveat}</p>`)}`,
  );
}

/** `over` says that the run has ended, so that a part which has not run never will. */
export function showReport(report: Report, over: boolean): void {
  showCaveats(report.caveats);
  const list = find('#sections');
  while (list.children.length > report.sections.length) list.lastElementChild!.remove();
  for (const [i, section] of report.sections.entries())
    show(list.children[i] ?? list.appendChild(document.createElement('div')), sectionOf(section, over));
  const facts = Object.entries(factsOf(report)).map(
    ([term, fact]) => markup`<dt>${term}</dt><dd>${fact}</dd>`,
  );
  show(find('#facts'), markup`<h2>About this run</h2><dl>${facts}</dl>`);
}
