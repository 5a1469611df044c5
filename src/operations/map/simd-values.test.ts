// What the kernels give where more is promised than a tolerance: stored data, infinity and NaN.

import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { mirrors } from 'twinmath/parity';
import { describe, expect, test } from 'vitest';
import { expectSame, plain } from '../../../harness/tests/support/loops.ts';
import { casesOf } from '../../../parity/runner/cases.ts';
import { Random } from '../../../parity/runner/random.ts';
import { packingOf } from '../../arrays/packing.ts';

const SPECIAL = [0, -0, 1, -1, NaN, Infinity, -Infinity, 1e-45, -1e-45, 3.4e38, -3.4e38, 0.5, -0.5];

/** The floats nearest to each value, and the two to either side. */
function around(values) {
  const bits = new Uint32Array(Float32Array.from(values).buffer);
  return new Float32Array(
    Uint32Array.from({ length: 5 * bits.length }, (_, i) => bits[Math.floor(i / 5)] + (i % 5) - 2).buffer,
  );
}

describe('packed codes are those of the plain loops', () => {
  const random = new Random(9);
  const anyBits = Uint32Array.from({ length: 60_000 }, () => random.u32());
  const everyShort = Uint32Array.from({ length: 65_536 }, (_, i) => i + 65_536 * ((i * 40_503) & 0xffff));
  const withOthers = (values) => {
    const all = Float32Array.from([
      ...around(SPECIAL),
      ...around(values),
      ...new Float32Array(anyBits.buffer),
    ]);
    return all.subarray(0, all.length - (all.length % 4));
  };

  test.each([
    ['packUnorm4x8', 255],
    ['packSnorm4x8', 127],
    ['packUnorm2x16', 65_535],
    ['packSnorm2x16', 32_767],
  ])('%s, around every tie', (name, steps) => {
    const values = withOthers(Array.from({ length: 4 * steps + 1 }, (_, i) => (i / 2 - steps) / steps));
    expectSame(bulk[name](values), plain(name, values));
  });

  test.each(['floatToHalf', 'packHalf2'])('%s, around every tie', (name) => {
    const halves = plain('halfToFloat', everyShort);
    const values = withOthers([65_520, ...halves, ...halves.map((half, i) => (half + halves[i + 1]) / 2)]);
    expectSame(bulk[name](values), plain(name, values));
  });

  test.each(['packRgb10a2', 'packRg11b10', 'packRgb9e5', 'packQuatSmallestThree'])(
    '%s, at any scale and with any special component',
    (name) => {
      const special = SPECIAL.flatMap((x) =>
        SPECIAL.flatMap((y) => SPECIAL.flatMap((z) => SPECIAL.flatMap((w) => [x, y, z, w]))),
      );
      const halves = plain('halfToFloat', everyShort.subarray(0, 0x7c00));
      const ties = around(Array.from({ length: 2048 }, (_, i) => i / 2046));
      const all = Float32Array.from([
        ...special,
        ...new Float32Array(anyBits.buffer),
        ...around(halves),
        ...ties,
        ...Array.from({ length: 400_000 }, () => random.gaussian()),
      ]);
      const values = all.subarray(0, all.length - (all.length % 12));
      expectSame(bulk[name](values), plain(name, values));
    },
  );

  test('packOctahedral, at any scale and with any special component', () => {
    const special = SPECIAL.flatMap((x) => SPECIAL.flatMap((y) => SPECIAL.flatMap((z) => [x, y, z])));
    const values = Float32Array.from([
      ...special,
      ...new Float32Array(anyBits.buffer),
      ...Array.from({ length: 300_000 }, () => random.gaussian()),
    ]);
    expectSame(bulk.packOctahedral(values), plain('packOctahedral', values));
  });

  test.each([
    'halfToFloat',
    'unpackHalf2',
    'unpackUnorm4x8',
    'unpackSnorm4x8',
    'unpackUnorm2x16',
    'unpackSnorm2x16',
    'unpackRgb10a2',
    'unpackRg11b10',
    'unpackRgb9e5',
  ])('%s of every code', (name) => {
    expectSame(bulk[name](everyShort), plain(name, everyShort));
  });
});

test.each(mirrors.filter(({ name }) => /^(hash|pcg32|morton|u32ToUnit)/.test(name)))(
  '$name keeps its bits',
  ({ name, signature }) => {
    const random = new Random(4, name);
    const columns = signature.parameters.map(({ type }) =>
      Uint32Array.from({ length: 5000 * packingOf(type).width }, () => random.u32()),
    );
    expectSame(bulk[name](...columns), plain(name, ...columns));
  },
);

test.each(mirrors.filter(({ name }) => name.startsWith('noise')))(
  '$name is within 8e-6 of its stored values, however far out',
  ({ name, signature }) => {
    const random = new Random(4, name);
    const { width } = packingOf(signature.parameters[0].type);
    const points = Float32Array.from(
      { length: 5000 * width },
      (_, i) => random.gaussian() * 2 ** ((Math.floor(i / width) % 40) - 4),
    );
    const args = [points, 1234, 6, 0.5].slice(0, signature.parameters.length);
    expectSame(bulk[name](...args), plain(name, ...args), '', 8e-6);
  },
);

