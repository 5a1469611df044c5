import { expect, test } from '@playwright/test';
import { captureCanvas, nextFrame, openDemo } from '../shared/frames.ts';

test.use({ viewport: { width: 720, height: 400 } });

test('the room demo traces shadows, picks under the cursor and walks', async ({ page }) => {
  await openDemo(page, 'room.html');
  await expect(page.locator('#position')).toHaveText(/^0.00, 0.2\d, 0.00$/, { timeout: 120_000 });
  await page.mouse.move(600, 250);
  await expect(page.locator('#picked')).toHaveText(/^triangle \d+$/, { timeout: 60_000 });
  const shadowed = await captureCanvas(page);
  expect(shadowed.colors).toBeGreaterThan(200);

  await page.locator('#shadows').uncheck();
  expect((await captureCanvas(page)).png.equals(shadowed.png)).toBe(false);

  await page.keyboard.down('w');
  await nextFrame(page);
  await expect(page.locator('#position')).toHaveText(/^-[01].\d+, 0.\d+, -/, { timeout: 60_000 });
  await expect(page.getByRole('alert')).toHaveCount(0);
});
