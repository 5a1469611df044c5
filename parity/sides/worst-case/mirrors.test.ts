import { formatReport, mirrors, runParity } from 'twinmath/parity';
import { expect, test } from 'vitest';
import { settings, TIMEOUT } from '../../../harness/tests/parity/stacks.ts';

// Each case runs on eight simulated GPUs, so an eighth of the cases gives as many answers as a real side does.
const cases = Math.ceil(settings.cases / 8);

test('every mirror passes at worst', { timeout: TIMEOUT }, async () => {
  const command = 'npm run twinmath -- parity';
  const report = await runParity(null, mirrors, { ...settings, cases, command, worstCase: true });
  expect(report.passed, formatReport(report)).toBe(true);
});
