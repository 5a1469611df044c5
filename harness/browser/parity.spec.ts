import { expect, test } from '@playwright/test';

test('every mirror agrees with its reference in Chromium', async ({ page }) => {
  await page.goto('/harness/browser/blank.html');
  const { passed, text } = await page.evaluate(async (url) => {
    const { formatReport, runParity, suite } = await import(url);
    const adapter = await navigator.gpu.requestAdapter();
    const report = await runParity(await adapter.requestDevice(), suite);
    return { passed: report.passed, text: formatReport(report) };
  }, '/parity/index.ts');
  expect(passed, text).toBe(true);
  console.log(text);
});
