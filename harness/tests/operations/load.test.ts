// The dispatcher under sustained and concurrent use.

import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { createCompute, createHierarchy } from 'twinmath/compute';
import * as shader from 'twinmath/wgsl';
import { expect, test, vi } from 'vitest';
import { callCompute, callEncode, toBuffers } from '../../../parity/runner/levels.ts';
import { packingOf } from '../../../src/arrays/packing.ts';
import { OwnedBuffers } from '../../../src/compute/owned.ts';
import { PieceSizer } from '../../../src/compute/piece-sizer.ts';
import { Readbacks } from '../../../src/compute/readbacks.ts';
import { frustum } from '../support/data.ts';
import { expectClose } from '../support/close.ts';
import { bufferOf, compute, device, readBuffer, submit, watchDevice } from '../support/gpu.ts';
import { onBuffers, onGpuArrays, outOf } from '../support/samples.ts';
import { cullerOn } from './structures/scene.ts';

const MIB = 2 ** 20;
const bytesOf = (buffers) => [...buffers].reduce((sum, { size }) => sum + size, 0);

test('200 concurrent mixed calls each get their own result, though some fail', async () => {
  const broken = shader.defineSnippet`fn broken(x: f32) -> f32 { return undeclared; }`;
  const sides = onGpuArrays.map((sample) => ({ ...sample, side: sample.onGpu(device) }));
  const calls = Array.from({ length: 200 }, (_, i) => {
    const sample = sides[i % sides.length];
    return [sample, sample.argsFor(8 * (i + 1), i + 1)];
  });
  const failures = [];
  const results = await Promise.all(
    calls.map(([{ operation, side }, args], i) => {
      if (i % 70 === 5) failures.push(compute.map(broken, [1]).catch(({ message }) => message));
      return callCompute(side, operation, args);
    }),
  );
  calls.forEach(([{ onCpu }, args], i) => expectClose(results[i], onCpu(args), 1e-3));
  expect(await Promise.all(failures)).toEqual(Array(3).fill(expect.stringContaining('undeclared')));
});

test('concurrent calls hold bounded memory, and destroy() frees it all', async () => {
  const watched = watchDevice();
  const own = createCompute(watched.device);
  const points = new Float32Array(3 * 60_000).fill(1);
  let most = 0;
  const onProgress = () => (most = Math.max(most, bytesOf(watched.alive)));
  // Each has 3.8 MB of results.
  const out = new Float32Array(16 * 60_000);
  await Promise.all(
    Array.from({ length: 50 }, () => own.map(shader.mat4FromTranslation, [points], out, { onProgress })),
  );
  expect(most).toBeGreaterThan(8 * MIB);
  expect(most).toBeLessThan(64 * MIB);

  const waiting = Array.from({ length: 50 }, () => own.map(shader.mat4FromTranslation, [points], out));
  own.destroy();
  for (const { reason } of await Promise.allSettled(waiting))
    expect(reason.message).toMatch('destroy() was called');
  expect(watched.alive.size).toBe(0);
});

test('readback buffers that are left idle are freed beyond a limit', () => {
  const { device: watched, alive } = watchDevice();
  const readbacks = new Readbacks(new OwnedBuffers(watched));
  const taken = Array.from({ length: 12 }, () => readbacks.take(8 * MIB));
  for (const buffer of taken) readbacks.giveBack(buffer);
  expect(taken.map((buffer) => alive.has(buffer))).toEqual(taken.map((_, i) => i >= 4));
  expect(readbacks.take(7 * MIB)).toBe(taken[4]);
  for (const buffer of alive) buffer.destroy();
});

test('5,000 frames make no buffer, pipeline or bind group', async () => {
  const watched = watchDevice();
  const own = createCompute(watched.device);
  const { encode } = own;
  const hierarchy = createHierarchy([-1, -1, -1]);
  const [worlds, boxes, indices, visibleCount, hit, bounds, scalar] = [192, 72, 12, 4, 8, 24, 4].map((size) =>
    bufferOf(size),
  );
  const unit = { min: [-1, -1, -1], max: [1, 1, 1] };
  const ray = { origin: [0, 0, 0], direction: [0, 0, -1], tMin: 0, tMax: Infinity };
  async function frames(from, to) {
    for (let frame = from; frame < to; frame++) {
      const encoder = device.createCommandEncoder();
      encode.composeHierarchy(encoder, [0, 0, 0, 1], [0, 0, -frame], [1, 1, 1], hierarchy, worlds);
      if (frame % 10 === 9) encode.map(encoder, shader.aabbTransform, [worlds, unit], boxes);
      if (frame % 10 === 7) encode.cullAabbs(encoder, frustum, boxes, { indices, visibleCount });
      if (frame % 10 === 8) encode.boundsOfPoints(encoder, boxes, bounds);
      if (frame % 10 === 9) encode.raycastAabbs(encoder, ray, boxes, hit);
      // Values from the CPU, so that the run goes through every parameter slot.
      encode.map(encoder, shader.scalarRemap, [frame, 0, 1, 0, 2], scalar);
      device.queue.submit([encoder.finish()]);
      if (frame % 50 === 0) expect(await own.map(shader.degToRad, [frame])).toHaveLength(1);
    }
  }
  await frames(0, 10);
  const before = { ...watched.made, createCommandEncoder: 0 };
  await frames(10, 5010);
  expect({ ...watched.made, createCommandEncoder: 0 }).toEqual(before);
  expectClose(new Float32Array(await readBuffer(hit))[1], 5008);
  own.destroy();
});

