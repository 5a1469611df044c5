import { join } from 'node:path';
import { expect } from '@playwright/test';
import { preview } from 'vite';
import { outputOf } from '../support/run.ts';
import { test } from './installed.ts';

/** Visits a folder whose files are served as they are. */
async function visiting(outDir, visit) {
  const server = await preview({
    configFile: false,
    appType: 'mpa',
    build: { outDir },
    preview: { host: '127.0.0.1', port: 0 },
  });
  try {
    await visit(server.resolvedUrls.local[0]);
  } finally {
    await server.close();
  }
}

/** The first thing that the page logs or throws. */
const firstWord = (page) =>
  new Promise((resolve) => {
    page.once('console', (message) => resolve(message.text()));
    page.once('pageerror', (error) => resolve(String(error)));
  });

test('a Vite production build draws with an imported snippet', async ({ page, installed: { project } }) => {
  // A warning here is one that every user would see.
  expect(await outputOf('node node_modules/vite/bin/vite.js build --logLevel warn', project)).toBe('');
  await visiting(join(project, 'dist'), async (url) => {
    const [said] = await Promise.all([firstWord(page), page.goto(url)]);
    expect(said).toBe('drawn');
    const png = await page.locator('canvas').screenshot();
    const quarters = await page.evaluate(
      async (bytes) => {
        const context = new OffscreenCanvas(64, 64).getContext('2d');
        context.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
        return [16, 48].map((y) =>
          [16, 48].map((x) => context.getImageData(x, y, 1, 1).data.slice(0, 3).join()),
        );
      },
      [...png],
    );
    expect(quarters).toEqual([
      ['0,255,0', '0,255,0'],
      ['0,0,0', '0,0,0'],
    ]);
  });
});

test('whole kernels pass in a page, and fail there with a bug', async ({ page, installed: { project } }) => {
  await outputOf('node node_modules/vite/bin/vite.js build kernels', project);
  await visiting(join(project, 'kernels/dist'), async (url) => {
    const [said] = await Promise.all([firstWord(page), page.goto(url)]);
    expect(said).toMatch(
      /^3 pass[^]*in particles\[0]\.age[^]*still holds poison[^]*in bins\[0][^]*0 of 3 agree/,
    );
  });
});

for (const [place, file] of [
  ['a page', 'plain.html'],
  ['a worker', 'plain.html?worker'],
]) {
  test(`the math entry loads in ${place} with no bundler`, async ({ page, installed: { project } }) => {
    await visiting(project, async (url) => {
      const [said] = await Promise.all([firstWord(page), page.goto(url + file)]);
      expect(said).toBe(`${place}: 0,0,1`);
    });
  });
}
