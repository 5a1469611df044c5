// For Playwright specs of the demo pages.

import { expect, type Page } from '@playwright/test';

/** A screenshot's style that hides all but the canvas. */
export const CANVAS_ALONE = 'body > :not(canvas) { visibility: hidden }';

/** Waits until a frame that began after this call has been drawn. */
export async function nextFrame(page: Page): Promise<void> {
  const seen = await page.evaluate(() => Number(document.body.dataset.frames ?? 0));
  await page.waitForFunction((count) => Number(document.body.dataset.frames) >= count + 2, seen);
}

/** Opens a demo with its panel open, and waits for it to draw. */
export async function openDemo(page: Page, address: string): Promise<void> {
  await page.goto(`demo/${address}`);
  await page.locator('.panel').evaluate((panel: HTMLDetailsElement) => (panel.open = true));
  await nextFrame(page);
}

export interface Capture {
  readonly png: Buffer;
  readonly width: number;
  /** The red, green and blue of each pixel, row by row. */
  readonly pixels: readonly (readonly number[])[];
  /** How many of them differ. */
  readonly colors: number;
}

/** A picture of the canvas alone. */
export async function captureCanvas(page: Page): Promise<Capture> {
  await nextFrame(page);
  const png = await page.screenshot({ style: CANVAS_ALONE });
  // Text crosses from the page far faster than an array does.
  const [width, text] = await page.evaluate(async (bytes) => {
    const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${bytes}`)).blob());
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d')!;
    context.drawImage(image, 0, 0);
    const words = new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer);
    return [image.width, words.join()] as const;
  }, png.toString('base64'));
  const words = text.split(',').map(Number);
  const pixels = words.map((word) => [word & 255, (word >> 8) & 255, (word >> 16) & 255]);
  return { png, width, pixels, colors: new Set(words).size };
}

/** The numbers in one of the panel's readings. */
export async function numbersIn(page: Page, id: string): Promise<number[]> {
  const text = await page.locator(`#${id}`).textContent();
  return text!.split(', ').map((part) => Number.parseFloat(part.replaceAll(',', '')));
}

/** Starts to watch a number of a reading in every frame. The function that it gives tells the highest so far. */
export async function watchHighest(page: Page, id: string, index: number): Promise<() => Promise<number>> {
  const seen = await page.locator(`#${id}`).evaluateHandle((reading, at) => {
    const values: number[] = [];
    const observer = new MutationObserver(() => values.push(Number(reading.textContent.split(', ')[at])));
    observer.observe(reading, { childList: true });
    return values;
  }, index);
  return () => seen.evaluate((values) => Math.max(...values));
}

/** Presses Reset, and expects the canvas to be as it was. */
export async function expectReset(page: Page, before: Capture): Promise<void> {
  await page.getByRole('button', { name: 'Reset' }).click();
  expect((await captureCanvas(page)).png.equals(before.png)).toBe(true);
}

/** Drags the mouse from a point. */
export async function drag(page: Page, [x, y]: readonly number[], dx: number, dy: number): Promise<void> {
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + dx, y + dy);
  await page.mouse.up();
}

/** Expects that nothing has gone wrong on the page. */
export async function expectNoProblem({ page }: { page: Page }): Promise<void> {
  expect(await page.pageErrors()).toEqual([]);
  await expect(page.getByRole('alert')).toHaveCount(0);
}

/** Expects the instructions for a mouse and keys, and nothing that is for touch. */
export async function expectMouseHint(page: Page, words: string): Promise<void> {
  await expect(page.locator('.hint:visible')).toContainText(words);
  await expect(page.locator('.if-touch:visible, .keys:visible')).toHaveCount(0);
}
