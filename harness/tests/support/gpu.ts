// What tests share for GPU work. No adapter is a failure, never a skip.

import { type Compute, createCompute } from 'twinmath/compute';
import { requestDevice } from 'twinmath/node';
import { readBack, submitChecked } from '../../../parity/runner/read-back.ts';
import { COPY_DST, COPY_SRC, STORAGE } from '../../../src/compute/flags.ts';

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

export interface Watched {
  readonly device: GPUDevice;
  /** How often each of the device's `create…` methods has been called. */
  readonly made: Record<string, number>;
  /** The buffers that have been made and not destroyed. */
  readonly alive: Set<GPUBuffer>;
}

/** The shared device, behind a stand-in that counts what is made on it and may report lower limits. */
export function watchDevice(limits: Partial<GPUSupportedLimits> = {}): Watched {
  const made: Record<string, number> = {};
  const alive = new Set<GPUBuffer>();
  function track(buffer: GPUBuffer): void {
    const destroy = buffer.destroy.bind(buffer);
    alive.add(buffer);
    buffer.destroy = () => {
      alive.delete(buffer);
      destroy();
    };
  }
  const get = (_: object, name: string): unknown => {
    if (name === 'limits')
      return new Proxy(limits, {
        get: (own, key): unknown => Reflect.get(own, key) ?? Reflect.get(device.limits, key),
      });
    const member: unknown = Reflect.get(device, name);
    if (typeof member !== 'function') return member;
    return (...args: unknown[]): unknown => {
      const result: unknown = member.apply(device, args);
      if (name.startsWith('create')) made[name] = (made[name] ?? 0) + 1;
      if (name === 'createBuffer') track(result as GPUBuffer);
      return result;
    };
  };
  return { device: new Proxy<GPUDevice>({} as GPUDevice, { get }), made, alive };
}
