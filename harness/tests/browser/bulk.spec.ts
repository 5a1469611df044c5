import { expect, test } from '@playwright/test';
import * as bounds from '../../../src/operations/bounds/cpu/simd.generated.ts';
import * as cull from '../../../src/operations/cull/cpu/simd.generated.ts';
import * as map from '../../../src/operations/map/cpu/simd.generated.ts';
import * as raycast from '../../../src/operations/raycast/cpu/simd.generated.ts';
import { onLoops } from '../../build/on-loops.generated.ts';
import * as signatures from '../../../src/arrays/signatures.generated.ts';

const KERNELS = Object.keys({ ...bounds, ...cull, ...map, ...raycast }).filter(
  (name) => !name.endsWith('Shorts') && !(name in onLoops),
);
const QUERY = new URLSearchParams(
  KERNELS.filter((name) => name in signatures).map((name) => ['mirror', name]),
).toString();
const PROBE = '/harness/tests/browser/bulk-probe.ts';
const STRICT = "default-src 'none'; script-src 'self'; worker-src 'self'; img-src data:";

/** Loads the probe under a policy. The browser starts it, since a script that a test evaluates is exempt. */
async function probe(browser, where, policy) {
  const page = await browser.newPage();
  // A worker takes its policy from its own response.
  await page.route(/blank\.html|bulk-probe\.ts/, async (route) => {
    const response = await route.fetch();
    await route.fulfill({
      response,
      headers: { ...response.headers(), ...(policy && { 'content-security-policy': policy }) },
    });
  });
  await page.goto(`/harness/tests/browser/blank.html?${QUERY}`);
  const result = await page.evaluate(
    ([inWorker, url]) =>
      new Promise((resolve, reject) => {
        const source = inWorker ? new Worker(url + location.search, { type: 'module' }) : window;
        source.addEventListener('message', ({ data }) => resolve(data));
        source.addEventListener(
          'error',
          ({ message }) => reject(new Error(message ?? 'The probe did not load')),
          true,
        );
        if (!inWorker)
          document.head.append(Object.assign(document.createElement('script'), { type: 'module', src: url }));
      }),
    [where === 'worker', PROBE],
  );
  await page.close();
  return result;
}

for (const where of ['page', 'worker']) {
  test(`in a ${where}, bulk runs on Wasm straight after import, and gives the same answers where Wasm is forbidden`, async ({
    browser,
  }) => {
    const open = await probe(browser, where);
    expect(open.kernelsRun.toSorted()).toEqual(KERNELS.toSorted());
    expect(open.rejected).toEqual([]);
    for (const [name, values] of Object.entries(open.exact))
      expect(new Set(values).size, name).toBeGreaterThan(5);

    const strict = await probe(browser, where, STRICT);
    expect(strict).toEqual({ allowed: false, kernelsRun: [], exact: open.exact, rejected: [] });
  });
}
