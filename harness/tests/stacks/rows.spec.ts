import { expect, test } from '@playwright/test';

test('sorts and scans take no padding for an element in Chromium', async ({ page }) => {
  await page.goto('/harness/tests/browser/blank.html');
  const [outcome, passed] = await page.evaluate(async (url) => {
    const { checkRows, PASSED } = await import(url);
    const adapter = await navigator.gpu.requestAdapter();
    return [await checkRows(await adapter.requestDevice()), PASSED];
  }, '/harness/tests/stacks/rows.ts');
  expect(outcome).toEqual(passed);
});
