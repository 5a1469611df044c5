// A stand-in for a device, on which the runtime compiles its kernels from edited source.

import { COMPUTE_STAGE, COPY_DST, UNIFORM } from '../../src/compute/flags.ts';
import { DEFAULT_SEED } from '../../parity/runner/defaults.ts';
import type { Operation } from '../../parity/runner/operation.ts';

/** As many as the tests give each check under each setting: two rounds, of which the second has a countBuffer. */
const CASES = 1024;
/** A wrong count can make an operation try a piece again for ever. No check makes this many encoders. */
const MOST_ENCODERS = 100;

/** Edited source may declare this, which holds the number that a check is run with. */
export const MUTANT_UNIFORM = '@group(1) @binding(0) var<uniform> _mutant: u32;';

export interface Setting {
  readonly hardware: boolean;
  readonly subgroups: boolean;
}

/** Gives what a check finds wrong. It keeps its pipelines, and while it lives the device compiles none of them again. */
export type StandIn = (operation: Operation, mutant?: number) => Promise<readonly string[]>;

/** The runtime tunes the kernels for the kind of adapter that it is told of. */
export function standInFor(
  device: GPUDevice,
  { hardware, subgroups }: Setting,
  edit: (source: string) => string,
): StandIn {
  const buffer = device.createBuffer({ size: 4, usage: UNIFORM | COPY_DST });
  const layout = device.createBindGroupLayout({
    entries: [{ binding: 0, visibility: COMPUTE_STAGE, buffer: {} }],
  });
  const group = device.createBindGroup({ layout, entries: [{ binding: 0, resource: { buffer } }] });
  let encoders = 0;
  const own: Partial<GPUDevice> = {
    adapterInfo: { description: '', device: '', isFallbackAdapter: !hardware } as GPUAdapterInfo,
    features: new Set([...device.features].filter((name) => subgroups || name !== 'subgroups')),
    // A promise of the real device would keep each stand-in's pipelines for as long as that lives.
    lost: new Promise(() => {}),
    createShaderModule: (descriptor) =>
      device.createShaderModule({ ...descriptor, code: edit(descriptor.code) }),
    createPipelineLayout: ({ bindGroupLayouts }) =>
      device.createPipelineLayout({ bindGroupLayouts: [...bindGroupLayouts, layout] }),
    createCommandEncoder() {
      if (++encoders > MOST_ENCODERS) throw new Error('it never finishes');
      const encoder = device.createCommandEncoder();
      return Object.assign(encoder, {
        beginComputePass(this: GPUCommandEncoder) {
          const pass = (Object.getPrototypeOf(this) as GPUCommandEncoder).beginComputePass.call(this);
          pass.setBindGroup(1, group);
          return pass;
        },
      });
    },
  };
  const get = (_: object, name: string): unknown => {
    const member: unknown = Reflect.get(name in own ? own : device, name);
    return typeof member === 'function' ? member.bind(device) : member;
  };
  const standIn = new Proxy<GPUDevice>({} as GPUDevice, { get });
  return (operation, mutant = 0) => {
    encoders = 0;
    device.queue.writeBuffer(buffer, 0, Uint32Array.of(mutant));
    return operation.check(standIn, DEFAULT_SEED, CASES).catch((error: unknown) => [String(error)]);
  };
}
