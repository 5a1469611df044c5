import type { Context } from '../../../compute/context.ts';
import type { Launch } from '../../../compute/launch.ts';
import { collectors, record } from '../../../compute/record.ts';

/**
 * Uploads `words`, and submits the launch that reads them from that buffer. So its work depends on none of the caller's
 * encoders, and comes before all that are yet to be submitted. If `encoder` is that of `precompile`, nothing runs, and it
 * only hears of the kernel.
 */
export function runThroughQueue(
  context: Context,
  encoder: GPUCommandEncoder,
  operation: string,
  words: Uint32Array<ArrayBuffer>,
  plan: (buffer: GPUBuffer) => Launch,
): void {
  const { device } = context;
  const buffer = context.memory.scratch('scene upload', words.byteLength);
  const own = collectors.has(encoder) ? encoder : device.createCommandEncoder();
  record(context, own, operation, () => [plan(buffer)]);
  if (own === encoder) return;
  device.queue.writeBuffer(buffer, 0, words);
  device.queue.submit([own.finish()]);
}
