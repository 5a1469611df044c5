import { expect, test } from '@playwright/test';
import { captureCanvas, nextFrame, numbersIn, openDemo } from '../shared/frames.ts';

test.use({ viewport: { width: 480, height: 270 } });

test.describe('the city demo', { tag: '@scene' }, () => {
  test('shows the city on its page, and draws less of it with occlusion', async ({ page }) => {
    const drawn = async () => (await numbersIn(page, 'early'))[0];
    await openDemo(page, 'city.html?time=2');
    const culled = await captureCanvas(page);
    await nextFrame(page);
    const few = await drawn();
    await page.locator('#occlusion').uncheck();
    expect((await captureCanvas(page)).png.equals(culled.png)).toBe(true);
    await expect.poll(drawn).toBeGreaterThan(10 * few);
    expect(few).toBeGreaterThan(0);
    await expect(page.getByRole('alert')).toHaveCount(0);
  });
});
