import { formatReport, suite } from 'twinmath/parity';
import { expect, test } from 'vitest';
import { runInCli, settings, TIMEOUT } from './stacks.ts';

test('every function agrees on Deno, whose compiler is naga', { timeout: TIMEOUT }, async () => {
  const report = await runInCli('Deno', settings);
  expect(report.passed, formatReport(report)).toBe(true);
  expect(report.results).toHaveLength(suite.length);
});
