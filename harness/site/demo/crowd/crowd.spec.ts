import { expect, test } from '@playwright/test';
import { captureCanvas, openDemo } from '../shared/frames.ts';

test.use({ viewport: { width: 360, height: 720 } });

test('the crowd is the same with and without culling, and runs when told to', async ({ page }) => {
  await openDemo(page, 'crowd.html?count=16&time=0');
  await page.locator('#pace').fill('0');
  const walking = await captureCanvas(page);
  expect(walking.colors).toBeGreaterThan(300);
  await expect(page.locator('#visible')).toHaveText(/^([1-9]|1[0-5])$/);

  await page.locator('#cull').uncheck();
  expect((await captureCanvas(page)).png.equals(walking.png)).toBe(true);
  await expect(page.locator('#visible')).toHaveText('16');

  await page.locator('#pace').fill('1');
  expect((await captureCanvas(page)).png.equals(walking.png)).toBe(false);
  await expect(page.getByRole('alert')).toHaveCount(0);
});
