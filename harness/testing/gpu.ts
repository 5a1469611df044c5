// What tests share for GPU work. No adapter is a failure, never a skip.

import { type Compute, createCompute } from 'twinmath/compute';
import { requestDevice } from 'twinmath/node';
import { readBack, submitChecked } from '../../parity/read-back.ts';
import { COPY_DST, COPY_SRC, STORAGE } from '../../src/compute/flags.ts';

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
export function submit(record: (encoder: GPUCommandEncoder) => void): Promise<void> {
  return submitChecked(device, record);
}

export function readBuffer(buffer: GPUBuffer): Promise<ArrayBuffer> {
  return readBack(device, buffer);
}
