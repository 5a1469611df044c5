// A report as HTML. The page that runs the suite live is made of the same parts.

import {
  countAgreeing,
  formatAdapter,
  formatCount,
  formatFailure,
  formatShare,
  formatSize,
  omissionsOf,
} from './terminal.ts';
import type { MirrorResult, ParityReport } from '../runner/results.ts';
import { Markup, markup } from './markup.ts';
import { errorPlot } from './plot.ts';
import { STYLE } from './style.ts';

export const GENERATOR_TAG = '<meta name="generator" content="twinmath parity">';

function worstOf({ passed, cases, worst, worstCase, spread, mismatchCount }: MirrorResult): Markup {
  if (!passed)
    return markup`<b>${mismatchCount > 0 ? `${formatCount(mismatchCount)} of ${formatCount(cases)} disagree` : 'Failed'}</b>`;
  const excused = spread?.excused
    ? markup`<small>${formatCount(spread.excused)} differ at a boundary</small>`
    : '';
  if (!worstCase)
    return markup`<b>${!spread ? 'Holds' : spread.excused ? 'Equal elsewhere' : 'No error'}</b>${excused}`;
  return markup`<span class="gauge"><b>${formatShare(worst)}</b><meter value="${worst.toFixed(3)}" aria-label="Share of the bound"></meter></span>
    <small title="${worstCase.label}, in ${worstCase.side}">${formatSize(worstCase.error)} of ${formatSize(worstCase.bound)} allowed</small>${excused}`;
}

export function resultRow(result: MirrorResult): Markup {
  const { name, passed, sides, spread, rule, reason, caveat } = result;
  return markup`<li class="row ${passed ? 'pass' : 'fail'}">
  <div><h3>${name}</h3><small>${sides.map((side) => side.name).join(' · ')}</small></div>
  <div class="worst">${worstOf(result)}</div>
  <div>${spread && result.cases > 0 ? errorPlot(spread) : ''}</div>
  <div class="tolerance">${rule.split('; ').map((part) => markup`<code>${part}</code>`)}<p>${reason}</p>${passed && caveat ? markup`<p>${caveat}</p>` : ''}</div>
  ${passed ? '' : markup`<pre tabindex="0">${formatFailure(result)}</pre>`}
</li>`;
}

export const COLUMNS = markup`<div class="row columns"><span>Function</span><span>Worst error and its bound</span><span>Errors of all cases</span><span>Tolerance, and why</span></div>`;

export function summaryOf(report: ParityReport): Markup {
  const { passed, adapter, seed, results } = report;
  const failed = results.filter((result) => !result.passed).length;
  const total = formatCount(results.length);
  const closest = results.filter((result) => result.passed).sort((a, b) => b.worst - a.worst)[0];
  const facts = [
    ['Adapter', formatAdapter(adapter)],
    ['Cases', formatCount(results.reduce((sum, { cases }) => sum + cases, 0))],
    ['Seed', String(seed)],
    ...(closest?.worst ? [['Closest to its bound', `${closest.name}, ${formatShare(closest.worst)}`]] : []),
  ];
  return markup`<section class="summary ${passed ? 'pass' : 'fail'}">
  <h2>${passed ? `${formatCount(countAgreeing(report))} of ${total} agree` : `${formatCount(failed)} of ${total} failed`}</h2>
  <dl>${facts.map(([term, fact]) => markup`<div><dt>${term}</dt><dd>${fact}</dd></div>`)}</dl>${omissionsOf(report).map((sentence) => markup`<p>${sentence}</p>`)}
</section>`;
}

/** A whole page of results, between a summary and whatever follows them. */
export function pageOf(summary: Markup, results: readonly MirrorResult[], after?: Markup): string {
  const rows = results.toSorted((a, b) => Number(a.passed) - Number(b.passed)).map(resultRow);
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
${new Markup(GENERATOR_TAG)}
<title>Parity report</title>
<link rel="icon" href="data:,">
<style>${new Markup(STYLE)}</style>
<main>
<h1>Parity report</h1>
<p class="lead">Each WGSL function ran with the same f32 inputs as its reference, which works in f64.</p>
${summary}
${rows.length > 0 ? COLUMNS : ''}
<ol>${rows}</ol>${after}
</main>
</html>
`.source;
}

/** A page that stands alone and runs no script. Failures come first. */
export function reportPage(report: ParityReport): string {
  return pageOf(summaryOf(report), report.results);
}
