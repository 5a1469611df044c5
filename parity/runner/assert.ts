import { mustBe } from '../../src/core/describe.ts';
import { formatReport } from '../report/terminal.ts';
import type { ParityReport } from './results.ts';
import { type Check, type ParityOptions, runParity } from './run.ts';

/**
 * `runParity` for a test runner: it rejects with the formatted report unless every mirror passes. It also refuses an
 * empty list, so a test needs no other assertion.
 */
export async function assertParity(
  device: GPUDevice | null,
  mirrors: readonly Check[],
  options?: ParityOptions,
): Promise<ParityReport> {
  if (!Array.isArray(mirrors) || mirrors.length === 0)
    throw new RangeError(mustBe('assertParity: mirrors', mirrors, 'a list of at least one mirror'));
  const report = await runParity(device, mirrors, options);
  if (!report.passed) throw new Error(formatReport(report));
  return report;
}
