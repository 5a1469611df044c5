// Each fault either works or gives an error that names its cause, for every operation.

import * as bulk from 'twinmath/bulk';
import { createCompute, createHierarchy } from 'twinmath/compute';
import { requestDevice } from 'twinmath/node';
import * as shader from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';
import { COPY_DST, STORAGE } from '../../../src/compute/flags.ts';
import { frustum, randomFloats, raysAt, shuffledSpheres } from '../../bench/scene.ts';
import { bufferOf, compute, device, readBuffer, submit } from '../support/gpu.ts';

const STILL = [0, 0, 0, 1];
const ONES = [1, 1, 1];
const RAYS = raysAt(shuffledSpheres(10), 2);
const roots = (count) => createHierarchy(new Int32Array(count).fill(-1));
const spareWords = bufferOf(1024);

// Each takes its main input and its main output, which for 100 elements needs `room` words.
const OPERATIONS = [
  {
    name: 'vec3Normalize',
    width: 3,
    room: 300,
    run: (side, data, out, options) =>
      side === bulk ? bulk.vec3Normalize(data, out) : side.map(shader.vec3Normalize, [data], out, options),
    encode: ({ map }, encoder, data, out) => map(encoder, shader.vec3Normalize, [data], out),
  },
  {
    name: 'cullSpheres',
    width: 4,
    room: 100,
    Out: Uint32Array,
    run: (side, data, out, options) => side.cullSpheres(frustum, data, out, options),
    encode: ({ cullSpheres }, encoder, data, indices) =>
      cullSpheres(encoder, frustum, data, { indices, visibleCount: spareWords }),
  },
  {
    name: 'raycastSpheres',
    width: 4,
    room: 2,
    run: (side, data, t, options) =>
      side.raycastSpheres(RAYS, data, t && { index: new Uint32Array(2), t }, options),
    encode: ({ raycastSpheres }, encoder, data, t) =>
      raycastSpheres(encoder, bufferOf(RAYS), data, { index: spareWords, t }),
  },
  {
    name: 'boundsOfPoints',
    width: 3,
    room: 6,
    run: (side, data, out, options) => side.boundsOfPoints(data, out, options),
    encode: ({ boundsOfPoints }, encoder, data, out) => boundsOfPoints(encoder, data, out),
  },
  {
    name: 'composeHierarchy',
    width: 3,
    room: 1600,
    long: 70_000,
    run: (side, data, out, options) =>
      side.composeHierarchy(STILL, data, ONES, roots(data.length / 3), out, options),
    encode: ({ composeHierarchy }, encoder, data, out) =>
      composeHierarchy(encoder, STILL, data, ONES, roots(100), out),
  },
];

const detach = ({ buffer }) => structuredClone(buffer, { transfer: [buffer] });

