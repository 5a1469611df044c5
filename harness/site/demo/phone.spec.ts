// Every demo on a phone's screen, with real touch events.

import { expect, test } from '@playwright/test';
import { captureCanvas, expectNoProblem, nextFrame, numbersIn, watchHighest } from './shared/specs.ts';

test.use({ viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true });

const SLOW = { timeout: 60_000 };

/** Gives a function that puts fingers at points, moves them there, or lifts them all if there are none. */
async function fingersOn(page) {
  const session = await page.context().newCDPSession(page);
  let down = 0;
  return async (...points) => {
    const type = points.length > down ? 'touchStart' : points.length > 0 ? 'touchMove' : 'touchEnd';
    down = points.length;
    const touchPoints = points.map(([x, y], id) => ({ x, y, id }));
    await session.send('Input.dispatchTouchEvent', { type, touchPoints });
  };
}

/** Moves two fingers from one distance apart to another. */
async function pinch(page, from, to) {
  const touch = await fingersOn(page);
  for (const gap of [from, (from + to) / 2, to]) await touch([195 - gap / 2, 350], [195 + gap / 2, 350]);
  await touch();
  await nextFrame(page);
}

async function middleOf(page, name) {
  const { x, y, width, height } = await page.getByRole('button', { name, exact: true }).boundingBox();
  return [x + width / 2, y + height / 2];
}

/** The share of the screen where a touch reaches the scene. */
function sceneShare(page) {
  return page.evaluate(() => {
    let reached = 0;
    for (let i = 0; i < 400; i++) {
      const [x, y] = [(i % 20) + 0.5, Math.floor(i / 20) + 0.5];
      const found = document.elementFromPoint((x * innerWidth) / 20, (y * innerHeight) / 20);
      reached += Number(found.tagName === 'CANVAS');
    }
    return reached / 400;
  });
}

/** Opens a demo at a low density, and checks that the page leaves room for it and names these gestures. */
async function open(page, address, gestures) {
  await page.goto(`demo/${address}&density=0.25`);
  await nextFrame(page);
  expect(await page.evaluate(() => [innerWidth, document.documentElement.scrollWidth])).toEqual([390, 390]);
  for (const link of await page.locator('nav a').all()) await expect(link).toBeInViewport({ ratio: 1 });
  await expect(page.locator('.hint:visible')).toHaveText(gestures);
  await expect(page.getByRole('button', { name: 'Reset' })).toBeInViewport({ ratio: 1 });
  expect(await sceneShare(page)).toBeGreaterThan(0.75);

  await page.locator('summary').tap();
  await expect(page.locator('.controls input').first()).toBeInViewport();
  expect(await sceneShare(page)).toBeGreaterThan(0.45);
  await page.locator('summary').tap();
}

test.afterEach(expectNoProblem);

test('on a phone, the Earth zooms by a pinch and picks by a tap', async ({ page }) => {
  await open(page, '?longitude=-157.858&latitude=21.307&distance=6e4&count=2000', /pinch to zoom, and tap/);
  const [before] = await numbersIn(page, 'altitude');
  // Neither finger of a pinch is a tap, though both are on the bunny.
  await pinch(page, 20, 20);
  await expect(page.locator('#picked')).toHaveText('nothing');
  await page.touchscreen.tap(195, 315);
  await expect(page.locator('#picked')).toHaveText('Honolulu, US');

  await pinch(page, 100, 200);
  expect((await numbersIn(page, 'altitude'))[0] / before).toBeCloseTo(0.5, 1);
  await pinch(page, 200, 100);
  expect((await numbersIn(page, 'altitude'))[0] / before).toBeCloseTo(1, 1);
});

test('on a phone, the crowd zooms by a pinch', async ({ page }) => {
  await open(page, 'crowd.html?count=12&time=0', /pinch to zoom/);
  await expect(page.locator('#visible')).toHaveText(/^([1-9]|1[01])$/, SLOW);
  await pinch(page, 300, 60);
  await expect(page.locator('#visible')).toHaveText('12', SLOW);
});

test('on a phone, one thumb walks through the room while the other looks', async ({ page }) => {
  await open(page, 'room.html?', /Hold an arrow to walk/);
  const position = () => numbersIn(page, 'position');
  const touch = await fingersOn(page);
  const forward = await middleOf(page, 'Forward');
  // The walker starts facing toward −X, and this drag turns it toward +X.
  await touch([10, 300]);
  await touch([380, 300]);
  await touch([380, 300], forward);
  await expect.poll(async () => (await position())[0], SLOW).toBeGreaterThan(0.2);
  await touch();

  await nextFrame(page);
  const [, floor] = await position();
  const highest = await watchHighest(page, 'position', 1);
  await page.getByRole('button', { name: 'Jump' }).tap();
  await expect.poll(highest, SLOW).toBeGreaterThan(floor + 0.2);

  // The instructions follow the pointer that was last used.
  await page.mouse.click(195, 300);
  await expect(page.locator('.hint:visible')).toContainText('W, A, S and D');
  await expect(page.locator('.keys')).toBeHidden();
  await page.touchscreen.tap(195, 300);
  await expect(page.locator('.keys')).toBeVisible();
});

test('on a phone, a tap cuts to the next shot of the city', async ({ page }) => {
  await open(page, 'city.html?time=2', /Tap for its next shot/);
  const before = await captureCanvas(page);
  await page.touchscreen.tap(195, 300);
  expect((await captureCanvas(page)).png.equals(before.png)).toBe(false);
});

test('on a phone, buttons walk round the tesseract, step along W and turn into it', async ({ page }) => {
  await open(page, 'tesseract.html?', /Hold an arrow to walk/);
  const position = () => numbersIn(page, 'position');
  const touch = await fingersOn(page);
  async function hold(name, until) {
    await touch(await middleOf(page, name));
    await expect.poll(async () => until(await position()), { ...SLOW, intervals: [20] }).toBe(true);
    await touch();
    await nextFrame(page);
  }
  await hold('Back', ([, , z]) => z > 6);
  const stopped = await position();
  await nextFrame(page);
  expect(await position()).toEqual(stopped);
  await hold('+W', ([, , , w]) => w > 0);

  // After a turn into W, walking forward changes W.
  const turn = await middleOf(page, 'Turn into W');
  await touch(turn);
  await touch(turn, [195, 400]);
  await touch(turn, [195, 200]);
  await touch();
  const [, , , turnedAt] = await position();
  await hold('Forward', ([, , , w]) => Math.abs(w - turnedAt) > 0.2);
});
