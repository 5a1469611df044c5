import { expect, test } from '@playwright/test';
import {
  captureCanvas,
  drag,
  expectNoProblem,
  expectMouseHint,
  expectReset,
  openDemo,
} from '../shared/specs.ts';

test.use({ viewport: { width: 360, height: 720 } });
test.afterEach(expectNoProblem);

test('the crowd is the same with and without culling, runs when told to, and resets', async ({ page }) => {
  await openDemo(page, 'crowd.html?count=16&time=0');
  await expectMouseHint(page, 'scroll to zoom');
  const start = await captureCanvas(page);
  expect(start.colors).toBeGreaterThan(300);
  await expect(page.locator('#visible')).toHaveText(/^([1-9]|1[0-5])$/);

  await page.locator('#cull').uncheck();
  expect((await captureCanvas(page)).png.equals(start.png)).toBe(true);
  await expect(page.locator('#visible')).toHaveText('16');

  await page.locator('#pace').fill('1');
  expect((await captureCanvas(page)).png.equals(start.png)).toBe(false);

  await drag(page, [180, 500], 50, 50);
  await page.mouse.wheel(0, 100);
  await expectReset(page, start);
});
