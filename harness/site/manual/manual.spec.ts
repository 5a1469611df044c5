import { expect, test } from '@playwright/test';
import { read, sourcesIn } from '../../build/generate/files.ts';

test('every link, picture and script of the built site stays inside it, and leads somewhere', () => {
  const files = new Set(sourcesIn('out/site', '', true));
  const pages = new Map(
    [...files].filter((file) => file.endsWith('.html')).map((file) => [file, read(`out/site/${file}`)]),
  );
  expect([...pages.keys()]).toEqual(
    expect.arrayContaining(sourcesIn('docs', '.md').map((file) => `docs/${file.slice(0, -2)}html`)),
  );

  const base = 'https://host/sub/path/';
  const leads = (page, href) => {
    const url = new URL(href, base + page);
    if (url.host !== 'host') return true;
    const file = url.pathname.slice('/sub/path/'.length).replace(/(?<=^|\/)$/, 'index.html');
    const hasAnchor = !url.hash || pages.get(file)?.includes(` id="${url.hash.slice(1)}"`);
    return url.href.startsWith(base) && files.has(file) && hasAnchor;
  };
  // A host shows its 404 page at any depth, so that page cannot have relative links.
  pages.delete('404.html');
  const broken = [...pages].flatMap(([page, html]) =>
    [...new Set(Array.from(html.matchAll(/<\w[^<>]* (?:href|src)="([^"]*)"/g), ([, href]) => href))]
      .filter((href) => !leads(page, href))
      .map((href) => `${page}: ${href}`),
  );
  expect(broken).toEqual([]);
});

test('the home page leads to the guides, the reference and the pages that use a GPU', async ({ page }) => {
  const problems = [];
  page.on('pageerror', ({ message }) => problems.push(message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  await page.addInitScript(() => Object.defineProperty(navigator, 'gpu', { value: undefined }));
  for (const [link, heading] of [
    ['Get started', /Install/],
    ['Reference', /Reference/],
    ['Parity', /Parity/],
    ['Benchmark', /benchmark/i],
    ['A crowd', /crowd/i],
  ]) {
    await page.goto('./');
    await page.getByText(link, { exact: true }).first().click();
    await expect(page.locator('h1')).toHaveText(heading);
  }
  expect(problems).toEqual([]);
});

test('the manual fits a phone', async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 664 });
  for (const path of ['./', 'docs/migrating.html', 'reference/math/ray.html', 'reference/compute.html']) {
    await page.goto(path);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), path).toBe(390);
  }
});
