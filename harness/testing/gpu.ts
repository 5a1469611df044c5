// What tests share for GPU work. No adapter is a failure, never a skip.

import { type Compute, createCompute } from 'twinmath/compute';
import { requestDevice } from 'twinmath/node';
import { COPY_DST, COPY_SRC, MAP_MODE_READ, MAP_READ, STORAGE } from '../../src/compute/flags.ts';

export const device: GPUDevice = await requestDevice();
export const compute: Compute = createCompute(device);

/** A storage buffer that holds `data`, or that many zero bytes. */
export function bufferOf(data: ArrayBufferView | number, extraUsage = 0): GPUBuffer {
  const size = typeof data === 'number' ? data : data.byteLength;
  const buffer = device.createBuffer({ size, usage: STORAGE | COPY_SRC | COPY_DST | extraUsage });
  if (typeof data !== 'number') device.queue.writeBuffer(buffer, 0, data);
  return buffer;
}

/** Records and submits, and rejects on a validation error. */
export async function submit(record: (encoder: GPUCommandEncoder) => void): Promise<void> {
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

export async function readBuffer(buffer: GPUBuffer): Promise<ArrayBuffer> {
  const readback = device.createBuffer({ size: buffer.size, usage: MAP_READ | COPY_DST });
  await submit((encoder) => encoder.copyBufferToBuffer(buffer, 0, readback, 0, buffer.size));
  await readback.mapAsync(MAP_MODE_READ);
  const bytes = readback.getMappedRange().slice(0);
  readback.destroy();
  return bytes;
}