describe.each(OPERATIONS)(
  '$name',
  ({ name, width, room, long = 1_400_000, Out = Float32Array, run, encode }) => {
    const input = () => randomFloats(100 * width, 1, 9);
    const manyPieces = () => new Float32Array(long * width).fill(1);

    describe.each([
      ['bulk', bulk],
      ['compute', compute],
    ])('on arrays in %s', (_, side) => {
      const call = async (...args) => run(side, ...args);

      test('reads and writes views of a SharedArrayBuffer', async () => {
        const shared = new Float32Array(new SharedArrayBuffer(400 * width));
        shared.set(input());
        const [out, expected] = [new Out(new SharedArrayBuffer(4 * room)), new Out(room)];
        await call(shared, out);
        await call(input(), expected);
        expect([...out]).toEqual([...expected]);
      });

      test('refuses a detached array', async () => {
        const [data, out] = [input(), new Out(room)];
        detach(data);
        detach(out);
        await expect(call(data)).rejects.toThrow('is detached');
        await expect(call(input(), out)).rejects.toThrow('is detached');
      });

      test('refuses an output that is too small or overlaps the input, and writes nothing', async () => {
        const short = new Out(room - 1).fill(7);
        await expect(call(input(), short)).rejects.toThrow(/out\S* has room for/);
        const both = new Float32Array(2000).fill(7);
        await expect(call(both.subarray(0, 100 * width), new Out(both.buffer, 4))).rejects.toThrow(
          'overlaps',
        );
        expect(new Set([...short, ...both])).toEqual(new Set([7]));
      });
    });

    describe('in mid-call', () => {
      test('an array that is detached is named', async () => {
        for (const which of [0, 1]) {
          const arrays = [input(), new Out(room)];
          const pending = run(compute, ...arrays);
          detach(arrays[which]);
          await expect(pending).rejects.toThrow(
            new RegExp(`^${name}: ${which ? 'out\\S*' : '(?!out)\\w+'} was detached or shrunk`),
          );
        }
      });

      test('a lost device is named, then and in later calls at both levels', async () => {
        const own = await requestDevice();
        const doomed = createCompute(own);
        const [data, out] = [400 * width, 4 * room].map((size) => own.createBuffer({ size, usage: STORAGE }));
        const encoder = own.createCommandEncoder();
        const pending = run(doomed, manyPieces());
        own.destroy();
        const lost = `${name}: the device was lost (destroyed)`;
        await expect(pending).rejects.toThrow(lost);
        await expect(run(doomed, input())).rejects.toThrow(lost);
        expect(() => encode(doomed.encode, encoder, data, out)).toThrow(lost);
      });

      test('destroy() is named', async () => {
        const doomed = createCompute(device);
        const pending = run(doomed, input());
        doomed.destroy();
        await expect(pending).rejects.toThrow(`${name}: destroy() was called`);
      });

      test('progress rises to 1, and an abort stops it with its reason', async () => {
        const fractions = [];
        await run(compute, manyPieces(), undefined, { onProgress: (fraction) => fractions.push(fraction) });
        expect(fractions.length).toBeGreaterThan(1);
        expect(fractions.every((fraction, i) => fraction > (fractions[i - 1] ?? 0))).toBe(true);
        expect(fractions.at(-1)).toBe(1);

        const reason = new Error('no longer needed');
        const controller = new AbortController();
        let pieces = 0;
        const onProgress = () => {
          pieces++;
          controller.abort(reason);
        };
        const options = { signal: controller.signal, onProgress };
        await expect(run(compute, manyPieces(), undefined, options)).rejects.toBe(reason);
        await expect(run(compute, input(), undefined, options)).rejects.toBe(reason);
        expect(pieces).toBe(1);
      });
    });

    describe('on buffers', () => {
      const record = (data, out = bufferOf(4 * room)) =>
        submit((encoder) => encode(compute.encode, encoder, data, out));

      test('a destroyed buffer fails the submit by its label, and later calls work', async () => {
        for (const which of [0, 1]) {
          const buffers = [bufferOf(input()), bufferOf(4 * room)];
          await record(...buffers);
          buffers[which].label = 'the old level';
          buffers[which].destroy();
          await expect(record(...buffers)).rejects.toThrow(/the old level.*destroyed/);
        }
        const [out, expected] = [bufferOf(4 * room), new Out(room)];
        await record(bufferOf(input()), out);
        await run(compute, input(), expected);
        expect(new Out(await readBuffer(out))).toEqual(expected);
      });

      test('refuses a missing usage flag, a mapped buffer, a misaligned offset, too little room and overlap', async () => {
        const size = 400 * width;
        await expect(record(device.createBuffer({ size, usage: COPY_DST }))).rejects.toThrow(
          'has usage 0x8; it must include GPUBufferUsage.STORAGE',
        );
        await expect(
          record(device.createBuffer({ size, usage: STORAGE, mappedAtCreation: true })),
        ).rejects.toThrow('is still mapped');
        const buffer = bufferOf(8192);
        await expect(record({ buffer, offset: 6 })).rejects.toThrow(
          'has offset 6; it must be a multiple of 4',
        );
        await expect(record({ buffer, size }, bufferOf(4 * room - 4))).rejects.toThrow(/out\S* has room for/);
        await expect(record({ buffer, size }, { buffer, offset: 4 })).rejects.toThrow('overlap');
      });

      test('works at offsets that a binding cannot have, with input and output in one buffer', async () => {
        const buffer = bufferOf(Float32Array.from([7, ...input(), ...Array(room + 1).fill(0)]));
        const offset = 4 + 400 * width;
        await record({ buffer, offset: 4, size: 400 * width }, { buffer, offset });
        const expected = new Out(room + 1);
        await run(compute, input(), expected);
        expect(new Out(await readBuffer(buffer), offset)).toEqual(expected);
      });
    });
  },
);

test('mismatched counts on buffers are refused', async () => {
  const record = (args, options) =>
    submit((encoder) => compute.encode.map(encoder, shader.vec3Add, args, bufferOf(120), options));
  await expect(record([bufferOf(24), bufferOf(36)])).rejects.toThrow(
    'b has 3 elements, but vec3Add: a has 2',
  );
  await expect(record([bufferOf(24), bufferOf(36)], { count: 3 })).rejects.toThrow(
    'a has room for 2 elements',
  );
});

test('a ray cast on the CPU reports progress, and can be aborted from there', () => {
  const spheres = shuffledSpheres(20_000);
  const controller = new AbortController();
  const fractions = [];
  const onProgress = (fraction) => fractions.push(fraction) === 2 && controller.abort();
  expect(() =>
    bulk.raycastSpheres(raysAt(spheres, 100_000), spheres, undefined, {
      signal: controller.signal,
      onProgress,
    }),
  ).toThrow('aborted');
  expect(fractions).toEqual([fractions[0], 2 * fractions[0]]);
});

test('options of the wrong type are refused', async () => {
  await expect(compute.boundsOfPoints(ONES, undefined, { signal: new AbortController() })).rejects.toThrow(
    'signal is an AbortController; it must be an AbortSignal',
  );
  await expect(compute.boundsOfPoints(ONES, undefined, { onProgress: 1 })).rejects.toThrow('onProgress is 1');
});
