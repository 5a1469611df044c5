import { describe, expect, test } from 'vitest';
import { settings, TIMEOUT } from '../../harness/tests/parity/stacks.ts';
import { device } from '../../harness/tests/support/gpu.ts';
import { formatReport, runParity } from '../index.ts';
import { groups } from './suite.ts';

describe.each([...groups].filter(([, checks]) => checks.length > 0))('%s on Dawn', (_, checks) => {
  test('agrees on every side', { timeout: TIMEOUT }, async () => {
    const report = await runParity(device, checks, { ...settings, command: 'npm run twinmath -- parity' });
    expect(report.passed, formatReport(report)).toBe(true);
  });
});
