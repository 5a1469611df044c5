import { expect, test } from '@playwright/test';
import { formatReport } from '../../../parity/report/terminal.ts';
import { runInPage, settings, TIMEOUT } from '../../tests/parity/stacks.ts';

test('every function agrees in Chromium', async ({ page }) => {
  test.setTimeout(TIMEOUT);
  const report = await runInPage(page, settings);
  expect(report.passed, formatReport(report)).toBe(true);
  console.log(formatReport(report));
});
