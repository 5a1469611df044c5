// Each fault either works or gives an error that names its cause, for every operation and query.

import * as bulk from 'twinmath/bulk';
import { requestDevice } from 'twinmath/node';
import * as shader from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';
import { callCompute, callEncode, toBuffers } from '../../../parity/runner/levels.ts';
import { packingOf, resultFields } from '../../../src/arrays/packing.ts';
import { COPY_DST, STORAGE } from '../../../src/compute/flags.ts';
import { raysAt, shuffledSpheres } from '../support/data.ts';
import { expectClose } from '../support/close.ts';
import { bufferOf, compute as dispatcher, device, readBuffer, submit } from '../support/gpu.ts';
import { allSamples, outOf } from '../support/samples.ts';
import { gridOn } from './structures/grid.ts';
import { cullerOn } from './structures/scene.ts';

const ONES = [1, 1, 1];
const COUNT = 96;

const detach = ({ buffer }) => structuredClone(buffer, { transfer: [buffer] });

/** Checks that what `open` makes on a device refuses to record once it, or the device, has been destroyed. */
async function expectEndsNamed(name, open) {
  const destroyed = open(device);
  destroyed.destroy();
  expect(() => destroyed.record(device.createCommandEncoder())).toThrow(`${name}: destroy() was called`);
  const own = await requestDevice();
  const [orphan, encoder] = [open(own), own.createCommandEncoder()];
  own.destroy();
  await own.lost;
  expect(() => orphan.record(encoder)).toThrow(`${name}: the device was lost (destroyed)`);
}

test('a scene culler names a lost device, and destroy()', () => expectEndsNamed('cull', cullerOn));

test('so does a point grid', () => expectEndsNamed('build', gridOn));

