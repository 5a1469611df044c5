// Devices on which the kernels take each of their forms, whatever the adapter is.

import { requestAdapter } from 'twinmath/node';
import { tunedFor } from './tuned.ts';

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

export async function deviceFor({
  hardware,
  subgroups,
  compatibility,
}: Omit<Setting, 'name'>): Promise<GPUDevice> {
  const adapter = await requestAdapter(compatibility ? { featureLevel: 'compatibility' } : {});
  const device = await adapter.requestDevice({ requiredFeatures: subgroups ? ['subgroups'] : [] });
  return tunedFor(device, { hardware });
}
