// A report as the command prints it: a table, then each failure, then the summary.

import { formatCount, formatFailure, formatShare, formatSize, formatSummary } from '../report/terminal.ts';
import type { MirrorResult, ParityReport } from '../runner/results.ts';
import { colors } from './colors.ts';
import { formatTable } from './table.ts';

function rowOf(result: MirrorResult): string[] {
  const { name, passed, cases, counts, caveat, worst, worstCase, mismatchCount, spread } = result;
  const judged = counts ? `${formatCount(cases)} ${counts}` : formatCount(cases);
  const start = [
    passed ? colors.green('ok') : colors.red('FAIL'),
    caveat ? `${name} (no reference)` : name,
    judged,
  ];
  if (!passed)
    return [
      ...start,
      '',
      '',
      colors.red(mismatchCount > 0 ? `${formatCount(mismatchCount)} disagree` : 'see below'),
    ];
  const excused = spread?.excused
    ? colors.dim(`  (${formatCount(spread.excused)} differ at a boundary)`)
    : '';
  if (!worstCase) return [...start, spread ? '0' : '', '', excused.trimStart()];
  const bar = '█'.repeat(Math.ceil(10 * worst)).padEnd(10, '·');
  const share = `${colors.cyan(bar)} ${formatShare(worst).padStart(4)}`;
  return [...start, formatSize(worstCase.error), formatSize(worstCase.bound), share + excused];
}

export function formatForTerminal(report: ParityReport): string {
  const header = ['', 'function', 'cases', 'worst error', 'its bound', 'share of the bound'].map(colors.bold);
  return [
    formatTable([header, ...report.results.map(rowOf)], [2, 3, 4]),
    ...report.results
      .filter(({ passed }) => !passed)
      .map((result) => formatFailure(result).replace('FAIL', colors.red)),
    (report.passed ? colors.green : colors.red)(formatSummary(report)),
  ].join('\n\n');
}
