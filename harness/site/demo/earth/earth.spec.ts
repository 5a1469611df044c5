import { expect, test } from '@playwright/test';
import {
  captureCanvas,
  drag,
  expectMouseHint,
  expectNoProblem,
  expectReset,
  nextFrame,
  numbersIn,
  openDemo,
} from '../shared/specs.ts';

test.use({ viewport: { width: 720, height: 400 } });
test.afterEach(expectNoProblem);

const HONOLULU = 'longitude=-157.858&latitude=21.307';

async function visibleCount(page) {
  await nextFrame(page);
  await nextFrame(page);
  return (await numbersIn(page, 'visible'))[0];
}

const isFur = ([red, green, blue]) => red > green && green > blue;
const isGrass = ([red, green, blue]) => green > red && green > blue;
const isSky = ([red, green, blue]) => blue > 160 && blue > green && green > red;

async function expectPick(page, [x, y], name) {
  await page.mouse.click(x, y);
  await expect(page.locator('#picked')).toHaveText(name, { timeout: 60_000 });
}

/** The places of the pixels that pass a test. */
function placesOf({ pixels, width }, test) {
  return pixels.flatMap((pixel, i) => (test(pixel) ? [[i % width, Math.floor(i / width)]] : []));
}

/** Sky along the top, grass along the bottom, and between them bunnies that stand on the grass. */
async function expectViewFromGround(page) {
  await expect(page.locator('#altitude')).toHaveText('28 m', { timeout: 120_000 });
  const { pixels, width } = await captureCanvas(page);
  expect(pixels.slice(0, width).every(isSky)).toBe(true);
  expect(pixels.slice(-width).every(isGrass)).toBe(true);
  expect(pixels.filter(isFur).length).toBeGreaterThan(pixels.length / 50);
  expect(pixels.some((pixel, i) => isFur(pixel) && isGrass(pixels[i + 4 * width]))).toBe(true);
}

test.describe('the Earth demo', { tag: '@scene' }, () => {
  const cameras = {
    orbit: 'longitude=100&latitude=30&distance=9e6',
    'above the Alps': 'distance=4e5',
    'the ground at Tokyo': 'longitude=139.7&latitude=35.2&distance=400',
    'between the paws at Lagos': 'longitude=3.4&latitude=6.2&distance=8e3',
  };
  for (const [name, query] of Object.entries(cameras)) {
    test(`draws the same pixels with and without culling, from ${name}`, async ({ page }) => {
      await openDemo(page, `?${query}`);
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
    });
  }

  test('keeps the frozen list while the camera flies away', async ({ page }) => {
    await openDemo(page, '?distance=2e5&density=0.25');
    const before = await visibleCount(page);
    await page.locator('#freeze').check();
    await page.getByRole('button', { name: 'Fly to the ground' }).click();
    await page.getByRole('button', { name: 'Fly to orbit' }).click();
    await expect(page.locator('#altitude')).toHaveText('16,000 km', { timeout: 60_000 });
    expect(await visibleCount(page)).toBe(before);
    await page.locator('#freeze').uncheck();
    expect(await visibleCount(page)).toBeGreaterThan(10 * before);
  });

  test('names the city under a click, among a million instances', async ({ page }) => {
    await openDemo(page, `?${HONOLULU}&distance=3e5&density=0.5`);
    await page.locator('#count').fill('1000000');
    await expect(page.locator('#instances')).toHaveText('1,000,000', { timeout: 120_000 });
    await page.mouse.click(360, 200);
    await expect(page.locator('#picked')).toHaveText('Honolulu, US', { timeout: 120_000 });
  });

  test('flies to a view from the ground, which more scrolling keeps', async ({ page }) => {
    await openDemo(page, '?count=2000&density=0.25');
    await page.getByRole('button', { name: 'Fly to the ground' }).click();
    await expectViewFromGround(page);
    await page.mouse.move(500, 200);
    await page.mouse.wheel(0, -1000);
    await expectViewFromGround(page);
  });

  test('scrolls in to Paris, which stays in the middle, and resets', async ({ page }) => {
    await openDemo(page, '?longitude=2.3488&latitude=48.8534&density=0.5');
    await expectMouseHint(page, 'scroll to zoom');
    const start = await captureCanvas(page);
    // The last scroll would reach the ground, if no bunny stood there.
    for (const scroll of [0, -800, -600, -3000]) {
      await page.mouse.move(500, 200);
      await page.mouse.wheel(0, scroll);
      await nextFrame(page);
      await expectPick(page, [700, 40], /^(?!Paris)/);
      await expectPick(page, [360, scroll < -1000 ? 150 : 199], 'Paris, FR');
    }
    await expect(page.locator('#altitude')).toHaveText(/^1\d\.\d+ km$/);

    await drag(page, [500, 200], 50, 50);
    await page.locator('#count').fill('1000');
    await page.locator('#freeze').check();
    await page.getByRole('button', { name: 'Fly to the ground' }).click();
    await expectReset(page, start);
    await expect(page.locator('#picked')).toHaveText('nothing');
  });

  test('picks a lit dot from orbit, and nothing that a frozen cull left out', async ({ page }) => {
    await openDemo(page, `?${HONOLULU}&distance=6e6&count=2000`);
    const dots = placesOf(await captureCanvas(page), isFur);
    const [x, y] = dots.find(([x, y]) => Math.hypot(x - 360, y - 200) < 3);
    await expectPick(page, [x + 3, y], 'Honolulu, US');
    await expectPick(page, [x + 8, y], 'nothing');

    // The cull is frozen while Honolulu is out of sight, and then the camera comes back.
    await page.mouse.wheel(0, -1400);
    await nextFrame(page);
    await expectPick(page, [360, 180], 'Honolulu, US');
    await drag(page, [710, 250], -700, 0);
    await nextFrame(page);
    await page.locator('#freeze').check();
    await drag(page, [710, 250], 700, 0);
    expect(placesOf(await captureCanvas(page), isFur)).toEqual([]);
    await expectPick(page, [360, 180], 'nothing');
    await page.locator('#freeze').uncheck();
    await nextFrame(page);
    await expectPick(page, [360, 180], 'Honolulu, US');
  });

  test('picks a bunny by its ear, and nothing beside it', async ({ page }) => {
    await page.goto('demo/?longitude=-157.858&latitude=21.33&distance=4e4&count=2000');
    const fur = placesOf(await captureCanvas(page), isFur);
    // The highest row is the tip of an ear, and the lowest a paw.
    const middleOf = (y) => fur.filter((point) => point[1] === y).find((_, i, row) => i === row.length >> 1);
    const [ear, paw] = [middleOf(fur[0][1] + 3), middleOf(fur.at(-1)[1] - 3)];
    const flank = fur.reduce((a, b) => (b[0] > a[0] ? b : a));
    await expectPick(page, ear, 'Honolulu, US');
    await expectPick(page, [flank[0] + 3, flank[1]], 'nothing');
    await expectPick(page, paw, 'Honolulu, US');
    await expectPick(page, [paw[0], paw[1] + 6], 'nothing');

    // A drag that starts on the bunny picks nothing.
    await page.mouse.move(...ear);
    await page.mouse.down();
    await page.mouse.move(ear[0] + 20, ear[1]);
    await page.mouse.move(...ear);
    await page.mouse.up();
    await expect(page.locator('#picked')).toHaveText('nothing');
  });
});
