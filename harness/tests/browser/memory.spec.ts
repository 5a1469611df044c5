// Chromium allows a page 125 Wasm memories.

import { expect, test } from '@playwright/test';

/** A fresh page, and a way to call the probe's functions in it. */
async function probeIn(browser) {
  const page = await browser.newPage();
  await page.goto('/harness/tests/browser/blank.html');
  return (name, ...args) =>
    page.evaluate(
      async ([url, chosen, given]) => (await import(url))[chosen](...given),
      ['/harness/tests/browser/memory-probe.ts', name, args],
    );
}

function expectAgreement(actual, expected) {
  for (const [name, numbers] of Object.entries(expected.results)) {
    expect(actual.results[name], name).toHaveLength(numbers.length);
    const differs = (x, i) => !(Math.abs(actual.results[name][i] - x) <= 1e-4 * Math.max(1, Math.abs(x)));
    expect(numbers.filter(differs), name).toEqual([]);
  }
}

test('1,000 live scenes and 1,000 live trees all run on SIMD', async ({ browser }) => {
  const call = await probeIn(browser);
  expect(await call('holdStructures', 1000)).toEqual({ scenes: 1000, trees: 1000 });
});

test('every call is right when no memory is to be had, or when arenas have them all', async ({ browser }) => {
  const expected = await (await probeIn(browser))('runSamples');

  const withArenas = await probeIn(browser);
  expect(await withArenas('holdArenas', 200)).toEqual([-2, -2, -2]);
  const crowded = await withArenas('runSamples');
  expectAgreement(crowded, expected);
  expect(crowded.kernelCalls).toBeGreaterThan(0);

  const withNone = await probeIn(browser);
  await withNone('takeEveryMemory');
  const refused = await withNone('runSamples');
  expectAgreement(refused, expected);
  expect(refused.kernelCalls).toBe(0);
});
