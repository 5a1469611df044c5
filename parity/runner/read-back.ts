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

/** Records and submits, and rejects on a validation error. */
export async function submitChecked(
  device: GPUDevice,
  record: (encoder: GPUCommandEncoder) => void,
): Promise<void> {
  const encoder = device.createCommandEncoder();
  let scope: Promise<GPUError | null>;
  device.pushErrorScope('validation');
  try {
    record(encoder);
    device.queue.submit([encoder.finish()]);
  } finally {
    scope = device.popErrorScope();
  }
  const error = await scope;
  if (error) throw new Error(error.message);
}
