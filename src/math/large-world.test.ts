import fc from 'fast-check';
import * as math from 'twinmath/f64';
import * as shader from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';
import { between, mat4, numbers, unitVec3, vec3 } from '../../harness/tests/support/arbitraries.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { compute } from '../../harness/tests/support/gpu.ts';
import { sides } from '../../harness/tests/support/sides.ts';

const { SPLIT_CELL_SIZE, SPLIT_MAX } = math;

describe('split positions', () => {
  test('are the nearest cell and an f32 offset', () => {
    expect(math.vec3Split([6.4e6 + 0.1, -129, 127])).toEqual({
      cell: [25_000, -1, 0],
      offset: [Math.fround(0.1), 127, 127],
    });
    expect(SPLIT_MAX).toBe((2 ** 31 - 1) * SPLIT_CELL_SIZE);
  });

  test('join to within 4e-6 over the whole range', () => {
    fc.assert(
      fc.property(unitVec3, between(-3, Math.log10(SPLIT_MAX) - 1e-9), (direction, power) => {
        const position = Object.freeze(math.vec3Scale(direction, 10 ** power));
        const { cell, offset } = math.vec3Split(position);
        expectClose(
          math.vec3Subtract(math.vec3Join(Int32Array.from(cell), offset), position),
          [0, 0, 0],
          4e-6,
        );
      }),
    );
  });

  test('may be made in place', () => {
    const position = [300.5, 0, -300.5];
    const out = { cell: new Int32Array(3), offset: position };
    expect(math.vec3Split(position, out)).toBe(out);
    expectClose(
      out,
      [
        [1, 0, -1],
        [44.5, 0, -44.5],
      ],
      0,
    );
    expect(math.vec3Join(out.cell, position, position)).toEqual([300.5, 0, -300.5]);
  });

  test.each([SPLIT_MAX + 1, -Infinity, NaN])('refuse %d before they write', (bad) => {
    const one = math.vec3Split([1, 2, 3]);
    expect(() => math.vec3Split([500, 500, bad], one)).toThrow(
      `position[2] is ${bad}; it must be within ±${SPLIT_MAX}`,
    );
    expect(one).toEqual(math.vec3Split([1, 2, 3]));
    const many = math.splitPositions(new Float64Array(6));
    expect(() => math.splitPositions([500, 500, 500, 0, bad, 0], many)).toThrow('positions[4]');
    expect(many).toEqual(math.splitPositions(new Float64Array(6)));
  });

  test('in bulk, refuse arrays that do not fit', () => {
    const out = math.splitPositions([1, 2, 3]);
    expect(() => math.splitPositions([1, 2])).toThrow('positions has length 2; it must be a multiple of 3');
    expect(() => math.splitPositions([1, 2, 3, 4, 5, 6], out)).toThrow('out.cells has length 3');
    expect(() => math.splitPositions([1, 2, 3], { ...out, cells: new Uint32Array(3) })).toThrow(
      'out.cells has type Uint32Array; it must be Int32Array',
    );
  });

  describe.each(sides)('on the $name', ({ call }) => {
    const subtract = (a, b) =>
      call('vec3SplitSubtract', ...Object.values(math.vec3Split(a)), ...Object.values(math.vec3Split(b)));

    test.each([6.4e6 + 0.123, 6.4e6 + 127.995, -6.4e6 - 128.005, SPLIT_MAX / 4 + 0.1])(
      'two points 1 cm apart at %d stay so within 0.1 mm',
      async (x) => {
        const camera = [x - 30.7, 0, 0];
        const [[near], [far]] = [await subtract([x, 0, 0], camera), await subtract([x + 0.01, 0, 0], camera)];
        expectClose(far - near, 0.01, 1e-4);
        expectClose(await subtract([x + 0.01, 0, 0], [x, 0, 0]), [0.01, 0, 0], 1e-4);
      },
    );

    test('the ends of the range are a world apart, not next to each other', async () => {
      expectClose(await subtract([SPLIT_MAX, -SPLIT_MAX, 0], [-SPLIT_MAX, SPLIT_MAX, 0]), [
        2 * SPLIT_MAX,
        -2 * SPLIT_MAX,
        0,
      ]);
    });
  });

  test('on the GPU, differences are within the documented error', async () => {
    const origin = [4e6 + 127.9, -3e6 + 0.37, 4e6 - 0.61];
    const steps = fc
      .sample(fc.tuple(numbers(3, 1), between(-3, 7)), 2000)
      .flatMap(([step, power]) => math.vec3Scale(step, 10 ** power));
    const positions = Float64Array.from(steps, (step, i) => origin[i % 3] + step);
    const { cells, offsets } = math.splitPositions(positions);
    const { cell, offset } = math.vec3Split(origin);
    const relative = await compute.map(shader.vec3SplitSubtract, [cells, offsets, cell, offset]);
    expect(
      steps.filter((step, i) => !(Math.abs(relative[i] - step) <= 4e-5 + 3e-7 * Math.abs(step))),
    ).toEqual([]);
  });
});

