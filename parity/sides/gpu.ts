import { COPY_DST, COPY_SRC, MAP_MODE_READ, MAP_READ, STORAGE, UNIFORM } from '../../src/compute/flags.ts';
import type { WordArray } from '../../src/arrays/packing.ts';
import { submitChecked } from '../runner/read-back.ts';
import { POISON } from './side.ts';

/**
 * Submits what `record` does with the inputs and an output that starts as `words` of poison, and gives what the output
 * then holds. The inputs are in buffers, so that the compiler can fold nothing.
 */
export async function submitAndRead(
  device: GPUDevice,
  inputs: readonly WordArray[],
  words: number,
  record: (encoder: GPUCommandEncoder, inputs: GPUBuffer[], output: GPUBuffer) => void,
): Promise<Uint32Array> {
  const made: GPUBuffer[] = [];
  const create = (size: number, usage: number): GPUBuffer => {
    const buffer = device.createBuffer({ size, usage });
    made.push(buffer);
    return buffer;
  };
  const upload = (data: WordArray): GPUBuffer => {
    const buffer = create(data.byteLength, STORAGE | UNIFORM | COPY_SRC | COPY_DST);
    device.queue.writeBuffer(buffer, 0, data);
    return buffer;
  };
  let readback!: GPUBuffer;
  try {
    await submitChecked(device, (encoder) => {
      const output = upload(new Uint32Array(words).fill(POISON));
      readback = create(output.size, MAP_READ | COPY_DST);
      record(encoder, inputs.map(upload), output);
      encoder.copyBufferToBuffer(output, 0, readback, 0, output.size);
    });
    await readback.mapAsync(MAP_MODE_READ);
    return new Uint32Array(readback.getMappedRange().slice(0));
  } finally {
    for (const buffer of made) buffer.destroy();
  }
}
