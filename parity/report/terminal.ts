// Reports as text.

import type { AdapterSummary, Example, MirrorResult, ParityReport } from '../runner/results.ts';

export function formatAdapter({ name, software }: AdapterSummary): string {
  return `${name} (${software ? 'software' : 'hardware'})`;
}

export function formatCount(count: number): string {
  return count.toLocaleString('en');
}

/** An error or a bound. */
export function formatSize(size: number): string {
  return Number.isInteger(size) && size < 1e6 ? String(size) : size.toExponential(1);
}

/** An error as a share of its bound. */
export function formatShare(share: number): string {
  return share > 0 && share < 0.01 ? '<1%' : `${Math.round(100 * share)}%`;
}

function formatExample(side: string, { input, expected, actual, at, error, bound }: Example): string[] {
  const rows = [...Object.entries(input), ['reference', expected], [side, actual]];
  const width = Math.max(...rows.map(([name]) => name.length));
  const allowed = bound > 0 ? `, where the bound is ${formatSize(bound)}` : '';
  return [
    ...rows.map(
      ([name, value], i) => `    ${name.padEnd(width)} ${i < rows.length - 2 ? '=' : '→'} ${value}`,
    ),
    `    error ${formatSize(error)} in ${at}${allowed}`,
  ];
}

/** All that is known of one failure, starting with its simplest input. */
export function formatFailure(result: MirrorResult): string {
  const { name, cases, rule, definedAt, mismatchCount, mismatches, problems, replay } = result;
  const sides = result.sides.filter((side) => side.mismatchCount > 0).map((side) => side.name);
  const count = `: ${formatCount(mismatchCount)} of ${formatCount(cases)} cases disagree, in ${sides.join(', ')}`;
  return [
    `FAIL ${name}${mismatchCount > 0 ? count : ''}`,
    ...(definedAt ? [`  defined at ${definedAt}`] : []),
    `  tolerance: ${rule}`,
    ...problems.map((problem) => problem.replace(/^/gm, '  ')),
    ...mismatches.flatMap((mismatch) => [
      ...(mismatch.reduced
        ? ['  a simple input that fails:', ...formatExample(mismatch.side, mismatch.reduced)]
        : []),
      `  case "${mismatch.label}":`,
      ...formatExample(mismatch.side, mismatch),
    ]),
    `  replay: ${replay}`,
  ].join('\n');
}

export function formatSummary({ adapter, seed, cases, results }: ParityReport): string {
  const passed = results.filter((result) => result.passed).length;
  return `${passed} of ${results.length} agree on ${formatAdapter(adapter)}, with ${formatCount(cases)} random ${cases === 1 ? 'case' : 'cases'} each from seed ${seed}`;
}

/** Each failure in full, then a line that sums up the run. */
export function formatReport(report: ParityReport): string {
  return [...report.results.filter(({ passed }) => !passed).map(formatFailure), formatSummary(report)].join(
    '\n\n',
  );
}
