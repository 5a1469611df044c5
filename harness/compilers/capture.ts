// Collects the shaders that hardware would get, by running the operations' parity checks on a device that claims to be
// hardware. They must really run, since some pipelines are made only after a readback.

import type { Operation } from '../../parity/runner/operation.ts';
import { operations } from '../../parity/operations.generated.ts';
import { HARDWARE } from '../../src/compute/tuning.ts';
import { createCompute } from '../../src/entries/compute.ts';
import { mat4Multiply } from '../../src/wgsl/index.ts';
import { deviceFor } from '../tests/support/settings.ts';
import type { Shader } from './shader.ts';

/** Two rounds of a check, of which the second has a `countBuffer`. */
const CASES = 1024;

export type Check = Pick<Operation, 'name' | 'check'>;

/** What `map` adds to a function shows most on one that loads much and computes little. */
const MAP_OF_MATRICES: Check = {
  name: 'map of mat4Multiply',
  async check(device) {
    const matrices = new Float32Array(32);
    await createCompute(device).map(mat4Multiply, [matrices, matrices]);
    return [];
  },
};

export const CHECKS: readonly Check[] = [...operations, MAP_OF_MATRICES];

/** The kernel that a shader of the runtime calls. A check's own shader, which stands for a user's, has none. */
const KERNEL = /fn _main\(.*\n\s*_(\w+)\(/;

const usesSubgroups = (code: string): boolean => code.includes('enable subgroups');

/** Each distinct compute shader of the checks. `withoutSubgroups` adds those that a device without them gets. */
export async function captureKernels(checks: readonly Check[], withoutSubgroups: boolean): Promise<Shader[]> {
  const device = await deviceFor({ hardware: true, subgroups: true });
  const createShaderModule = device.createShaderModule.bind(device);
  let modules: GPUShaderModuleDescriptor[] = [];
  device.createShaderModule = (descriptor) => {
    if (descriptor.code.includes('@compute')) modules.push(descriptor);
    return createShaderModule(descriptor);
  };

  const shaders = new Map<string, Shader>();
  async function capture(check: Check, subgroups: boolean): Promise<void> {
    Object.assign(HARDWARE, { subgroups });
    modules = [];
    const problems = await check.check(device, 1, CASES);
    if (problems.length > 0) throw new Error(`The parity check ${check.name} fails: ${problems[0]}`);
    for (const { code, label } of modules) {
      if (shaders.has(code)) continue;
      const operation = label?.replace('twinmath ', '') ?? check.name;
      const name = KERNEL.exec(code)?.[1] ?? 'a user’s shader';
      shaders.set(code, {
        name,
        operation,
        code,
        subgroups: subgroups && (usesSubgroups(code) || undefined),
      });
    }
  }
  for (const check of checks) {
    await capture(check, true);
    if (withoutSubgroups && modules.some(({ code }) => usesSubgroups(code))) await capture(check, false);
  }
  Object.assign(HARDWARE, { subgroups: true });
  device.destroy();
  return [...shaders.values()];
}
