// Reports as text.

import type { AdapterSummary, Example, MirrorResult, ParityReport } from '../runner/results.ts';

const ONLY_ROUNDING = 'Its errors are only rounding. This passes the gates and every case of this run:';

/** An adapter's name for a report, with whether it is hardware or software. */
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

function formatExample(
  side: string,
  { input, expected, actual, at, error, bound, note, causes = [] }: Example,
): string[] {
  const rows = [...Object.entries(input), ['reference', expected], [side, actual]];
  const width = Math.max(...rows.map(([name]) => name.length));
  const allowed = bound > 0 ? `, where the bound is ${formatSize(bound)}` : '';
  return [
    ...rows.map(
      ([name, value], i) => `    ${name.padEnd(width)} ${i < rows.length - 2 ? '=' : '→'} ${value}`,
    ),
    `    ${note ?? `error ${formatSize(error)} in ${at}${allowed}`}`,
    ...causes.map((cause) => `    caused by ${cause}`),
  ];
}

/** All that is known of one failure, starting with its simplest input. */
export function formatFailure(result: MirrorResult): string {
  const { name, cases, rule, caveat, definedAt, mismatchCount, mismatches, problems, suggestion, replay } =
    result;
  const sides = result.sides.filter((side) => side.mismatchCount > 0).map((side) => side.name);
  const count = `: ${formatCount(mismatchCount)} of ${formatCount(cases)} ${result.counts ?? 'cases'} disagree, in ${sides.join(', ')}`;
  return [
    `FAIL ${name}${mismatchCount > 0 ? count : ''}`,
    ...(definedAt ? [`  defined at ${definedAt}`] : []),
    `  tolerance: ${rule}`,
    ...(caveat ? [`  ${caveat}`] : []),
    ...problems.map((problem) => problem.replace(/^/gm, '  ')),
    ...mismatches.flatMap((mismatch) => [
      ...(mismatch.reduced
        ? ['  a simple input that fails:', ...formatExample(mismatch.side, mismatch.reduced)]
        : []),
      `  case "${mismatch.label}":`,
      ...formatExample(mismatch.side, mismatch),
    ]),
    ...(suggestion ? [`  ${ONLY_ROUNDING}`, `tolerance: ${suggestion},`.replace(/^/gm, '    ')] : []),
    `  replay: ${replay}`,
  ].join('\n');
}

/** How many agree on the adapter. One that it could not run is not among them, though it may have passed. */
export function countAgreeing({ results }: ParityReport): number {
  return results.filter(({ passed, notRunOn }) => passed && notRunOn !== 'adapter').length;
}

/** A sentence for each thing that a run did not show. */
export function omissionsOf({ worstCase, results }: ParityReport): string[] {
  const count = (where: MirrorResult['notRunOn']): number =>
    results.filter(({ passed, notRunOn }) => passed && notRunOn === where).length;
  const [simulated, unsimulated] = [count('adapter'), count('worst case')];
  const unreferenced = results.filter(({ passed, caveat }) => passed && caveat).length;
  return [
    unreferenced > 0 &&
      `${unreferenced} passed with no reference, against the same WGSL in f64. That shows that a function is stable in f32 on ${worstCase === 'alone' ? 'the simulated GPUs' : 'this GPU'}, not that its formula is right.`,
    worstCase === 'alone' && 'No adapter ran, so no WGSL compiler has checked the code.',
    simulated > 0 &&
      `${simulated} passed on the worst-case side alone, because the device lacks the feature shader-f16.`,
    unsimulated > 0 &&
      `${unsimulated} ran on the adapter alone and ${unsimulated === 1 ? 'was' : 'were'} not simulated, because the worst-case side simulates only functions.`,
  ].filter((sentence) => sentence !== false);
}

/** The random inputs of a run: cases for a function, and dispatches for a kernel. */
function formatInputs({ cases, results }: ParityReport): string {
  const ofFunctions = `${formatCount(cases)} random ${cases === 1 ? 'case' : 'cases'}`;
  const dispatches = results.find((result) => result.dispatches !== undefined)?.dispatches;
  if (dispatches === undefined) return `${ofFunctions} each`;
  const ofKernels = `${formatCount(dispatches)} random ${dispatches === 1 ? 'dispatch' : 'dispatches'}`;
  return results.every((result) => result.dispatches !== undefined)
    ? `${ofKernels} each`
    : `${ofFunctions} for each function and ${ofKernels} for each kernel`;
}

export function formatSummary(report: ParityReport): string {
  const { adapter, worstCase, seed, results } = report;
  const simulated = results.filter(({ passed, notRunOn }) => passed && !notRunOn).length;
  const beside =
    simulated === countAgreeing(report)
      ? ' and the worst-case side'
      : `, ${simulated} of them on the worst-case side too`;
  const where = worstCase === 'alone' ? adapter.name : `${formatAdapter(adapter)}${worstCase ? beside : ''}`;
  return [
    `${countAgreeing(report)} of ${results.length} agree on ${where}, with ${formatInputs(report)} from seed ${seed}`,
    ...omissionsOf(report),
  ].join('\n');
}

/** Each failure in full, then a line that sums up the run. */
export function formatReport(report: ParityReport): string {
  return [...report.results.filter(({ passed }) => !passed).map(formatFailure), formatSummary(report)].join(
    '\n\n',
  );
}
