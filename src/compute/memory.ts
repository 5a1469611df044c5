// The buffers that all the dispatchers and cullers of one device share.

import { COPY_DST, COPY_SRC, INDIRECT, STORAGE } from './flags.ts';
import { OwnedBuffers } from './owned.ts';
import { ParameterPool } from './parameters.ts';
import { Readbacks, sizeClass } from './readbacks.ts';

export class Memory {
  readonly buffers: OwnedBuffers;
  readonly parameters: ParameterPool;
  readonly readbacks: Readbacks;
  /** Buffers that hold a copy of some object's data, for as long as the object lives. */
  copies: WeakMap<object, GPUBuffer> = new WeakMap();
  /** Why the last buffer that could not be made failed. */
  failure: GPUError | undefined;
  /** The contexts that have not been destroyed. One that is only dropped still counts: its encoders may yet run. */
  users = 0;
  readonly #scratches = new Map<string, GPUBuffer>();
  readonly #mostBytes: number;

  constructor(device: GPUDevice) {
    this.buffers = new OwnedBuffers(device, (error) => this.#forget(error));
    this.parameters = new ParameterPool(device, this.buffers);
    this.readbacks = new Readbacks(this.buffers);
    this.#mostBytes = device.limits.maxBufferSize;
  }

  /**
   * Working memory for one call. Calls share it, since the GPU runs them one after another. A buffer that
   * is outgrown is not destroyed, since an encoder may still hold it.
   */
  scratch(name: string, bytes: number): GPUBuffer {
    let buffer = this.#scratches.get(name);
    if (!buffer || buffer.size < bytes) {
      const size = Math.min(sizeClass(bytes), this.#mostBytes);
      buffer = this.buffers.create(name, size, STORAGE | INDIRECT | COPY_SRC | COPY_DST);
      this.#scratches.set(name, buffer);
    }
    return buffer;
  }

  /** Lets go of every buffer that later calls would reuse, since one of them is invalid. */
  #forget(error: GPUError): void {
    this.failure = error;
    this.#scratches.clear();
    this.copies = new WeakMap();
    this.parameters.forget();
    this.readbacks.forget();
  }
}
