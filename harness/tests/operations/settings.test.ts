// Every operation's parity check, under each way that a device can make the kernels differ.

import { operations } from 'twinmath/parity';
import { afterAll, describe, expect, test } from 'vitest';
import { resolveTuning, SOFTWARE } from '../../../src/compute/tuning.ts';
import { deviceFor, SETTINGS } from '../support/settings.ts';

// A software adapter uses subgroups only if it is asked to. Here it is the device's features that decide.
Object.assign(SOFTWARE, { subgroups: true });

describe.each(SETTINGS)('$name', async (setting) => {
  const device = await deviceFor(setting);
  afterAll(() => device.destroy());

  test('is what the kernels get', () => {
    expect(resolveTuning('test', device, {})).toMatchObject({
      striped: setting.hardware,
      subgroups: setting.subgroups,
    });
    expect(device.features.has('core-features-and-limits')).toBe(!setting.compatibility);
  });

  test.each(operations)('$name', async (operation) => {
    expect(await operation.check(device, 1, 1024)).toEqual([]);
  });
});
