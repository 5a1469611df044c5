import type { StructSchema } from '../layout/index.ts';
import { COPY_DST, COPY_SRC, MAP_READ, STORAGE } from './flags.ts';
import { ParameterPool } from './parameters.ts';

export interface Pipeline {
  readonly pipeline: GPUComputePipeline;
  readonly layout: GPUBindGroupLayout;
  readonly module: GPUShaderModule;
  readonly schema: StructSchema;
}

/** The power of two that holds `bytes`, so that sizes which creep upward make few buffers. */
function sizeClass(bytes: number): number {
  return 2 ** Math.max(16, Math.ceil(Math.log2(bytes)));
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
  /** By kernel, then by the way its streams are bound. */
  readonly pipelines = new Map<object, Map<string, Pipeline>>();
  private readonly buffers = new Set<GPUBuffer>();
  private readonly scratches = new Map<string, GPUBuffer>();
  private readonly idleReadbacks: GPUBuffer[] = [];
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
    this.parameters = new ParameterPool(device);
    void device.lost.then(
      ({ reason, message }) => (this.ended ??= `the device was lost (${reason}): ${message}`),
    );
  }

  /** Throws if the device is lost or the dispatcher destroyed. */
  checkAlive(operation: string): void {
    if (this.ended) throw new Error(`${operation}: ${this.ended}`);
  }

  createBuffer(name: string, size: number, usage: number): GPUBuffer {
    const buffer = this.device.createBuffer({ label: `twinmath ${name}`, size, usage });
    this.buffers.add(buffer);
    return buffer;
  }

  /**
   * Working memory for one call. Calls share it, since the GPU runs them one after another. A buffer that
   * is outgrown stays alive for the encoders that may still hold it.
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

  takeReadback(bytes: number): GPUBuffer {
    const size = sizeClass(bytes);
    const idle = this.idleReadbacks.findIndex((buffer) => buffer.size === size);
    return idle >= 0
      ? this.idleReadbacks.splice(idle, 1)[0]
      : this.createBuffer('readback', size, MAP_READ | COPY_DST);
  }

  returnReadback(buffer: GPUBuffer): void {
    this.idleReadbacks.push(buffer);
  }

  /** After a failure, any buffer or pipeline that was made for the call may be invalid. */
  forgetAfterFailure(): void {
    this.scratches.clear();
    this.pipelines.clear();
  }

  destroy(): void {
    this.ended ??= 'destroy() was called';
    for (const buffer of this.buffers) buffer.destroy();
    this.buffers.clear();
    this.pipelines.clear();
    this.parameters.destroy();
  }
}
