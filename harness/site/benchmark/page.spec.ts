import { readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';

const SLOW = { timeout: 120_000 };
const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const button = (page, name) => page.getByRole('button', { name, exact: true });

async function start(page, parts) {
  await page.goto('benchmark/');
  await expect(page.getByRole('status')).toContainText('Ready', SLOW);
  for (const box of await page.getByRole('checkbox').all())
    await box.setChecked(parts.includes(await box.getAttribute('value')));
  await page.getByLabel('Elements').selectOption('small');
  await button(page, 'Run').dblclick();
}

async function downloaded(page) {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button(page, 'Download report').click(),
  ]);
  expect(download.suggestedFilename()).toBe('twinmath-benchmark.md');
  return readFileSync(await download.path(), 'utf8');
}

test('the page runs the part that is chosen, and its report says what ran and where', async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 664 });
  await start(page, ['cull']);
  await expect(page.getByRole('status')).toHaveText(/^Finished .*: 1 of 1 part ran to the end\.$/, SLOW);
  const figures = await page.getByRole('cell').allTextContents();
  expect(figures).toHaveLength(8);
  for (const figure of figures) expect(Number.parseFloat(figure)).toBeGreaterThan(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

  const report = await downloaded(page);
  const { userAgent, features, software } = await page.evaluate(async () => {
    const adapter = await navigator.gpu.requestAdapter({ powerPreference: 'high-performance' });
    const software = adapter.info.isFallbackAdapter;
    return { userAgent: navigator.userAgent, features: [...adapter.features], software };
  });
  for (const text of [`twinmath ${version}`, userAgent, ...features, '100,000 spheres'])
    expect(report).toContain(text);
  expect(report).toMatch(new RegExp(`^- Adapter: .+ \\(${software ? 'software' : 'hardware'}\\)$`, 'm'));
  expect(report).toMatch(/^- Clock: (timestamp queries|the wall clock)/m);
  expect(report.match(/^## \w+/gm)).toEqual(['## cull']);
  expect(
    report
      .trim()
      .split('\n')
      .at(-1)
      .split(/ *\| */)
      .slice(1, -1),
  ).toEqual(figures);
  for (const text of [report, await page.locator('main').innerText()])
    expect(text.includes('not GPU speeds')).toBe(software);
});

test('Stop keeps the rows so far, and the report says what is missing', async ({ page }) => {
  await start(page, ['operations', 'sweep']);
  // Stop is pressed from within the page, so that even a fast GPU cannot finish first.
  await page.waitForFunction(
    () => document.querySelector('td') && (document.querySelector('#stop').click(), true),
    undefined,
    SLOW,
  );
  await expect(page.getByRole('status')).toHaveText('Stopped: 0 of 2 parts ran to the end.');
  await expect(button(page, 'Run')).toBeEnabled();
  for (const text of [await downloaded(page), await page.locator('main').innerText()])
    expect(text).toMatch(
      /boundsOfPoints[^]*This part was stopped before its end\.[^]*This part did not run\./,
    );

  // This run is stopped before its worker has said anything.
  await page.getByRole('checkbox', { name: 'operations' }).uncheck();
  await page.evaluate(() => ['#run', '#stop'].forEach((id) => document.querySelector(id).click()));
  await expect(page.getByRole('status')).toHaveText('Stopped: 0 of 1 part ran to the end.');
  for (const text of [await downloaded(page), await page.locator('main').innerText()]) {
    expect(text.match(/This part did not run\./g)).toHaveLength(1);
    expect(text).not.toContain('boundsOfPoints');
  }
});
