import * as shader from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';
import { bufferOf, compute, readBuffer, submit } from '../../harness/tests/support/gpu.ts';
import { recorderOf, samples } from '../../harness/tests/support/samples.ts';
import { callEncode, toBuffers } from '../../parity/runner/levels.ts';
import { resultFields } from '../arrays/packing.ts';
import { f32, vec4f } from '../layout/primitives.ts';
import { planBindings } from './bindings.ts';
import { packedStream } from './buffers.ts';

const wordsIn = async (buffer) => new Uint32Array(await readBuffer(buffer));

describe('an out with only some fields', () => {
  const structs = samples.filter(
    ({ operation }) => operation.result.kind === 'struct' && !operation.bufferResult,
  );

  test.each(structs)('gets the same last field from $name', async (sample) => {
    const { operation, argsFor } = sample;
    const whole = recorderOf(sample, 96, bufferOf);
    const field = bufferOf(whole.outputs.at(-1).size);
    const out = { [resultFields(operation.result).at(-1).name]: field };
    await submit((encoder) => {
      whole.record(compute, encoder);
      callEncode(compute, encoder, operation, toBuffers(operation, argsFor(96), bufferOf), out);
    });
    expect(await wordsIn(field)).toEqual(await wordsIn(whole.outputs.at(-1)));
  });

  test('works in a map, of a ray with no range, and needs at least one', async () => {
    const args = [
      { origin: [-2, 0.5, 0.5], direction: [1, 0, 0] },
      bufferOf(Float32Array.of(0, 0, 0, 1, 1, 1)),
    ];
    const map = (out) => submit((encoder) => compute.encode.map(encoder, shader.rayIntersectAabb, args, out));
    const tExit = bufferOf(4);
    await map({ tExit });
    expect([...new Float32Array(await readBuffer(tExit))]).toEqual([3]);
    await expect(map({})).rejects.toThrow('out has no field to write to');
    await expect(map({ tExt: tExit })).rejects.toThrow('unknown key "tExt"');
  });
});

describe('a wide stream that shares its buffer with a narrow one', () => {
  function elementsOf(narrowAccess, storageBuffers) {
    const buffer = bufferOf(256);
    const streams = [
      { stream: packedStream(f32, buffer, 0, 3), access: narrowAccess },
      { stream: packedStream(vec4f, buffer, 4, 2), access: 'read' },
      { stream: packedStream(vec4f, buffer, 12, 2), access: 'read' },
    ];
    const bindings = planBindings(streams, { bindingWords: 1024, storageBuffers });
    return [bindings.length, ...streams.map(({ binding }) => bindings[binding].element)];
  }

  test('is still read a vector at a time', () => {
    expect(elementsOf('read', 2)).toEqual([2, 'u32', 'vec4u', 'vec4u']);
  });

  test('shares the narrow binding if that is written, or if the device has no other', () => {
    expect(elementsOf('write', 8)).toEqual([1, 'u32', 'u32', 'u32']);
    expect(elementsOf('read', 1)).toEqual([1, 'u32', 'u32', 'u32']);
  });
});
