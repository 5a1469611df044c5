/** How long to wait for word of a loss, which can come after the failure that it caused. */
const LOSS_DELAY_MS = 250;

export class DeviceLost extends Error {}

/**
 * Lends `use` a new device with default limits, and with those of the features that the adapter has. Destroying it
 * afterwards frees all that was made on it. A loss or a lack of memory is thrown in place of whatever it broke.
 */
export async function withDevice<Result>(
  adapter: GPUAdapter,
  features: readonly GPUFeatureName[],
  use: (device: GPUDevice) => Promise<Result>,
): Promise<Result> {
  const device = await adapter.requestDevice({
    requiredFeatures: features.filter((name) => adapter.features.has(name)),
  });
  device.pushErrorScope('out-of-memory');
  try {
    return await use(device);
  } catch (cause) {
    const delay = new Promise<undefined>((resolve) => setTimeout(resolve, LOSS_DELAY_MS));
    const loss = await Promise.race([device.lost, delay]);
    if (loss) throw new DeviceLost(`The device was lost. ${loss.message}`, { cause });
    const lack = await device.popErrorScope();
    if (lack)
      throw new Error(`The GPU has too little memory for this many elements. ${lack.message}`, { cause });
    throw cause;
  } finally {
    device.destroy();
  }
}
