import { expect, test } from '@playwright/test';

/** A tram leaves the middle of the view at about 15 seconds, and there are cuts at 16 and 24. */
const TIMES = [13.8, 14.4, 15, 15.6, 16, 16.2, 16.4, 24];
/** At street level, once the history has had two frames since a cut. */
const SETTLED = [15, 15.6, 16.4];

test.describe('the city demo', { tag: '@scene' }, () => {
  for (const depth of ['WebGPU', 'ReverseZ']) {
    test(`draws the same pixels with and without occlusion on every frame, with ${depth} depth`, async ({
      page,
    }) => {
      await page.goto('/harness/tests/browser/blank.html');
      const { count, frames } = await page.evaluate(
        async ([direction, times]) => {
          const { createOffscreen } = await import('/harness/site/demo/city/offscreen.ts');
          const world = (await import('/harness/site/demo/city/world.ts')).createWorld();
          const device = await (await navigator.gpu.requestAdapter()).requestDevice();
          const shoot = createOffscreen(device, world, 'rgba8unorm', direction, [320, 181]);
          const results = [];
          for (const time of times) {
            const on = await shoot({ time, occlusion: true });
            const off = await shoot({ time, occlusion: false });
            const differing = on.pixels.filter((pixel, i) => pixel !== off.pixels[i]).length;
            const share = (on.early + on.late) / off.early;
            results.push({ time, differing, share, late: on.late, colors: new Set(on.pixels).size });
          }
          return { count: world.scene.count, frames: results };
        },
        [depth, TIMES],
      );
      expect(count).toBeGreaterThanOrEqual(200_000);
      for (const { time, differing, share, colors } of frames) {
        expect(differing, `pixels that differ at ${time} s`).toBe(0);
        expect(colors).toBeGreaterThan(30);
        if (SETTLED.includes(time)) expect(share, `the share drawn at ${time} s`).toBeLessThanOrEqual(0.1);
      }
      // The tram uncovers the street, which only the late phase can draw.
      expect(frames.find(({ time }) => time === 15.6).late).toBeGreaterThan(50);
    });
  }
});
