import { describe } from '../core/describe.ts';
import { COPY_DST, COPY_SRC, STORAGE } from './flags.ts';
import type { Pipeline } from './kernel.ts';
import { OwnedBuffers } from './owned.ts';
import { ParameterPool } from './parameters.ts';
import { Readbacks, sizeClass } from './readbacks.ts';

export function checkDevice(operation: string, device: GPUDevice): void {
  if (typeof device?.createComputePipeline !== 'function')
    throw new TypeError(`${operation}: device is ${describe(device)}; it must be a GPUDevice`);
}

/** Everything that one dispatcher has made on the caller's device. */
export class Context {
  readonly device: GPUDevice;
  /** Copied once, since each read of the device's own is a call into the implementation. */
  readonly limits: {
    readonly bindingWords: number;
    readonly bufferBytes: number;
    readonly storageBuffers: number;
    readonly workgroups: number;
  };
  readonly parameters: ParameterPool;
  readonly readbacks: Readbacks;
  /** By kernel, then by the way its streams are bound. */
  pipelines: WeakMap<object, Map<string, Pipeline>> = new WeakMap();
  /** Buffers that hold a copy of some object's data, for as long as the object lives. */
  copies: WeakMap<object, GPUBuffer> = new WeakMap();
  /** A running total, from which each piece of work learns how much it uploaded. */
  uploadedBytes = 0;
  private readonly buffers: OwnedBuffers;
  private readonly scratches = new Map<string, GPUBuffer>();
  /** Why no more work can be done, once that is so. */
  private ended: string | undefined;

  constructor(device: GPUDevice) {
    this.device = device;
    const { limits } = device;
    this.limits = {
      // Kernels index words with a u32, and some drivers with a signed byte offset.
      bindingWords: Math.min(limits.maxStorageBufferBindingSize, 2 ** 31) / 4,
      bufferBytes: limits.maxBufferSize,
      storageBuffers: limits.maxStorageBuffersPerShaderStage,
      workgroups: limits.maxComputeWorkgroupsPerDimension,
    };
    this.buffers = new OwnedBuffers(device);
    this.parameters = new ParameterPool(device, this.buffers);
    this.readbacks = new Readbacks(this.buffers);
    void device.lost.then(
      ({ reason, message }) => (this.ended ??= `the device was lost (${reason}): ${message}`),
    );
  }

  /** Throws if the device is lost or the dispatcher destroyed. */
  checkAlive(operation: string): void {
    if (this.ended) throw new Error(`${operation}: ${this.ended}`);
  }

  /** A buffer that lasts until `destroy`, or until nothing refers to it. */
  createBuffer(name: string, size: number, usage: number): GPUBuffer {
    return this.buffers.create(name, size, usage);
  }

  /**
   * Working memory for one call. Calls share it, since the GPU runs them one after another. A buffer that
   * is outgrown is not destroyed, since an encoder may still hold it.
   */
  scratch(name: string, bytes: number): GPUBuffer {
    let buffer = this.scratches.get(name);
    if (!buffer || buffer.size < bytes) {
      buffer = this.createBuffer(
        name,
        Math.min(sizeClass(bytes), this.limits.bufferBytes),
        STORAGE | COPY_SRC | COPY_DST,
      );
      this.scratches.set(name, buffer);
    }
    return buffer;
  }

  /** After a failure, any pipeline that was made for the call may be invalid, and if memory ran out, any buffer. */
  forgetAfterFailure(buffersToo: boolean): void {
    this.pipelines = new WeakMap();
    if (!buffersToo) return;
    this.scratches.clear();
    this.copies = new WeakMap();
    this.parameters.forget();
  }

  destroy(): void {
    this.ended ??= 'destroy() was called';
    this.buffers.destroy();
    this.forgetAfterFailure(true);
  }
}
