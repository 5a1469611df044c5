// A tree's copies on the GPU.
//
// An upload goes through the queue, so it would also reach searches that are recorded and not yet submitted, and the
// later pieces of a call on arrays. A refit therefore goes to a copy that none of those reads. WebGPU does not say
// whether an encoder has been submitted, so each encoder adds one to a count in the copy that it reads, and the counts
// are read back in the background. A copy is free again once its count has caught up.

import { packedStream } from '../../../compute/buffers.ts';
import type { Context } from '../../../compute/context.ts';
import { COPY_DST, COPY_SRC, MAP_MODE_READ, STORAGE } from '../../../compute/flags.ts';
import { bvhCountSubmit } from '../../../compute/kernels.generated.ts';
import { launch } from '../../../compute/launch.ts';
import { collectors, record } from '../../../compute/record.ts';
import { u32 } from '../../../layout/primitives.ts';
import type { Tree } from '../tree.ts';
import { Uploader } from './upload.ts';

/** A copy is let go after this many frames with a refit in which it was not used. */
const MOST_IDLE_FRAMES = 32;
/** The version of a buffer that holds nothing of use. Every tree's is higher. */
const NO_VERSION = 0;

class Copy {
  readonly buffer: GPUBuffer;
  /** The version of the tree that it holds. */
  version = NO_VERSION;
  /** The encoders that read it, how many there have been, and how many of them are known to have been submitted. */
  readonly encoders = new WeakSet<GPUCommandEncoder>();
  recorded = 0;
  submitted = 0;
  /** How many calls on arrays are searching it. */
  calls = 0;
  idleFrames = 0;

  constructor(buffer: GPUBuffer) {
    this.buffer = buffer;
  }

  get isFree(): boolean {
    return this.calls === 0 && this.submitted === this.recorded;
  }
}

export class TreeCopies {
  readonly #context: Context;
  readonly #tree: Tree;
  readonly #uploader: Uploader;
  /** Those for the caster's own searches, the latest first. */
  #copies: Copy[] = [];
  /** The one that users' shaders bind, once they have asked for it. */
  #bound: Copy | undefined;
  /** Whether an encoder writes to that one, after which there is no telling what it holds. */
  #isRecordedOver = false;
  #hasAsked = false;

  constructor(context: Context, tree: Tree) {
    this.#context = context;
    this.#tree = tree;
    this.#uploader = new Uploader(context, tree);
    this.#current('createBvhCaster');
  }

  /** The buffer that users' shaders bind. It is always the same one. */
  forShaders(operation: string): GPUBuffer {
    if (!this.#bound) {
      this.#checkAlive(operation);
      this.#bound = this.#takeFree();
    }
    return this.#bound.buffer;
  }

  /** Brings that buffer up to date through the queue. */
  updateShaders(operation: string): void {
    this.#checkAlive(operation);
    const bound = (this.#bound ??= this.#takeFree());
    if (this.#isRecordedOver) bound.version = NO_VERSION;
    this.#upload(bound);
  }

  /** Brings that buffer up to date for what follows on `encoder`. */
  recordForShaders(operation: string, encoder: GPUCommandEncoder): void {
    const bound = this.forShaders(operation);
    this.#isRecordedOver = true;
    this.forEncoder(operation, encoder, (buffer) =>
      encoder.copyBufferToBuffer(buffer, 0, bound, 0, buffer.size),
    );
  }

  /** Keeps the tree as it is now until `encoder`, on which `use` records, has been submitted. */
  forEncoder(operation: string, encoder: GPUCommandEncoder, use: (buffer: GPUBuffer) => void): void {
    const copy = this.#current(operation);
    use(copy.buffer);
    if (copy.encoders.has(encoder)) return;
    const submitted = packedStream(u32, copy.buffer, this.#uploader.spareByte / 4, 1);
    record(this.#context, encoder, operation, () => [
      launch({ kernel: bvhCountSubmit, count: 1, workgroupSize: 1, streams: { submitted } }),
    ]);
    copy.encoders.add(encoder);
    // The encoder of `precompile` is never submitted.
    if (!collectors.has(encoder)) copy.recorded++;
  }

  /** Keeps the tree as it is now until `call` has finished with it. */
  async forCall<Result>(operation: string, call: (buffer: GPUBuffer) => Promise<Result>): Promise<Result> {
    const copy = this.#current(operation);
    copy.calls++;
    try {
      return await call(copy.buffer);
    } finally {
      copy.calls--;
    }
  }

  destroy(): void {
    for (const { buffer } of this.#copies.splice(0)) buffer.destroy();
    this.#bound?.buffer.destroy();
  }

  #checkAlive(operation: string): void {
    this.#context.checkAlive(operation);
    this.#tree.ready(operation);
  }

  #current(operation: string): Copy {
    this.#checkAlive(operation);
    // A tree of instances is refitted after any of its meshes, so its version is the latest.
    if (this.#copies[0]?.version !== this.#tree.version) {
      this.#copies.unshift(this.#takeFree());
      this.#oncePerFrame();
    }
    return this.#copies[0];
  }

  /** Removes a free copy from the list, or makes one, and brings it up to date. The latest has the least to upload. */
  #takeFree(): Copy {
    const at = this.#copies.findIndex((copy) => copy.isFree);
    const copy =
      at >= 0
        ? this.#copies.splice(at, 1)[0]
        : new Copy(
            this.#context.memory.buffers.create('bvh', this.#uploader.bytes, STORAGE | COPY_SRC | COPY_DST),
          );
    copy.idleFrames = 0;
    this.#upload(copy);
    return copy;
  }

  #upload(copy: Copy): void {
    this.#uploader.write(copy.buffer, copy.version);
    copy.version = this.#tree.version;
  }

  /** A frame is all that runs before the next `await`, since no answer can come sooner. */
  #oncePerFrame(): void {
    if (this.#hasAsked || this.#copies.length === 1) return;
    this.#hasAsked = true;
    queueMicrotask(() => (this.#hasAsked = false));
    this.#dropIdle();
    this.#readCounts(this.#copies.filter(({ submitted, recorded }) => submitted < recorded));
  }

  /** A copy whose encoder may yet be submitted cannot be destroyed, but WebGPU frees it once nothing holds it. */
  #dropIdle(): void {
    this.#copies = this.#copies.filter((copy) => {
      if (++copy.idleFrames <= MOST_IDLE_FRAMES || copy.calls > 0) return true;
      if (copy.isFree) copy.buffer.destroy();
      return false;
    });
  }

  #readCounts(copies: readonly Copy[]): void {
    if (copies.length === 0) return;
    const { device, memory } = this.#context;
    const bytes = Uint32Array.BYTES_PER_ELEMENT;
    const readback = memory.readbacks.take(bytes * copies.length);
    const encoder = device.createCommandEncoder();
    copies.forEach(({ buffer }, i) =>
      encoder.copyBufferToBuffer(buffer, this.#uploader.spareByte, readback, bytes * i, bytes),
    );
    device.queue.submit([encoder.finish()]);
    readback
      .mapAsync(MAP_MODE_READ)
      .then(() => {
        const counts = new Uint32Array(readback.getMappedRange());
        copies.forEach((copy, i) => (copy.submitted = Math.max(copy.submitted, counts[i])));
        readback.unmap();
        memory.readbacks.giveBack(readback);
      })
      // The buffer was destroyed or the device lost, so no copy will be needed again.
      .catch(() => {});
  }
}
