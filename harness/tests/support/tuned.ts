/** Makes the device tell the runtime that its adapter is of that kind, so that everything on it is tuned that way. */
export function tunedFor(device: GPUDevice, { hardware }: { hardware: boolean }): GPUDevice {
  const value = { vendor: '', architecture: '', device: '', description: '', isFallbackAdapter: !hardware };
  return Object.defineProperty(device, 'adapterInfo', { value, configurable: true });
}
