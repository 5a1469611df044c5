import { expect, test } from '@playwright/test';
import { read, sourcesIn } from '../../build/generate/files.ts';
import { serveSite } from '../serve.ts';

const { version } = JSON.parse(read('package.json'));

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
  expect(problems.filter((text) => !text.includes('needs WebGPU'))).toEqual([]);
});

test('the top bar of the manual, and that of the other pages, leads to the changelog', async ({ page }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, 'gpu', { value: undefined }));
  for (const path of ['./', 'reference/math/ray.html', 'demo/room.html', 'parity/']) {
    await page.goto(path);
    await page.locator('.VPNavBar, .site-nav').getByRole('link', { name: 'Changelog' }).click();
    await expect(page.getByRole('heading', { name: version, level: 2 })).toBeVisible();
  }
});

test('the steps to install are one block, which says that the package is not published', async ({ page }) => {
  for (const path of ['./', 'docs/installing.html']) {
    await page.goto(path);
    await expect(page.locator('.vp-doc')).toContainText('not published');
    await expect(page.locator('.vp-doc')).not.toContainText(/this repository/i);
    await expect(page.locator('.vp-doc pre').first()).toHaveText(
      new RegExp(`npm pack[^]+npm install \\S+/twinmath-${version}.tgz`),
    );
  }
});

for (const base of ['/', '/some/sub/path/'])
  test(`under ${base}, a missing page at any depth says so, and leads back`, async ({ page }) => {
    const server = await serveSite(base);
    try {
      const [root] = server.resolvedUrls.local;
      for (const path of ['nope', 'docs/nope.html', 'docs/', 'reference/math/a/b/nope.html?c#d']) {
        expect((await page.goto(root + path)).status()).toBe(404);
        await expect(page.locator('h1')).toHaveText('Page not found');
        await expect(page.getByRole('link', { name: 'Home' })).toHaveJSProperty('href', root);
      }
      for (const href of await page.getByRole('link').evaluateAll((links) => links.map((link) => link.href)))
        await expect(await page.request.get(href)).toBeOK();
    } finally {
      await server.close();
    }
  });