test.each(onBuffers)(
  '$name makes no buffer or pipeline once it has run',
  async ({ operation, argsFor, room, onGpu, buffersOnly }) => {
    const watched = watchDevice();
    const own = onGpu(watched.device);
    const buffers = toBuffers(operation, argsFor(1000), bufferOf);
    const out = outOf(operation.bufferResult ?? operation.result, (type) =>
      bufferOf(4 * packingOf(type).width * room(1000)),
    );
    async function frames(count) {
      for (let frame = 0; frame < count; frame++) {
        await submit((encoder) => callEncode(own, encoder, operation, buffers, out));
        if (!buffersOnly) await callCompute(own, operation, argsFor(1000));
      }
      return { ...watched.made, createCommandEncoder: 0 };
    }
    const first = await frames(1);
    expect(await frames(5)).toEqual(first);
    own.destroy();
  },
);

test('a scene culler makes no buffer or pipeline once it has run', async () => {
  const watched = watchDevice();
  const culler = cullerOn(watched.device);
  await submit(culler.record);
  const first = { ...watched.made, createCommandEncoder: 0 };
  for (let frame = 0; frame < 5; frame++) await submit(culler.record);
  expect({ ...watched.made, createCommandEncoder: 0 }).toEqual(first);
  culler.destroy();
});

test('an encoder still runs after the memory that it holds is outgrown and collected', async () => {
  setFlagsFromString('--expose-gc');
  const own = createCompute(device);
  const points = bufferOf(Float32Array.of(1, 2, 3, -4, 5, 0));
  const [worlds, bounds] = [bufferOf(64 * 20_000), bufferOf(24)];
  const roots = (count) => createHierarchy(Array(count).fill(-1));
  const held = device.createCommandEncoder();
  own.encode.composeHierarchy(held, [0, 0, 0, 1], points, [1, 1, 1], roots(2), worlds);
  own.encode.boundsOfPoints(held, { buffer: worlds, offset: 48, stride: 64 }, bounds, { count: 2 });

  // These are never submitted, so their parameters fill more slabs than the pool keeps.
  own.encode.composeHierarchy(
    device.createCommandEncoder(),
    [0, 0, 0, 1],
    [0, 0, 0],
    [1, 1, 1],
    roots(20_000),
    worlds,
  );
  for (let i = 0; i < 8_500; i++)
    own.encode.map(device.createCommandEncoder(), shader.vec3Lerp, [[0, 0, 0], [1, 1, 1], 0.5], points);
  for (let round = 0; round < 2; round++) {
    await new Promise((resolve) => setTimeout(resolve, 20));
    runInNewContext('gc')();
  }
  await submit(() => device.queue.submit([held.finish()]));
  expect([...new Float32Array(await readBuffer(bounds))]).toEqual([-4, 2, 0, 1, 5, 3]);
  own.destroy();
});

test('a call may have more values from the CPU than a stage has uniform buffers', async () => {
  const names = 'abcdefghijklmno'.split('');
  const digits = shader.defineSnippet`fn digits(${names.map((name) => `${name}: u32`).join()}) -> u32 {
    return ${names.map((name, i) => `(${name} << ${2 * i}u)`).join(' | ')};
  }`;
  const out = bufferOf(8);
  const numbers = [0x1be41be4, 0x39c6934e];
  await submit((encoder) => {
    for (const [i, number] of numbers.entries())
      compute.encode.map(
        encoder,
        digits,
        names.map((_, k) => (number >> (2 * k)) & 3),
        { buffer: out, offset: 4 * i },
      );
  });
  expect([...new Uint32Array(await readBuffer(out))]).toEqual(numbers);

  const huge = shader.defineSnippet`fn huge(a: array<vec4f, 300>) -> f32 { return a[0].x; }`;
  await expect(
    submit((encoder) => compute.encode.map(encoder, huge, [new Float32Array(1200)], out)),
  ).rejects.toThrow('huge: the values from the CPU take over 4096 bytes');
});

test('pieces grow while they are quick, and shrink when they are slow', () => {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  const costs = [1, 1, 1, 450, 100, 1e5, 1];
  const counts = [];
  for (const [, count] of new PieceSizer(10, 1000).pieces(1995)) now += costs[counts.push(count) - 1];
  clock.mockRestore();
  expect(counts).toEqual([10, 80, 640, 1000, 125, 125, 10, 5]);
});
