import { readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { reportPage } from '../../../parity/report/page.ts';
import { runInPage } from '../../tests/parity/stacks.ts';

test('the page runs what the filter picks, plots it and offers the report', async ({ page }) => {
  const report = await runInPage(page, { seed: 7, cases: 256, filter: 'vec3Cross, floatToHalf' });
  expect(report).toMatchObject({ passed: true, seed: 7, cases: 256 });
  await expect(page.getByRole('heading', { level: 2 })).toHaveText('2 of 2 agree');
  await expect(page.getByRole('img')).toHaveCount(2);
  await expect(page.getByText(report.results[0].reason)).toBeVisible();

  await page.getByLabel('Filter').fill('vec3');
  await expect(page.getByRole('heading', { level: 3 })).toHaveText(['vec3Cross']);
  await page.getByLabel('Filter').fill('<b>nothing');
  await expect(page.getByRole('status')).toHaveText('No function matches "<b>nothing".');
  await expect(page.getByRole('button', { name: 'Run' })).toBeDisabled();

  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByText('Download report').click(),
  ]);
  expect(readFileSync(await download.path(), 'utf8')).toBe(reportPage(report));

  await page.getByLabel('Filter').fill('vec2Add');
  await page.getByLabel('Cases', { exact: true }).fill('1000000000');
  await page.getByRole('button', { name: 'Run' }).click();
  await page.getByRole('button', { name: 'Stop' }).click();
  await expect(page.getByRole('status')).toHaveText('Stopped after 0 of 1.', { timeout: 60_000 });

  const name = '<img src=x onerror="document.title = 1">';
  await page.setContent(
    reportPage({ ...report, results: [{ ...report.results[0], name, reason: `</p>${name}` }] }),
  );
  await expect(page.getByRole('heading', { level: 3 })).toHaveText(name);
  await expect(page.locator('img')).toHaveCount(0);
});

test('with no WebGPU, the page says so', async ({ page }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, 'gpu', { value: undefined }));
  await page.goto('parity/');
  await expect(page.getByRole('status')).toContainText('no WebGPU adapter', { timeout: 60_000 });
  await expect(page.getByRole('button', { name: 'Run' })).toBeDisabled();
});
