import { expect, test } from '@playwright/test';

for (const address of ['parity/', 'benchmark/']) {
  test(`${address} leads back to the site, and says so where there is no WebGPU`, async ({
    page,
    baseURL,
  }) => {
    await page.addInitScript(() => Object.defineProperty(navigator, 'gpu', { value: undefined }));
    await page.goto(address);
    await expect(page.getByRole('status')).toContainText('This page needs WebGPU', { timeout: 60_000 });
    await expect(page.getByRole('button', { name: 'Run', exact: true })).toBeDisabled();

    const links = await page.locator('nav a').evaluateAll((all) => all.map(({ href }) => href));
    const pages = ['', 'docs/installing.html', 'reference/', 'demo/', 'parity/', 'benchmark/'];
    expect(links).toEqual(expect.arrayContaining(pages.map((path) => baseURL + path)));
  });
}
