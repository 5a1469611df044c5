// For Playwright specs of the demo pages.

import type { Page } from '@playwright/test';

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
