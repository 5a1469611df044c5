import { formatReport, runParity } from 'twinmath/parity';
import { expect, test } from 'vitest';
import { device } from '../support/gpu.ts';
import { infinityMirrors } from './infinity.ts';

test('a function that reads bits takes a real infinity', async () => {
  const report = await runParity(device, infinityMirrors);
  expect(report.passed, formatReport(report)).toBe(true);
});
