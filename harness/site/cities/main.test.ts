import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { countMismatches } from './reference.ts';

/** Runs it as in a container, where XDG_RUNTIME_DIR is unset. */
const start = (env) =>
  spawnSync(process.execPath, ['--import', 'tsx', 'harness/site/cities/main.ts'], {
    encoding: 'utf8',
    env: { ...process.env, XDG_RUNTIME_DIR: undefined, ...env },
  });

test('the cities agree on both paths, with no error or warning', () => {
  const { status, stdout, stderr } = start();
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout).not.toMatch(/error|warning/i);
  expect(stdout).toMatch(/135,233 cities[^]*Adapter: [^]*WebGPU mismatches[^]*\n0 mismatches/);
});

test('without an adapter it says why, and runs the CPU path', () => {
  // Only Vulkan can be hidden this way; elsewhere the machine's GPU is still found.
  const said = process.platform === 'linux' ? /CPU path alone\. No WebGPU adapter/ : /Adapter: /;
  const { status, stdout: output } = start({ VK_DRIVER_FILES: 'none.json' });
  expect(status).toBe(0);
  expect(output).toMatch(said);
  expect(output).toMatch(/SIMD mismatches[^]*\n0 mismatches/);
});

test('the check notices each kind of wrong answer', () => {
  const reference = { centers: new Float64Array(9), margins: Float64Array.of(0, -1000, 5) };
  const count = (visible, x = 0) =>
    countMismatches(reference, { spheres: new Float32Array(12).fill(x, 0, 1), visible });
  expect([count([0, 2]), count([2]), count([0, 1, 2]), count([0, 2], 10), count([2, 0])]).toEqual([
    0, 1, 1, 1, 2,
  ]);
});
