import { expect, test } from 'vitest';
import { requestAdapter } from 'twinmath/node';
import { tunedFor } from '../../tests/support/tuned.ts';
import { formatReport } from './report.ts';
import { runBenchmark } from './run.ts';

/** Adapters with no optional feature. `changes` alter their devices in turn, from the first part's on. */
function plainAdapters(changes) {
  let made = 0;
  return async () => {
    const adapter = await requestAdapter();
    const change = changes[made++ - 1] ?? ((device) => device);
    const requestDevice = async (descriptor) => change(await adapter.requestDevice(descriptor));
    return { info: adapter.info, features: new Set(), requestDevice };
  };
}

test('the run goes on after a part that fails, and ends at a lost device', async () => {
  const adapters = plainAdapters([
    (device) =>
      Object.assign(device, { createComputePipeline: () => expect.unreachable('It does not compile.') }),
    (device) => tunedFor(device, { hardware: true }),
    (device) => (device.destroy(), device),
  ]);
  const plan = { parts: ['raycast', 'map', 'cull', 'sweep'], count: 20_000, host: 'a test' };
  const report = await runBenchmark(adapters, plan, () => {});
  expect(report.sections.map(({ state }) => state)).toEqual(['failed', 'done', 'failed', 'waiting']);

  const text = formatReport(report);
  expect(text).toContain('- Clock: the wall clock, since the adapter has no timestamp queries.');
  expect(text).toMatch(/\| quatNormalize +\| [\d.]+ +\| [\d.]+ \((meets|MISSES) 0\.8\)/);
  expect(text).toMatch(/> This part failed\. The device was lost\.[^]*> This part did not run\.\n$/);
});
