import { expect, test } from '@playwright/test';
import { captureCanvas, nextFrame } from '../shared/frames.ts';

test.use({ viewport: { width: 720, height: 400 } });

async function visibleCount(page) {
  await nextFrame(page);
  await nextFrame(page);
  return Number((await page.locator('#visible').textContent()).replaceAll(',', ''));
}

test.describe('the Earth demo', { tag: '@scene' }, () => {
  const cameras = {
    orbit: 'longitude=100&latitude=30&distance=9e6',
    'above the Alps': 'distance=4e5',
    'the ground at Tokyo': 'longitude=139.7&latitude=35.2&distance=6e4',
    'between the paws at Lagos': 'longitude=3.4&latitude=6.2&distance=8e3',
  };
  for (const [name, query] of Object.entries(cameras)) {
    test(`draws the same pixels with and without culling, from ${name}`, async ({ page }) => {
      await page.goto(`demo/?${query}`);
      const culled = await captureCanvas(page);
      const visible = await visibleCount(page);
      expect(visible).toBeGreaterThan(0);
      expect(visible).toBeLessThan(9000);

      await page.locator('#cull').uncheck();
      expect(await visibleCount(page)).toBe(10_000);
      expect((await captureCanvas(page)).png.equals(culled.png)).toBe(true);

      // Only bunnies are tinted, so this shows that some were drawn.
      await page.locator('#tint').check();
      expect((await captureCanvas(page)).png.equals(culled.png)).toBe(false);
      expect(culled.colors).toBeGreaterThan(300);
      await expect(page.getByRole('alert')).toHaveCount(0);
    });
  }

  test('keeps the frozen list while the camera flies away', async ({ page }) => {
    await page.goto('demo/?distance=2e5');
    const before = await visibleCount(page);
    await page.locator('#freeze').check();
    await page.locator('#fly').click();
    await expect(page.locator('#altitude')).toHaveText('16,000 km', { timeout: 60_000 });
    expect(await visibleCount(page)).toBe(before);
    await page.locator('#freeze').uncheck();
    expect(await visibleCount(page)).toBeGreaterThan(10 * before);
  });

  test('names the city under a click, among a million instances', async ({ page }) => {
    await page.goto('demo/?longitude=-157.858&latitude=21.307&distance=3e5');
    await nextFrame(page);
    await page.locator('#count').fill('1000000');
    await expect(page.locator('#instances')).toHaveText('1,000,000', { timeout: 120_000 });
    await page.mouse.click(360, 200);
    await expect(page.locator('#picked')).toHaveText('Honolulu, US', { timeout: 120_000 });
  });

  test('says plainly when WebGPU is missing', async ({ page }) => {
    await page.addInitScript(() => delete Navigator.prototype.gpu);
    await page.goto('demo/');
    await expect(page.getByRole('alert')).toContainText('This page needs WebGPU', { timeout: 60_000 });
  });
});
