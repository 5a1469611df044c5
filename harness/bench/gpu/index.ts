// The GPU benchmark in Node. It prints the report in Markdown, each section as it ends.

import { requestAdapter } from 'twinmath/node';
import { formatHead, formatSection, type PartName, PARTS, type Report } from './report.ts';
import { runBenchmark } from './run.ts';

/** `part` is one of the parts' names. The default is all of them. */
export default async function run(part?: string): Promise<void> {
  const names = Object.keys(PARTS) as PartName[];
  const parts = names.filter((name) => !part || name === part);
  if (parts.length === 0)
    throw new RangeError(`There is no part "${part}". Choose from: ${names.join(', ')}`);

  let printed = 0;
  function print(report: Report, upTo: number): void {
    const blocks = [formatHead(report), ...report.sections.slice(0, upTo).map(formatSection)];
    for (; printed < blocks.length; printed++) console.log(`\n${blocks[printed]}`);
  }
  const host = `Node ${process.version} with Dawn, on ${process.platform} ${process.arch}`;
  const report = await runBenchmark(requestAdapter, { parts, host }, (soFar) =>
    print(soFar, soFar.sections.filter(({ state }) => state === 'done' || state === 'failed').length),
  );
  print(report, parts.length);
  if (report.sections.some(({ state }) => state !== 'done')) process.exitCode = 1;
}
