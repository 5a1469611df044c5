import { readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { reportPage } from '../../../parity/report/page.ts';
import { runInPage } from '../../tests/parity/stacks.ts';

const SLOW = { timeout: 60_000 };
const button = (page, name) => page.getByRole('button', { name, exact: true });
const verdict = (page) => page.locator('.summary h2');
const notRun = (page) => page.getByRole('list', { name: 'Not run' }).getByRole('listitem');

async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return readFileSync(await download.path(), 'utf8');
}

/** Expects both downloads to have these rows and these names that have not run, and the page's own verdict. */
async function expectOpenDownloads(page, ran, waiting) {
  const json = JSON.parse(await downloaded(page, 'JSON'));
  expect(json).toMatchObject({ passed: false, results: ran.map((name) => ({ name })), notRun: waiting });
  const file = await page.context().newPage();
  await file.setContent(await downloaded(page, 'Download report'));
  await expect(file.locator('.summary.open')).toHaveText(await page.locator('.summary').textContent());
  await expect(file.getByRole('heading', { level: 3 })).toHaveText(ran);
  await expect(notRun(file)).toHaveText(waiting);
  await file.close();
}

test('the page runs what the filter picks, plots it and offers what it shows', async ({ page }) => {
  const report = await runInPage(page, { seed: 7, cases: 256, filter: 'vec3Cross, floatToHalf' });
  expect(report).toMatchObject({ passed: true, seed: 7, cases: 256 });
  await expect(verdict(page)).toHaveText('2 of 2 agree');
  await expect(page.getByRole('img')).toHaveCount(2);
  await expect(page.getByText(report.results[0].reason)).toBeVisible();

  await page.getByLabel('Filter').fill('vec3Cross');
  await expect(page.getByRole('heading', { level: 3 })).toHaveText(['vec3Cross']);
  await expect(verdict(page)).toHaveText('1 of 1 agree');

  const results = report.results.filter(({ name }) => name === 'vec3Cross');
  expect(await downloaded(page, 'Download report')).toBe(reportPage({ ...report, results }));
  expect(JSON.parse(await downloaded(page, 'JSON'))).toEqual({ ...report, results });

  const name = '<img src=x onerror="document.title = 1">';
  await page.setContent(
    reportPage({ ...report, results: [{ ...report.results[0], name, reason: `</p>${name}` }] }),
  );
  await expect(page.getByRole('heading', { level: 3 })).toHaveText(name);
  await expect(page.locator('img')).toHaveCount(0);
});

test('no green verdict stands over what has not run', async ({ page }) => {
  await runInPage(page, { seed: 1, cases: 16, filter: 'quatConjugate' });
  const green = page.locator('.summary.pass');
  await expect(green).toBeVisible();

  await page.getByLabel('Filter').fill('mat2');
  await expect(verdict(page)).toHaveText(/^(\d+) of \1 have not run$/);
  await expect(notRun(page).first()).toContainText('mat2');
  await expect(page.getByRole('heading', { level: 3 })).toHaveCount(0);
  await expect(green).toHaveCount(0);

  await page.getByLabel('Filter').fill('quatConjugate vec2Add');
  await expect(verdict(page)).toHaveText('1 of 2 has not run');
  await expect(notRun(page)).toHaveText(['vec2Add']);
  await expectOpenDownloads(page, ['quatConjugate'], ['vec2Add']);
  await expect(green).toHaveCount(0);

  await page.getByLabel('Filter').fill('quatConjugate zzzz');
  await expect(green).toHaveCount(0);
});

test('a double click starts a run, and Stop ends it and says what ran', async ({ page }) => {
  // With this many cases, the operation would run for hours, and it heeds no signal.
  await page.goto('parity/?filter=vec2Add,prefixSum&cases=1000000000');
  await button(page, 'Run').dblclick({ delay: 50 });
  await expect(page.getByRole('status')).toHaveText('Compiling the first shaders…');
  await expect(button(page, 'Stop')).toBeEnabled();
  await expect.poll(() => page.workers().length).toBe(1);

  // The answer is there in the very next task, whatever the run is doing.
  const said = await page.evaluate(async () => {
    document.querySelector('#stop').click();
    await new Promise((resolve) => setTimeout(resolve));
    return document.querySelector('#status').textContent;
  });
  expect(said).toMatch(
    /^The run of "vec2Add,prefixSum" was stopped: 0 of 2 ran on .*\. The other 2 did not run\.$/,
  );
  await expect(notRun(page)).toHaveText(['vec2Add', 'prefixSum']);
  await expectOpenDownloads(page, [], ['vec2Add', 'prefixSum']);
  await expect.poll(() => page.workers().length, SLOW).toBe(0);

  await page.getByLabel('Filter').fill('vec2Add');
  await page.getByLabel('Cases', { exact: true }).fill('16');
  await button(page, 'Run').click();
  await expect(verdict(page)).toHaveText('1 of 1 agree', SLOW);
});

test('a run that is stopped halfway offers the rows that it has', async ({ page }) => {
  await page.goto('parity/?filter=vec2Add,prefixSum&cases=16');
  await expect(button(page, 'Download report')).toBeDisabled();
  // Stop is pressed from within the page, before a second result can arrive.
  await page.locator('#passed').evaluate((list) => {
    new MutationObserver(() => document.querySelector('#stop').click()).observe(list, { childList: true });
  });
  await button(page, 'Run').click();
  await expect(page.getByRole('status')).toContainText('was stopped: 1 of 2 ran', SLOW);
  await expectOpenDownloads(page, ['vec2Add'], ['prefixSum']);
});

test('a mistyped term among good ones is named, and nothing runs until it is mended', async ({ page }) => {
  await page.goto('parity/?filter=vec2Add, qaut, <b>nothing');
  await expect(page.getByRole('alert')).toHaveText(
    'No function matches "qaut". Did you mean quat? No function matches "<b>nothing".',
    SLOW,
  );
  await expect(button(page, 'Run')).toBeDisabled();
  await page.getByLabel('Filter').press('Enter');
  await expect(page.getByRole('status')).toContainText('Ready');

  await page.getByLabel('Filter').fill('vec2Add, quat');
  await expect(page.getByRole('alert')).toBeEmpty();
  await expect(button(page, 'Run')).toBeEnabled();
});
