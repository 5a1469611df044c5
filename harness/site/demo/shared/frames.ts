// For Playwright specs of the demo pages.

import type { Page } from '@playwright/test';

/** A screenshot's style that hides all but the canvas. */
export const CANVAS_ALONE = 'body > :not(canvas) { visibility: hidden }';

/** Waits until a frame that began after this call has been drawn. */
export async function nextFrame(page: Page): Promise<void> {
  const seen = await page.evaluate(() => Number(document.body.dataset.frames ?? 0));
  await page.waitForFunction((count) => Number(document.body.dataset.frames) >= count + 2, seen);
}

/** A PNG of the canvas alone, and how many colours it has. */
export async function captureCanvas(page: Page): Promise<{ png: Buffer; colors: number }> {
  await nextFrame(page);
  const png = await page.screenshot({ style: CANVAS_ALONE });
  const colors = await page.evaluate(async (bytes) => {
    const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${bytes}`)).blob());
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d')!;
    context.drawImage(image, 0, 0);
    return new Set(new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer)).size;
  }, png.toString('base64'));
  return { png, colors };
}
