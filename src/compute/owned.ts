import { catchErrors } from './errors.ts';

/** The buffers that the runtime has made, so that `destroy` can free them all. */
export class OwnedBuffers {
  readonly #device: GPUDevice;
  /**
   * Weak, because a buffer that we no longer need may be in commands that the caller has yet to submit. It
   * cannot be destroyed, but if we let go of it, WebGPU frees it after them.
   */
  readonly #all = new Set<WeakRef<GPUBuffer>>();
  readonly #collected = new FinalizationRegistry<WeakRef<GPUBuffer>>((ref) => this.#all.delete(ref));
  readonly #onFailure: (error: GPUError) => void;

  /** `onFailure` hears of each buffer that could not be made. It is invalid, and so is any submit that uses it. */
  constructor(device: GPUDevice, onFailure: (error: GPUError) => void) {
    this.#onFailure = onFailure;
    this.#device = device;
  }

  create(name: string, size: number, usage: number): GPUBuffer {
    const device = this.#device;
    const [buffer, error] = catchErrors(device, () =>
      device.createBuffer({ label: `twinmath ${name}`, size, usage }),
    );
    void error.then((found) => found && this.#onFailure(found));
    const ref = new WeakRef(buffer);
    this.#all.add(ref);
    this.#collected.register(buffer, ref);
    return buffer;
  }

  destroy(): void {
    for (const ref of this.#all) ref.deref()?.destroy();
    this.#all.clear();
  }
}