// Each test swaps the operation's main input, and the first field of its result, which needs `room` words.
describe.each(allSamples)('$name', (sample) => {
  const { operation, argsFor, main, outFor, truncates, onePiece, onCpu, onGpu, isList, ownOut } = sample;
  const [{ name }, roomFor] = [operation, sample.room];
  const onGpuArrays = onGpu && !sample.buffersOnly;
  const compute = onGpu?.(device);
  const input = () => argsFor(COUNT)[main];
  const [In, size] = [input().constructor, input().byteLength];
  const width = size / 4 / COUNT;
  const { arrayType: Out, width: outWidth } = packingOf(resultFields(operation.result)[0].type);
  const room = roomFor(COUNT) * outWidth;
  /** More than one piece holds, if the operation can be cut into pieces. */
  const manyPieces = () =>
    argsFor(
      onePiece
        ? COUNT
        : (sample.inPieces ?? 96 * Math.ceil(4.3e6 / 96 / Math.max(width, outWidth * (roomFor(1e6) / 1e6)))),
    );
  const withMain = (data) => argsFor(COUNT).with(main, data);
  const withFirst = (first) =>
    first && outOf(operation.result, (_, i) => (i === 0 ? first : Object.values(outFor(COUNT))[i]));
  const run = (side, data, out, options) =>
    side === bulk
      ? onCpu(withMain(data), withFirst(out))
      : callCompute(side, operation, withMain(data), withFirst(out), options);
  function encode(side, encoder, data, first, upload = bufferOf) {
    const args = toBuffers(operation, argsFor(COUNT), upload).with(main, data);
    const spare = (type) => upload(new Uint32Array(roomFor(COUNT) * packingOf(type).width + 4));
    callEncode(
      side,
      encoder,
      operation,
      args,
      outOf(operation.bufferResult ?? operation.result, (type, i) => (i === 0 ? first : spare(type))),
    );
  }

  describe.each([['bulk', bulk], ...(onGpuArrays ? [['compute', compute]] : [])])(
    'on arrays in %s',
    (_, side) => {
      const call = async (...args) => run(side, ...args);

      test('reads and writes views of a SharedArrayBuffer', async () => {
        const shared = new In(new SharedArrayBuffer(size));
        shared.set(input());
        const [out, expected] = [new Out(new SharedArrayBuffer(4 * room)), new Out(room)];
        if (ownOut) return expect(await call(shared)).toEqual(await call(input()));
        await call(shared, out);
        await call(input(), expected);
        expect([...out]).toEqual([...expected]);
      });

      test('refuses a ragged array, and a key that it does not know', async () => {
        if (width > 1)
          await expect(call(input().subarray(1))).rejects.toThrow(`must be a multiple of ${width}`);
        await expect(call({ data: input(), byteStride: 64 })).rejects.toThrow(
          'has the unknown key "byteStride"',
        );
        if (ownOut) return;
        await expect(call(input(), { data: new Out(room), each: 2 })).rejects.toThrow(
          /"each"|must be a Uint32Array/,
        );
      });

      test('refuses a detached array', async () => {
        const [data, out] = [input(), new Out(room)];
        detach(data);
        detach(out);
        await expect(call(data)).rejects.toThrow('is detached');
        if (!ownOut) await expect(call(input(), out)).rejects.toThrow('is detached');
      });

      if (ownOut) return;

      test('refuses an output that is too small or overlaps the input, and writes nothing', async () => {
        const short = new Out((isList ? (await call(input())).length : room) - 1).fill(7);
        if (!truncates) await expect(call(input(), short)).rejects.toThrow(/out\S* has room for/);
        const both = new In(size + room).fill(7);
        if (!sample.copiesFirst)
          await expect(call(both.subarray(0, COUNT * width), new Out(both.buffer, 4))).rejects.toThrow(
            'overlaps',
          );
        expect(new Set([...short, ...both])).toEqual(new Set([7]));
      });
    },
  );

  if (!onGpu) return;

  describe('in mid-call', () => {
    test('a lost device is named in later calls on buffers, and so is destroy()', () =>
      expectEndsNamed(name, (own) => {
        const doomed = onGpu(own);
        const upload = ({ byteLength }) => own.createBuffer({ size: byteLength, usage: STORAGE });
        const [data, out] = [input(), new Out(room)].map(upload);
        return {
          record: (encoder) => encode(doomed, encoder, data, out, upload),
          destroy: () => doomed.destroy(),
        };
      }));

    if (!onGpuArrays) return;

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

    test('a lost device is named, then and in later calls', async () => {
      const own = await requestDevice();
      const doomed = onGpu(own);
      const pending = callCompute(doomed, operation, manyPieces());
      own.destroy();
      const lost = `${name}: the device was lost (destroyed)`;
      await expect(pending).rejects.toThrow(lost);
      await expect(run(doomed, input())).rejects.toThrow(lost);
    });

    test('destroy() is named', async () => {
      const doomed = onGpu(device);
      const pending = run(doomed, input());
      doomed.destroy();
      await expect(pending).rejects.toThrow(`${name}: destroy() was called`);
    });

    test('progress rises to 1, and an abort stops it with its reason', async () => {
      const args = manyPieces();
      const fractions = [];
      await callCompute(compute, operation, args, undefined, {
        onProgress: (fraction) => fractions.push(fraction),
      });
      expect(fractions.length > 1).toBe(!onePiece);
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
      const pending = callCompute(compute, operation, args, undefined, options);
      if (onePiece) controller.abort(reason);
      await expect(pending).rejects.toBe(reason);
      await expect(run(compute, input(), undefined, options)).rejects.toBe(reason);
      expect(pieces).toBe(onePiece ? 0 : 1);
    });
  });

  describe('on buffers', () => {
    const record = (data, out = bufferOf(4 * room)) =>
      submit((encoder) => encode(compute, encoder, data, out));

    /** The GPU gives the same bits from arrays as from buffers. Where it takes no arrays, the CPU is close. */
    async function expectResult(actual) {
      const expected = new Out(actual.length);
      await run(onGpuArrays ? compute : bulk, input(), expected);
      if (onGpuArrays) expect(actual).toEqual(expected);
      else expectClose(actual, expected, 1e-5);
    }

    test('a destroyed buffer fails the submit by its label, and later calls work', async () => {
      for (const which of [0, 1]) {
        const buffers = [bufferOf(input()), bufferOf(4 * room)];
        await record(...buffers);
        buffers[which].label = 'the old level';
        buffers[which].destroy();
        await expect(record(...buffers)).rejects.toThrow(/the old level.*destroyed/);
      }
      const out = bufferOf(4 * room);
      await record(bufferOf(input()), out);
      await expectResult(new Out(await readBuffer(out)));
    });

    test('refuses a missing usage flag, a mapped buffer, a misaligned offset, too little room and overlap', async () => {
      await expect(record(device.createBuffer({ size, usage: COPY_DST }))).rejects.toThrow(
        'has usage 0x8; it must include GPUBufferUsage.STORAGE',
      );
      await expect(
        record(device.createBuffer({ size, usage: STORAGE, mappedAtCreation: true })),
      ).rejects.toThrow('is still mapped');
      const buffer = bufferOf(size + 4 * room + 8);
      await expect(record({ buffer, offset: 6 })).rejects.toThrow('has offset 6; it must be a multiple of 4');
      if (!truncates)
        await expect(record({ buffer, size }, bufferOf(4 * room - 4))).rejects.toThrow(/out\S* has room for/);
      await expect(record({ buffer, size }, { buffer, offset: 4 })).rejects.toThrow('overlap');
    });

    test('refuses a ragged buffer, and a key that it does not know', async () => {
      if (width > 1) await expect(record(bufferOf(size + 4))).rejects.toThrow('which ends inside a');
      await expect(record({ buffer: bufferOf(size), byteOffset: 0 })).rejects.toThrow(
        'the nearest is "offset"',
      );
    });

    test('works at offsets that a binding cannot have, with input and output in one buffer', async () => {
      const buffer = bufferOf(In.from([7, ...input(), ...Array(room + 1).fill(0)]));
      const offset = 4 + size;
      await record({ buffer, offset: 4, size }, { buffer, offset });
      await expectResult(new Out(await readBuffer(buffer), offset));
    });
  });
});

test('mismatched counts on buffers are refused', async () => {
  const record = (args, options) =>
    submit((encoder) => dispatcher.encode.map(encoder, shader.vec3Add, args, bufferOf(120), options));
  await expect(record([bufferOf(24), bufferOf(36)])).rejects.toThrow('b has 3 elements, but a has 2');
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
  await expect(dispatcher.boundsOfPoints(ONES, undefined, { signal: new AbortController() })).rejects.toThrow(
    'signal is an AbortController; it must be an AbortSignal',
  );
  await expect(dispatcher.boundsOfPoints(ONES, undefined, { onProgress: 1 })).rejects.toThrow(
    'onProgress is 1',
  );
});