describe('what is promised of infinity and NaN holds in f32 too', () => {
  const f32 = (...values) => Float32Array.from(values.flat());

  test('an infinity equals only itself, and NaN equals nothing', () => {
    const [a, b] = [SPECIAL.flatMap((x) => SPECIAL.map(() => x)), SPECIAL.flatMap(() => SPECIAL)].map(
      (list) => f32(list),
    );
    for (const tolerance of [0, 1e-6, 0.5])
      expectSame(bulk.scalarEquals(a, b, tolerance), plain('scalarEquals', a, b, tolerance));
  });

  test('a far distance or a tMax of Infinity is unbounded', () => {
    const unbounded = mirrors.flatMap((mirror) =>
      mirror.signature.parameters.flatMap(({ name, type }, k) =>
        name === 'far' || type.name === 'Ray' ? [[mirror, k]] : [],
      ),
    );
    expect(unbounded.length).toBeGreaterThan(15);
    for (const [mirror, k] of unbounded) {
      const { batch } = casesOf(mirror, 2, 40).next().value;
      for (let i = batch.count - 40; i < batch.count; i++) {
        const resultWith = (limit) => {
          const args = batch
            .inputsAt(i)
            .map((input, at) => packingOf(mirror.signature.parameters[at].type).arrayType.from(input));
          const out = bulk[mirror.name](...args.with(k, args[k].fill(limit, -1)));
          return (ArrayBuffer.isView(out) ? [out] : Object.values(out)).flatMap((field) =>
            [...field].map((x) => Math.min(x, math.F32_MAX)),
          );
        };
        expect(resultWith(Infinity), mirror.name).toEqual(resultWith(math.F32_MAX));
      }
    }
  });

  test('a scale that is not finite decomposes to the identity rotation', () => {
    for (const bad of [NaN, Infinity])
      for (const at of [0, 1, 2]) {
        const m = math.mat4FromRotationTranslationScale([0, 0.6, 0, 0.8], [1, 2, 3], [1, 1, 1].with(at, bad));
        expectSame(bulk.mat4Decompose(m).rotation, [0, 0, 0, 1]);
      }
  });

  test('an endless box stays finite under a matrix', () => {
    const boxes = f32(
      [-Infinity, 0, -Infinity, Infinity, 1, Infinity],
      [-3e38, -3e38, 0, 3e38, 3e38, 1],
      [1, 0, 0, 0, 1, 1],
    );
    const m = math.mat4FromRotationTranslationScale([0, 0.6, 0, 0.8], [1, 2, 3], [2, 2, 2]);
    expect(bulk.aabbTransform(m, boxes)).toEqual(plain('aabbTransform', m, boxes));
  });

  test('an endless point is transformed alike by one matrix and by many', () => {
    const m = math.mat4FromRotationTranslation([0.2, 0.4, 0.4, 0.8], [1, 2, 3]);
    const points = f32([Infinity, 1, 1], [1, 2, 3]);
    expectSame(bulk.mat4TransformPoint(m, points), bulk.mat4TransformPoint(f32([...m], [...m]), points));
  });
});

test('a vector along an axis normalises to exactly 1', () => {
  const lengths = Array.from({ length: 200 }, (_, i) => i + 1);
  for (const size of [2, 3, 4]) {
    const along = (value) => Float32Array.from(lengths.flatMap((x) => Array(size).fill(0).with(1, value(x))));
    expectSame(
      bulk[`vec${size}Normalize`](along((x) => x)),
      along(() => 1),
    );
  }
});

describe('beyond the registered domains', () => {
  const many = (values) => Float32Array.from(Array(64).fill(values).flat());

  test('normalising takes every scale of f32', () => {
    const scales = Array.from({ length: 275 }, (_, i) => 2 ** (i - 149));
    const vectors = Float32Array.from(scales.flatMap((s) => [s, -2 * s, 2 * s]));
    expectSame(bulk.vec3Normalize(vectors), plain('vec3Normalize', vectors), '', 2e-7);
    const quats = Float32Array.from(scales.flatMap((s) => [s, -2 * s, 2 * s, 4 * s]));
    expectSame(bulk.quatNormalize(quats), plain('quatNormalize', quats), '', 2e-7);
  });

  test('a slerp starts exactly at its first end, and goes on round for any t', () => {
    const [a, b] = [many([0.2, 0.4, 0.4, 0.8]), many([0.6, 0, -0.8, 0])];
    expectSame(bulk.quatSlerpShortest(a, b, 0), a);
    const t = new Float32Array(64).map((_, i) => 0.7 * (i - 32));
    expectSame(bulk.quatSlerpShortest(a, b, t), plain('quatSlerpShortest', a, b, t), '', 1e-5);
    for (const far of [1e10, 1e30, -3.4e38]) {
      expect(Math.hypot(...bulk.quatSlerpShortest(a, b, far).subarray(0, 4))).toBeCloseTo(1, 5);
      expect(bulk.quatSlerpShortest(a, a, far).every(Number.isFinite)).toBe(true);
    }
  });

  test('an array of three-float elements may end where its arena does', () => {
    const points = bulk
      .createArena(3 * 65_536)
      .float32(3 * 16_384)
      .fill(2);
    expect(bulk.boundsOfPoints(points).max).toEqual(Float32Array.of(2, 2, 2));
  });
});
