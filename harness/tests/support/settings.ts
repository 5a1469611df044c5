// Devices on which the kernels take each of their forms, whatever the adapter is.

import { requestAdapter } from 'twinmath/node';

export interface Setting {
  readonly name: string;
  /** Whether the kernels are tuned as for hardware. */
  readonly hardware: boolean;
  readonly subgroups: boolean;
  readonly compatibility?: boolean;
}

export const SETTINGS: readonly Setting[] = [
  { name: 'software settings', hardware: false, subgroups: false },
  { name: 'software settings with subgroups', hardware: false, subgroups: true },
  { name: 'hardware settings', hardware: true, subgroups: false },
  { name: 'hardware settings with subgroups', hardware: true, subgroups: true },
  { name: 'compatibility mode', hardware: true, subgroups: false, compatibility: true },
];

/** The device tells the runtime that its adapter is of the setting's kind, so everything on it is tuned that way. */
export async function deviceFor({
  hardware,
  subgroups,
  compatibility,
}: Omit<Setting, 'name'>): Promise<GPUDevice> {
  const adapter = await requestAdapter(compatibility ? { featureLevel: 'compatibility' } : {});
  const device = await adapter.requestDevice({ requiredFeatures: subgroups ? ['subgroups'] : [] });
  const value = { vendor: '', architecture: '', device: '', description: '', isFallbackAdapter: !hardware };
  return Object.defineProperty(device, 'adapterInfo', { value });
}
