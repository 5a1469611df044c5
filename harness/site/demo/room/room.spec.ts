import { expect, test } from '@playwright/test';
import {
  captureCanvas,
  expectMouseHint,
  expectNoProblem,
  nextFrame,
  openDemo,
  watchHighest,
} from '../shared/specs.ts';

test.use({ viewport: { width: 720, height: 400 } });
test.afterEach(expectNoProblem);

const SLOW = { timeout: 120_000 };

test('the room traces shadows, picks under the cursor, jumps, walks and resets', async ({ page }) => {
  const [position, shadows] = [page.locator('#position'), page.locator('#shadows')];
  const expectAtStart = () => expect(position).toHaveText(/^0.00, 0.2\d, 0.00$/, SLOW);
  async function expectJump() {
    const highest = await watchHighest(page, 'position', 1);
    await page.keyboard.press('Space');
    await expect.poll(highest, SLOW).toBeGreaterThan(0.6);
  }

  await openDemo(page, 'room.html?density=0.35');
  await expectMouseHint(page, 'W, A, S and D');
  await expectAtStart();
  await page.mouse.move(600, 250);
  await expect(page.locator('#picked')).toHaveText(/^triangle \d+$/, SLOW);
  const shadowed = await captureCanvas(page);
  expect(shadowed.colors).toBeGreaterThan(200);
  await shadows.uncheck();
  expect((await captureCanvas(page)).png.equals(shadowed.png)).toBe(false);

  await test.step('a box that was clicked leaves Space to the player', async () => {
    await expectJump();
    await expect(shadows).not.toBeChecked();
    await expectAtStart();
  });

  await test.step('a box that was reached by Tab has Space, until the player walks', async () => {
    await page.locator('nav a').last().focus();
    for (const key of ['Tab', 'Tab']) await page.keyboard.press(key);
    const highest = await watchHighest(page, 'position', 1);
    for (const checked of [true, false]) {
      await page.keyboard.press('Space');
      await expect(shadows).toBeChecked({ checked });
    }
    await nextFrame(page);
    expect(await highest()).toBeLessThan(0.3);

    await page.keyboard.press('w');
    await expect(position).toHaveText(/^-0.\d+, 0.\d+, -/, SLOW);
    await expectJump();
    await expect(shadows).not.toBeChecked();
  });

  await page.getByRole('button', { name: 'Reset' }).click();
  await expectAtStart();
  await expect(shadows).toBeChecked();
  await expect(page.locator('#picked')).toHaveText('nothing');
  await expectJump();
});
