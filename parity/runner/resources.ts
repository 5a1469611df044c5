import type { WordArray } from '../../src/arrays/packing.ts';
import { COPY_DST, COPY_SRC, STORAGE } from '../../src/compute/flags.ts';
import { POISON } from '../sides/side.ts';

/** The buffers, textures and dispatchers of one piece of work on a device. `withResources` destroys them afterwards. */
export class Resources {
  readonly device: GPUDevice;
  readonly #kept: { destroy(): unknown }[] = [];

  constructor(device: GPUDevice) {
    this.device = device;
  }

  /** Gives back what it is given, which is then destroyed with the rest. */
  keep<Made extends { destroy(): unknown }>(made: Made): Made {
    this.#kept.push(made);
    return made;
  }

  /** A buffer of that many zero bytes, which can be copied to and from. */
  buffer(size: number, usage = STORAGE): GPUBuffer {
    return this.keep(this.device.createBuffer({ size, usage: usage | COPY_SRC | COPY_DST }));
  }

  upload(data: WordArray, usage = STORAGE): GPUBuffer {
    const buffer = this.buffer(data.byteLength, usage);
    // Deno crashes on a write from an empty array.
    if (data.length > 0) this.device.queue.writeBuffer(buffer, 0, data);
    return buffer;
  }

  /** A buffer for an output, in which a word that is never written shows. */
  poisoned(words: number): GPUBuffer {
    return this.upload(new Uint32Array(words).fill(POISON));
  }

  destroy(): void {
    for (const made of this.#kept.splice(0).reverse()) made.destroy();
  }
}

export async function withResources<Result>(
  device: GPUDevice,
  use: (resources: Resources) => Promise<Result>,
): Promise<Result> {
  const resources = new Resources(device);
  try {
    return await use(resources);
  } finally {
    resources.destroy();
  }
}
