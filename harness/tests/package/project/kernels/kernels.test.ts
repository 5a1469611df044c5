// It runs in this repository, and in a project that has installed the package.

import { requestDevice } from 'twinmath/node';
import { assertParity } from 'twinmath/parity';
import { afterAll, expect, test } from 'vitest';
import { blur } from './blur.parity.ts';
import { histogram } from './histogram.parity.ts';
import { particleStep } from './particles.parity.ts';
import { planted } from './planted.parity.ts';

const device = await requestDevice();
afterAll(() => device.destroy());

test('the three kernels agree with their references', async () => {
  const { results } = await assertParity(device, [particleStep, blur, histogram], { cases: 1024 });
  expect(results.map(({ cases }) => cases > 500)).toEqual([true, true, true]);
});

test('each fails where its bug is', async () => {
  await expect(assertParity(device, planted, { cases: 128 })).rejects.toThrow(
    /in particles\[0]\.age[^]*blurred\(\d+, 0\)\[0] still holds poison[^]*in bins\[0][^]*0 of 3 agree/,
  );
});
