// What every demo's page does before it draws.

import { expect, test } from '@playwright/test';

test.use({ viewport: { width: 390, height: 664 } });
test.beforeEach(({ page }) => page.addInitScript(() => delete Navigator.prototype.gpu));

const DEMOS = {
  Earth: ['', /GeoNames.*Stanford/s],
  Crowd: ['crowd.html', /viverse/],
  Room: ['room.html', /Meta/],
  City: ['city.html', /Occlusion/],
  Tesseract: ['tesseract.html', /cut/],
};

for (const [name, [file, note]] of Object.entries(DEMOS)) {
  test(`without WebGPU, ${name} shows its picture, the cause and its note`, async ({ page }) => {
    await page.goto(`demo/${file}`);
    await expect(page.getByRole('alert')).toContainText('This page needs WebGPU', { timeout: 60_000 });
    const picture = page.getByRole('img');
    await expect(picture).toHaveAttribute('src', RegExp(`^\\.\\./assets/${name.toLowerCase()}`));
    await expect(picture).toHaveJSProperty('naturalWidth', 960);
    for (const part of [picture, page.getByRole('alert'), page.locator('.note', { hasText: note })])
      await expect(part).toBeInViewport({ ratio: 0.99 });
    await expect(page.locator('nav [aria-current]')).toHaveText(name);
  });
}

test("the nav leads to the rest of the site, under the site's own path", async ({ page, baseURL }) => {
  await page.goto('demo/room.html');
  const links = await page.locator('nav a').evaluateAll((all) => all.map(({ href }) => href));
  const demos = Object.values(DEMOS).map(([file]) => `demo/${file}`);
  const paths = [
    '',
    'docs/installing.html',
    'reference/',
    'parity/',
    'benchmark/',
    'CHANGELOG.html',
    ...demos,
  ];
  expect(links).toEqual(paths.map((path) => baseURL + path));
});
