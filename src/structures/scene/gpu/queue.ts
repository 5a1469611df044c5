import type { Context } from '../../../compute/context.ts';
import type { Launch } from '../../../compute/launch.ts';
import { collectors, record } from '../../../compute/record.ts';

/**
 * Uploads words and submits a kernel that reads them. So its work depends on none of the caller's encoders, and comes
 * before all that are yet to be submitted.
 */
export class QueueRunner {
  readonly #context: Context;
  #staging = new Int32Array(0);

  constructor(context: Context) {
    this.#context = context;
  }

  /**
   * `fill` writes the first `length` words, and `plan` gives the launch that finds them in a buffer. If `encoder` is that
   * of `precompile`, nothing runs, and it only hears of the kernel.
   */
  run(
    encoder: GPUCommandEncoder,
    operation: string,
    length: number,
    fill: (words: Int32Array) => void,
    plan: (buffer: GPUBuffer) => Launch,
  ): void {
    const context = this.#context;
    const { device } = context;
    const buffer = context.memory.scratch('scene upload', 4 * length);
    if (collectors.has(encoder)) return record(context, encoder, operation, () => [plan(buffer)]);
    const own = device.createCommandEncoder();
    record(context, own, operation, () => [plan(buffer)]);
    if (this.#staging.length < length) this.#staging = new Int32Array(Math.ceil(1.5 * length));
    fill(this.#staging);
    device.queue.writeBuffer(buffer, 0, this.#staging, 0, length);
    device.queue.submit([own.finish()]);
  }
}
