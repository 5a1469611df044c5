import { expect, test } from '@playwright/test';
import {
  captureCanvas,
  drag,
  expectMouseHint,
  expectNoProblem,
  nextFrame,
  numbersIn,
  openDemo,
} from '../shared/specs.ts';

test.use({ viewport: { width: 720, height: 560 } });

/** How many pixels the solid and the markers cover, and their mean X. The ground is too dark to count. */
async function survey(page) {
  const { pixels, width } = await captureCanvas(page);
  const xs = pixels.flatMap((pixel, i) => (Math.max(...pixel) >= 100 ? [i % width] : []));
  return { bright: xs.length, x: xs.reduce((a, b) => a + b, 0) / xs.length };
}

async function hold(page, key, until) {
  await page.keyboard.down(key);
  await expect
    .poll(async () => until(await numbersIn(page, 'position')), { intervals: [20], timeout: 60_000 })
    .toBe(true);
  await page.keyboard.up(key);
  await nextFrame(page);
}

test.beforeEach(async ({ page }) => {
  await openDemo(page, 'tesseract.html?density=0.5');
});

test.afterEach(expectNoProblem);

test('the tesseract turns, and the cut moves through it', async ({ page }) => {
  await page.locator('#markers').uncheck();
  const turned = await survey(page);
  expect(turned.bright).toBeGreaterThan(20_000);

  for (const id of ['#xw', '#yw', '#zw']) await page.locator(id).fill('0');
  expect((await survey(page)).bright).not.toBe(turned.bright);
  // A cube, with eight triangles on each face.
  await expect(page.locator('#triangles')).toHaveText('48');

  await page.locator('#offset').fill('1.5');
  expect((await survey(page)).bright).toBe(0);
  await expect(page.locator('#triangles')).toHaveText('0');
  await page.locator('#markers').check();
  expect((await survey(page)).bright).toBeGreaterThan(2000);

  // A slider that was clicked leaves the arrows to the walker, and one that was reached by Tab has them.
  const slider = page.locator('#offset');
  await slider.click();
  const clicked = await slider.inputValue();
  await hold(page, 'ArrowRight', ([x]) => x > 3.2);
  await expect(slider).toHaveValue(clicked);
  await page.locator('#zw').click();
  await page.keyboard.press('Tab');
  const position = await numbersIn(page, 'position');
  await page.keyboard.press('ArrowRight');
  await expect(slider).not.toHaveValue(clicked);
  await nextFrame(page);
  expect(await numbersIn(page, 'position')).toEqual(position);
});

test('walking and looking go round one cut, and W changes it', async ({ page }) => {
  await expectMouseHint(page, 'W, A, S and D');
  await page.locator('#markers').uncheck();
  const before = await survey(page);
  const triangles = await page.locator('#triangles').innerText();

  await drag(page, [600, 300], 80, 0);
  expect((await survey(page)).x).toBeLessThan(before.x - 50);
  await drag(page, [600, 300], -80, 0);
  await hold(page, 's', ([, , z]) => z > 7);
  expect((await survey(page)).bright).toBeLessThan(0.8 * before.bright);
  expect(await numbersIn(page, 'position')).toEqual([expect.any(Number), 1.6, expect.any(Number), 0]);
  await expect(page.locator('#triangles')).toHaveText(triangles);

  await hold(page, 'e', ([, , , w]) => w > 2.1);
  expect((await survey(page)).bright).toBe(0);

  await page.getByRole('button', { name: 'Reset' }).click();
  await page.locator('#markers').uncheck();
  expect(await survey(page)).toEqual(before);
  await page.keyboard.down('Shift');
  await drag(page, [600, 300], 0, -250);
  expect((await survey(page)).bright).toBe(0);
});
