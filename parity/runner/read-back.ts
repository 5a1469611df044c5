import { catchErrors } from '../../src/compute/errors.ts';
import { COPY_DST, MAP_MODE_READ, MAP_READ } from '../../src/compute/flags.ts';

/** The bytes of a buffer, once all that has been submitted has run. */
export async function readBack(device: GPUDevice, buffer: GPUBuffer): Promise<ArrayBuffer> {
  const readback = device.createBuffer({ size: buffer.size, usage: MAP_READ | COPY_DST });
  try {
    await submitChecked(device, (encoder) => encoder.copyBufferToBuffer(buffer, 0, readback, 0, buffer.size));
    await readback.mapAsync(MAP_MODE_READ);
    return readback.getMappedRange().slice(0);
  } finally {
    readback.destroy();
  }
}

/** Records and submits, and rejects on any error that the device reports. */
export async function submitChecked(
  device: GPUDevice,
  record: (encoder: GPUCommandEncoder) => void,
): Promise<void> {
  const [, scoped] = catchErrors(device, () => {
    const encoder = device.createCommandEncoder();
    record(encoder);
    device.queue.submit([encoder.finish()]);
  });
  const error = await scoped;
  if (error) throw new Error(error.message);
}
