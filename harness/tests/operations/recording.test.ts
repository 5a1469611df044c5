// What every operation records: only compiled pipelines after precompile, and only the work that a countBuffer leaves.

import { createCompute, precompile } from 'twinmath/compute';
import * as shader from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';
import { bufferOf, compute, device, readBuffer, submit, watchDevice } from '../support/gpu.ts';
import { recorderOf, samples } from '../support/samples.ts';

describe.each(samples)('$name', (sample) => {
  test('compiles nothing after precompile, which writes nothing', async () => {
    const watched = watchDevice();
    const own = createCompute(watched.device);
    const { record, outputs } = recorderOf(sample, 96, bufferOf);
    const frame = (encoder) => [record(own, encoder), record(own, encoder)];
    await precompile(watched.device, frame);
    const { createComputePipelineAsync, createShaderModule } = watched.made;
    expect(createComputePipelineAsync).toBeGreaterThan(0);
    expect(new Set(new Uint32Array(await readBuffer(outputs[0])))).toEqual(new Set([0]));
    await submit(frame);
    await precompile(watched.device, frame);
    expect(watched.made).toMatchObject({ createComputePipelineAsync, createShaderModule });
    expect(watched.made.createComputePipeline).toBeUndefined();
    expect(new Uint32Array(await readBuffer(outputs[0])).some(Boolean)).toBe(true);
  });

  // A hierarchy has no count of its own to give.
  if (sample.operation.parameters.some(({ name }) => name === 'parents')) return;

  test('leaves every large dispatch to the GPU under a countBuffer', async () => {
    const { record } = recorderOf(sample, 30_000, bufferOf);
    const direct = [];
    let indirect = 0;
    const pass = {
      setPipeline() {},
      setBindGroup() {},
      end() {},
      dispatchWorkgroups: (workgroups) => direct.push(workgroups),
      dispatchWorkgroupsIndirect: () => indirect++,
    };
    const encoder = Object.assign(device.createCommandEncoder(), { beginComputePass: () => pass });
    record(compute, encoder, { countBuffer: bufferOf(4) });
    expect(indirect).toBeGreaterThan(0);
    // A sort sums its counts with a workgroup for each digit, whatever the room.
    expect(new Set(direct)).toEqual(new Set(sample.name === 'sortIndices' ? [1, 256] : [1]));
  });
});

describe('precompile', () => {
  const mapWith = (snippet) => (encoder) => compute.encode.map(encoder, snippet, [bufferOf(8)], bufferOf(8));

  test('names the function that does not compile', async () => {
    const broken = shader.defineSnippet`fn broken(x: f32) -> f32 { return missing(x); }`;
    await expect(precompile(device, mapWith(broken))).rejects.toThrow(
      /broken could not be compiled.*missing/s,
    );
  });

  test('refuses bad arguments, and a call on another device', async () => {
    await expect(precompile(compute, () => {})).rejects.toThrow('it must be a GPUDevice');
    await expect(precompile(device, [shader.vec2Negate])).rejects.toThrow('precompile: record is');
    await expect(precompile(device, mapWith(shader.vec3Negate))).rejects.toThrow('ends inside a vec3f');
    await expect(precompile(watchDevice().device, mapWith(shader.vec2Negate))).rejects.toThrow(
      'vec2Negate is on another device',
    );
  });
});
