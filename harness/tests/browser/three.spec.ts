import { expect, test } from '@playwright/test';

async function probe(page, ...args) {
  const messages = [];
  page.on(
    'console',
    (message) => /cullInstancedMesh|error/i.test(message.text()) && messages.push(message.text()),
  );
  await page.goto('/harness/tests/browser/blank.html');
  const found = await page.evaluate(
    async ([url, given]) => (await import(url)).probe(...given),
    ['/harness/tests/browser/three-probe.ts', args],
  );
  expect(found.colors).toBeGreaterThan(50);
  expect(found.different).toBe(0);
  return { ...found, messages };
}

test('cullInstancedMesh leaves a multisampled canvas as it was', async ({ page }) => {
  const { counts, messages } = await probe(page, { antialias: true });
  expect(messages).toEqual([]);
  expect(counts[0]).toBeLessThan(300);
});

test('occlusion reads the depth of a canvas that is drawn to directly', async ({ page }) => {
  const frustum = await probe(page, {}, {}, true);
  const occluded = await probe(page, { antialias: true }, { occlusion: true }, true);
  expect(occluded.messages).toEqual([]);
  expect(occluded.counts[0]).toBeLessThan(frustum.counts[0] / 2);
});

test('on the WebGL fallback, cullInstancedMesh says that it cannot cull, and all is drawn', async ({
  page,
}) => {
  const { counts, messages } = await probe(page, { forceWebGL: true });
  expect(messages).toEqual([expect.stringContaining('the renderer has fallen back to WebGL')]);
  expect(counts).toBe(null);
});
