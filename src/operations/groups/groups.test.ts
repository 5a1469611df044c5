import { F32_MAX } from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { describe, expect, test } from 'vitest';
import { randomFloats } from '../../../harness/tests/support/data.ts';
import { bufferOf, compute, device, submit } from '../../../harness/tests/support/gpu.ts';
import { expectSame } from '../../../harness/tests/support/loops.ts';
import { runOnBuffers } from '../../../parity/runner/levels.ts';
import { BOUNDS_OF_GROUPS } from './description.ts';

const EMPTY = [F32_MAX, F32_MAX, F32_MAX, -F32_MAX, -F32_MAX, -F32_MAX];
const onBuffers = (boxes, size, options) =>
  runOnBuffers(device, compute, BOUNDS_OF_GROUPS, [boxes, size], 1000, options);
const boxesIn = ({ min, max }) =>
  Array.from({ length: min.length / 3 }, (_, i) =>
    [min, max].flatMap((corner) => [...corner.subarray(3 * i, 3 * i + 3)]),
  );
const cube = (low, high) => [low, low, low, high, high, high];
const pack = (...boxes) => Float32Array.from(boxes.flat());

test.each([1, 2, 7, 4097])(
  'the kernel and the plain loop agree on groups of %i, across the ends of pieces',
  (size) => {
    const boxes = randomFloats(6 * 9001, -1, 1).map((x, at) =>
      at % 71 === 0 ? NaN : at % 6 < 3 ? Math.min(x, -0) : x + 0.9,
    );
    const { min, max } = bulk.boundsOfGroups(Float64Array.from(boxes), size);
    for (const form of [
      boxes,
      { min: { data: boxes, stride: 6 }, max: { data: boxes, stride: 6, offset: 3 } },
    ]) {
      const actual = bulk.boundsOfGroups(form, size);
      expectSame(actual.min, min);
      expectSame(actual.max, max);
    }
  },
);

describe.each([
  ['bulk', async (boxes, size) => bulk.boundsOfGroups(boxes, size)],
  ['GPU arrays', (boxes, size) => compute.boundsOfGroups(boxes, size)],
  ['GPU buffers', onBuffers],
])('%s', (_, run) => {
  test('the boxes that are left over are a group, and no boxes give no groups', async () => {
    const boxes = pack(cube(0, 1), cube(2, 3), cube(-5, -4));
    expect(boxesIn(await run(boxes, 2))).toEqual([cube(0, 3), cube(-5, -4)]);
    expect(boxesIn(await run(boxes, 2 ** 32 - 1))).toEqual([cube(-5, 3)]);
    expect(boxesIn(await run(pack(cube(1, 2)), 1))).toEqual([cube(1, 2)]);
    expect(boxesIn(await run(pack(), 2))).toEqual([]);
  });

  test('empty boxes and NaN add nothing, and an unbounded box stays unbounded', async () => {
    const groups = [
      [cube(1, 2), [-9, -9, 9, 9, 9, 8]],
      [[NaN, -9, -9, 9, 9, 9], cube(1, 2)],
      [EMPTY, [-9, -9, -9, 9, 9, NaN]],
      [cube(-Infinity, 0), cube(1, Infinity)],
      [cube(0, -0), EMPTY],
    ];
    const expected = [cube(1, 2), cube(1, 2), EMPTY, cube(-Infinity, Infinity), cube(0, 0)];
    expect(boxesIn(await run(pack(...groups.flat()), 2))).toEqual(expected);
  });

  // The last two sizes are below and above what one piece holds.
  test.each([
    [4000, 9],
    [750_000, 1001],
    [750_000, 720_000],
  ])('%i points as boxes, in groups of %i, give the bounds of those points', async (count, size) => {
    const points = randomFloats(3 * count, -1, 1);
    const expected = [];
    for (let first = 0; first < count; first += size) {
      const group = points.subarray(3 * first, 3 * (first + size));
      group[0] = -2 - first;
      group[group.length - 1] = 2 + first;
      expected.push(...boxesIn(bulk.boundsOfPoints(group)));
    }
    expect(boxesIn(await run({ min: points, max: points }, size))).toEqual(expected);
  });

  test.each([0, 1.5, undefined])('a size of %s is refused', async (size) => {
    await expect(run(pack(cube(0, 1)), size)).rejects.toThrow(`boundsOfGroups: size is ${size}`);
  });
});

test('countBuffer leaves boxes out, and the groups past it unwritten', async () => {
  const boxes = pack(...Array.from({ length: 40 }, (_, i) => cube(i, i + 1)));
  const countBuffer = bufferOf(Uint32Array.of(13));
  expect(boxesIn(await onBuffers(boxes, 10, { count: 30, countBuffer }))).toEqual([
    cube(0, 10),
    cube(10, 13),
  ]);
});

test('one array takes both corners, and a box that is narrowed to f32 still holds its boxes', async () => {
  const boxes = [...cube(0, 1), ...cube(6_400_000.4, 6_400_000.6)];
  expect(bulk.boundsOfGroups(boxes, 1, new Float32Array(12))).toEqual(
    pack(cube(0, 1), cube(6.4e6, 6.4e6 + 1)),
  );
  const two = pack(cube(0, 1), cube(2, 3));
  expect(await compute.boundsOfGroups(two, 1, new Float32Array(12))).toEqual(two);
});

test('boxes in a buffer must fit one binding', async () => {
  const boxes = bufferOf(24 * 6e6);
  await expect(
    submit((encoder) => compute.encode.boundsOfGroups(encoder, boxes, 6e6, bufferOf(24))),
  ).rejects.toThrow('boundsOfGroups: boxes must fit one binding');
  boxes.destroy();
});
