/** One answer that the tolerance rejects. */
export interface Mismatch {
  readonly side: string;
  /** The name of the edge case, or the number of the random one. */
  readonly label: string;
  /** Each argument by name, as text that can be pasted into a test. */
  readonly input: Readonly<Record<string, string>>;
  readonly expected: string;
  readonly actual: string;
  /** The index, among the result's scalars, of the one furthest out. */
  readonly index: number;
  readonly error: number;
  readonly bound: number;
}

export interface MirrorResult {
  readonly name: string;
  readonly passed: boolean;
  readonly cases: number;
  readonly rule: string;
  readonly reason: string;
  /** The largest error among the accepted answers, as a share of its bound. */
  readonly worst: number;
  readonly mismatchCount: number;
  /** The first few. */
  readonly mismatches: readonly Mismatch[];
  /** Compile errors, and ways in which the registration could not fail. */
  readonly problems: readonly string[];
}

export interface AdapterSummary {
  readonly name: string;
  readonly software: boolean;
}

export interface ParityReport {
  readonly passed: boolean;
  readonly adapter: AdapterSummary;
  readonly seed: number;
  readonly results: readonly MirrorResult[];
}

/** A value as JavaScript source, with every digit. */
export function formatValue(value: unknown): string {
  if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0' : String(value);
  if (Array.isArray(value) || value instanceof Float64Array)
    return `[${Array.from(value, formatValue).join(', ')}]`;
  return `{ ${Object.entries(value)
    .map(([name, field]) => `${name}: ${formatValue(field)}`)
    .join(', ')} }`;
}

export function formatAdapter({ name, software }: AdapterSummary): string {
  return `${name} (${software ? 'software' : 'hardware'})`;
}

function formatMismatch({ side, label, input, expected, actual, index, error, bound }: Mismatch): string[] {
  return [
    `  case "${label}", in ${side}`,
    ...Object.entries(input).map(([name, value]) => `    ${name} = ${value}`),
    `    reference: ${expected}`,
    `    ${`${side}:`.padEnd(10)} ${actual}`,
    `    error ${error.toPrecision(3)} at scalar ${index}, bound ${bound.toPrecision(3)}`,
  ];
}

function formatFailure(result: MirrorResult, seed: number): string {
  return [
    `FAIL ${result.name}: ${result.mismatchCount} mismatches in ${result.cases} cases, seed ${seed}`,
    `  tolerance: ${result.rule}`,
    ...result.problems.map((problem) => `  ${problem}`),
    ...result.mismatches.flatMap(formatMismatch),
  ].join('\n');
}

/** Each failure in full, then a line that sums up the run. */
export function formatReport({ adapter, seed, results }: ParityReport): string {
  const failed = results.filter(({ passed }) => !passed);
  const summary = `${results.length - failed.length} of ${results.length} functions agree on ${formatAdapter(adapter)}, seed ${seed}`;
  return [...failed.map((result) => formatFailure(result, seed)), summary].join('\n\n');
}