describe('vec3TryMakeRelative', () => {
  test('subtracts in f64, up to and including the limit', () => {
    expect(math.vec3TryMakeRelative([1e9 + 0.25, 5, -2], [1e9, 5, 0], 2, new Float32Array(3))).toEqual(
      Float32Array.of(0.25, 0, -2),
    );
    const position = [3, 4, 5];
    expect(math.vec3TryMakeRelative(position, Object.freeze([1, 1, 1]), Infinity, position)).toBe(position);
    expect(position).toEqual([2, 3, 4]);
  });

  test.each([[[-3, 0, 0]], [[0, 3, 0]], [[0, 0, 3]], [[0, NaN, 0]]])(
    'refuses %j, and leaves out alone',
    (position) => {
      const out = [7, 7, 7];
      expect(math.vec3TryMakeRelative(position, [0, 0, 0], 2, out)).toBeNull();
      expect(out).toEqual([7, 7, 7]);
    },
  );
});

describe('packMat4IntoF32', () => {
  test('subtracts the origin before it narrows', () => {
    const model = math.mat4FromRotationTranslationScale(
      [0.2, 0.4, 0.4, 0.8],
      [4.6e6 + 0.123, 0, 0],
      [1, 1, 1],
    );
    expectClose(math.packMat4IntoF32(new Float32Array(16), model, 0, 0, [4.6e6, 0, 0])[12], 0.123, 1e-7);
  });

  test('writes translate(−origin) × mat, and nothing around it', () => {
    fc.assert(
      fc.property(mat4, vec3, (m, origin) => {
        const view = new Float32Array(20).fill(7);
        expect(math.packMat4IntoF32(view, Object.freeze([9, 9, ...m]), 3, 2, origin)).toBe(view);
        expectClose(view, [
          7,
          7,
          7,
          ...math.mat4Multiply(math.mat4FromTranslation(math.vec3Negate(origin)), m),
          7,
        ]);
      }),
    );
  });

  test('may move a matrix within one array', () => {
    const view = Float32Array.from({ length: 20 }, (_, i) => i);
    const expected = view.slice().copyWithin(4, 0, 16);
    expect(math.packMat4IntoF32(view, view, 4)).toEqual(expected);
  });

  test.each([
    [[5], 'view has length 20; it must hold 16 numbers from index 5'],
    [[0, 1], 'mat has length 16; it must hold 16 numbers from index 1'],
    [[-1], 'offsetFloats is -1'],
    [[0, 0.5], 'srcOffsetFloats is 0.5'],
    [[0, 0, [1, 2]], 'origin has length 2'],
  ])('refuses %j before it writes', (rest, message) => {
    const view = new Float32Array(20);
    expect(() => math.packMat4IntoF32(view, math.mat4Identity(), ...rest)).toThrow(message);
    expect(view).toEqual(new Float32Array(20));
  });

  test('refuses a view of bytes', () => {
    expect(() => math.packMat4IntoF32(new Uint8Array(64), math.mat4Identity())).toThrow(
      'view has type Uint8Array; it must be Float32Array',
    );
  });
});
