import { expect, test } from '@playwright/test';
import {
  captureCanvas,
  expectMouseHint,
  expectNoProblem,
  expectReset,
  nextFrame,
  numbersIn,
  openDemo,
} from '../shared/specs.ts';

test.use({ viewport: { width: 480, height: 270 } });
test.afterEach(expectNoProblem);

test.describe('the city demo', { tag: '@scene' }, () => {
  test('shows the city on its page, draws less of it with occlusion, and resets', async ({ page }) => {
    const drawn = async () => (await numbersIn(page, 'early'))[0];
    await openDemo(page, 'city.html?time=2');
    await expectMouseHint(page, 'Click for its next shot');
    const culled = await captureCanvas(page);
    await nextFrame(page);
    const few = await drawn();
    await page.locator('#occlusion').uncheck();
    expect((await captureCanvas(page)).png.equals(culled.png)).toBe(true);
    await expect.poll(drawn).toBeGreaterThan(10 * few);
    expect(few).toBeGreaterThan(0);

    await page.locator('#pause').uncheck();
    await page.mouse.click(450, 150);
    await expectReset(page, culled);
  });
});
