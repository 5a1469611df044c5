// `each`, `repeat` and `indices` on the CPU, against the same elements written out.

import * as bulk from 'twinmath/bulk';
import { describe, expect, test, vi } from 'vitest';
import { randomFloats } from '../../../harness/tests/support/data.ts';
import { expectSame } from '../../../harness/tests/support/loops.ts';
import { copyElements } from '../../arrays/copy.ts';
import { packingOf } from '../../arrays/packing.ts';
import { PIECE_ELEMENTS } from '../../arrays/pieces.ts';
import * as signatures from '../../arrays/signatures.generated.ts';
import { borrow } from '../../bulk/allocator.ts';

vi.mock('../../arrays/copy.ts', { spy: true });
vi.mock('../../bulk/allocator.ts', { spy: true });

/** More than a piece, and not a multiple of 4. */
const COUNT = 2 * 3 * 7 * 101;
const scattered = (Type, length, limit) => Type.from({ length }, (_, i) => (i * 7919) % limit);

/** How many elements the data has, and how the call selects from them. */
const SELECTIONS = [
  [COUNT / 2, { each: 2 }],
  [COUNT / 7, { each: 7 }],
  [COUNT / 101, { each: 101 }],
  [2, { each: COUNT / 2 }],
  [1, { each: COUNT }],
  [3, { repeat: true }],
  [1001, { repeat: true }],
  [5, { each: 3, repeat: true }],
  [200, { indices: scattered(Uint8Array, COUNT, 200) }],
  [3000, { indices: scattered(Uint32Array, COUNT, 3000) }],
  [5 * COUNT, { indices: scattered(Uint32Array, COUNT, 5 * COUNT) }],
  [50, { indices: scattered(Uint16Array, 11, 50), each: 6, repeat: true }],
];

function writtenOut(data, width, { indices, each = 1 }) {
  const length = indices?.length ?? data.length / width;
  return new data.constructor(COUNT * width).map((_, at) => {
    const place = Math.floor(at / width / each) % length;
    return data[width * (indices ? indices[place] : place) + (at % width)];
  });
}

const arena = bulk.createArena(1 << 26);
const ordinary = (floats) => floats;
function inArena(floats) {
  const copy = arena.float32(floats.length);
  copy.set(floats);
  return copy;
}
function interleaved(data, width) {
  const spread = new data.constructor((data.length / width) * (width + 3));
  for (let i = 0; i < data.length; i++) spread[i + 3 * Math.floor(i / width) + 1] = data[i];
  return { data: spread, stride: width + 3, offset: 1 };
}

// Kernels that are written by hand, compiled ones, and a plain loop.
describe.each([
  'mat4TransformPoint',
  'mat4Multiply',
  'aabbTransform',
  'mat3TransformVec3',
  'vec2Lerp',
  'quatSlerpShortest',
  'mat4Inverse',
])('%s', (name) => {
  const { parameters, result } = signatures[name];
  const widths = parameters.map(({ type }) => packingOf(type).width);
  const floats = randomFloats(16 * 5 * COUNT + 9, -1, 1);
  const room = COUNT * packingOf(result).width;

  test.each([
    ['ordinary arrays', ordinary, ordinary],
    ['an arena', inArena, inArena],
    ['an arena, but for the selected data', ordinary, inArena],
    ['f64', (data) => Float64Array.from(data), (data) => new Float64Array(data)],
  ])('gives the same bits for each selection of each argument, in %s', (_, keepSelected, keepOthers) => {
    const others = widths.map((width, k) => keepOthers(floats.slice(k, k + width * COUNT)));
    const [expected, out] = [0, 1].map(() => keepOthers(new Float32Array(room)));
    widths.forEach((width, k) =>
      SELECTIONS.forEach(([length, selection], i) => {
        // Nothing else would say how long the call is.
        if (widths.length === 1 && selection.repeat) return;
        const data = keepSelected(floats.slice(9, 9 + width * length));
        const view = i % 2 && keepSelected === ordinary ? interleaved(data, width) : { data };
        bulk[name](...others.with(k, writtenOut(data, width, selection)), expected);
        bulk[name](...others.with(k, { ...view, ...selection }), out.fill(7));
        expectSame(out, expected, `argument ${k}, selection ${i}`);
      }),
    );
  });
});

test('both arguments may be selected from, with or without memory for their tables', () => {
  const [a, b] = [randomFloats((16 * COUNT) / 7, -1, 1), randomFloats(16 * 7, -1, 1, 2)];
  const expected = bulk.mat4Multiply(writtenOut(a, 16, { each: 7 }), writtenOut(b, 16, {}));
  const multiply = () => bulk.mat4Multiply({ data: a, each: 7 }, { data: b, repeat: true });
  expectSame(multiply(), expected);
  borrow.mockReturnValueOnce(undefined);
  expectSame(multiply(), expected);
});

test.each([{ each: 101 }, { each: 21, repeat: true }, { each: 2 }])(
  'a lone scalar may have %o',
  (selection) => {
    const data = randomFloats(selection.repeat ? COUNT / 21 : COUNT / selection.each, -1, 1);
    expectSame(bulk.scalarSin({ data, ...selection }), bulk.scalarSin(writtenOut(data, 1, selection)));
  },
);

test.each([Float32Array, Float64Array])('a matrix in a %o is not copied for every use', (Type) => {
  const points = new Type(3 * 100 * 100);
  for (const selection of [
    { each: 100 },
    { repeat: true },
    { indices: scattered(Uint8Array, 10_000, 100) },
  ]) {
    copyElements.mockClear();
    bulk.mat4TransformPoint({ data: new Type(16 * 100), ...selection }, points, points);
    const copied = copyElements.mock.calls.reduce((sum, [, , , count]) => sum + count, 0);
    // One that lies across the end of a piece is copied for both.
    expect(copied).toBeLessThanOrEqual(100 + 2 * Math.ceil(10_000 / PIECE_ELEMENTS));
  }
});
