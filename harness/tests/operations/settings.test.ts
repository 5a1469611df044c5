// Every operation's parity check, under each way that a device can make the kernels differ.

import { operations } from 'twinmath/parity';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { HARDWARE, resolveTuning, SOFTWARE } from '../../../src/compute/tuning.ts';
import { settings } from '../parity/stacks.ts';
import { expectSoundLayouts } from '../support/layouts.ts';
import { deviceFor, SETTINGS } from '../support/settings.ts';
import { tunedFor } from '../support/tuned.ts';

// The time goes in compiling, and most kernels are the same with and without subgroups. Dawn compiles the same source
// only once for a device, so the settings share one wherever they can, and the defaults decide whether it uses subgroups.
const core = await deviceFor({ hardware: false, subgroups: true });
const compatible = await deviceFor({ hardware: true, subgroups: false, compatibility: true });
const defaults = [{ ...SOFTWARE }, { ...HARDWARE }];

const compiled = new Set();
const createShaderModule = core.createShaderModule.bind(core);
core.createShaderModule = (descriptor) => {
  compiled.add(descriptor.code);
  return createShaderModule(descriptor);
};

afterAll(() => {
  [SOFTWARE, HARDWARE].forEach((tuning, i) => Object.assign(tuning, defaults[i]));
  core.destroy();
  compatible.destroy();
});

describe.each(SETTINGS)('$name', (setting) => {
  const device = setting.compatibility ? compatible : core;
  beforeAll(() => {
    tunedFor(device, setting);
    // The device of compatibility mode lacks the feature, which must be enough to turn subgroups off.
    for (const tuning of [SOFTWARE, HARDWARE])
      Object.assign(tuning, { subgroups: setting.subgroups || device === compatible });
  });

  test('is what the kernels get', () => {
    expect(resolveTuning('test', device, {})).toMatchObject({
      striped: setting.hardware,
      subgroups: setting.subgroups,
    });
    expect(device.features.has('core-features-and-limits')).toBe(!setting.compatibility);
  });

  // This is also the parity suite's run of the operations on Dawn, so the adapter's own settings get every case.
  const isOwn = !setting.hardware && setting.subgroups === defaults[0].subgroups;
  const [seed, cases] = isOwn ? [settings.seed, settings.cases] : [1, 1024];
  test.each(operations)('$name', async (operation) => {
    expect(await operation.check(device, seed, cases)).toEqual([]);
  });
});

test('every module that they compiled has sound layouts', () => expectSoundLayouts(compiled));
