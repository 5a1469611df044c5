import { COPY_DST, MAP_MODE_READ, MAP_READ, STORAGE, UNIFORM } from '../../src/compute/flags.ts';
import type { WordArray } from '../../src/arrays/packing.ts';
import { submitChecked } from '../runner/read-back.ts';
import { withResources } from '../runner/resources.ts';

/**
 * Submits what `record` does with the inputs and an output that starts as `words` of poison, and gives what the output
 * then holds. The inputs are in buffers, so that the compiler can fold nothing.
 */
export function submitAndRead(
  device: GPUDevice,
  inputs: readonly WordArray[],
  words: number,
  record: (encoder: GPUCommandEncoder, inputs: GPUBuffer[], output: GPUBuffer) => void,
): Promise<Uint32Array> {
  return withResources(device, async (resources) => {
    let readback!: GPUBuffer;
    await submitChecked(device, (encoder) => {
      const output = resources.poisoned(words);
      readback = resources.keep(device.createBuffer({ size: output.size, usage: MAP_READ | COPY_DST }));
      record(
        encoder,
        inputs.map((data) => resources.upload(data, STORAGE | UNIFORM)),
        output,
      );
      encoder.copyBufferToBuffer(output, 0, readback, 0, output.size);
    });
    await readback.mapAsync(MAP_MODE_READ);
    return new Uint32Array(readback.getMappedRange().slice(0));
  });
}
