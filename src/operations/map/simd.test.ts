// Each kernel against its registration and its plain loop, in every way that arrays can reach it.

import * as bulk from 'twinmath/bulk';
import { mirrors } from 'twinmath/parity';
import { describe, expect, test } from 'vitest';
import { boxesAround, frustum, shuffledSpheres } from '../../../harness/bench/scene.ts';
import { casesOf } from '../../../parity/runner/cases.ts';
import { Random } from '../../../parity/runner/random.ts';
import { packingOf } from '../../arrays/packing.ts';
import { mapOnCpu } from './call.ts';
import * as loops from './loops.generated.ts';
import * as kernels from './simd.generated.ts';

const accelerated = mirrors.filter(({ name }) => name in kernels);

function plain(name, ...args) {
  return mapOnCpu(mirrors.find((mirror) => mirror.name === name).signature, args, undefined, loops[name]);
}

/** Fails at the first item that differs by more than `tolerance`. NaN equals NaN, and −0 is not 0. */
function expectSame(actual, expected, label = '', tolerance = 0) {
  expect(actual.length, label).toBe(expected.length);
  const at = expected.findIndex(
    (value, i) => !Object.is(actual[i], value) && !(Math.abs(actual[i] - value) < tolerance),
  );
  expect(actual[at], `${label} at ${at}`).toBe(expected[at]);
}

const MEMORIES = {
  ordinary: () => (Type, length) => new Type(length),
  shared: () => (Type, length) => new Type(new SharedArrayBuffer(4 * length)),
  arena: () => {
    const arena = bulk.createArena(1 << 22);
    return (Type, length) => (Type === Float32Array ? arena.float32(length) : arena.uint32(length));
  },
  'an arena each': () => (Type, length) => MEMORIES.arena()(Type, length),
};

/** The elements of `packed`, with `gap` items of 7 before each. */
function spread(make, packed, width, gap) {
  const stride = width + gap;
  const data = make(packed.constructor, (packed.length / width) * stride).fill(7);
  packed.forEach((value, i) => (data[gap + Math.floor(i / width) * stride + (i % width)] = value));
  return { data, stride, offset: gap };
}

test('every row of the speed table has a kernel', () => {
  expect(accelerated.map(({ name }) => name)).toEqual(
    expect.arrayContaining([
      'mat4TransformPoint',
      'quatRotateVec3',
      'quatSlerpShortest',
      'mat4FromRotationTranslationScale',
      'mat4Multiply',
      'floatToHalf',
    ]),
  );
});

describe.each(accelerated)('$name', (mirror) => {
  const { name, signature } = mirror;
  const run = bulk[name];
  const widths = signature.parameters.map(({ type }) => packingOf(type).width);
  const { width, arrayType } = packingOf(signature.result);
  const columnsOf = (samples) =>
    signature.parameters.map(({ type }, i) =>
      packingOf(type).arrayType.from(samples.flatMap(({ inputs }) => [...inputs[i]])),
    );
  const count = 2003;
  const [cases] = casesOf(mirror, 5, count);
  const samples = Array.from({ length: count }, (_, i) => cases.at(i).sample);
  const columns = columnsOf(samples);

  test('meets the registered tolerance', () => {
    const out = run(...columns);
    const failures = samples.filter(
      (_, i) => !cases.at(i).judge.check(out.subarray(i * width, (i + 1) * width)).accepted,
    );
    expect(failures.slice(0, 3)).toEqual([]);
    if (arrayType === Uint32Array) expectSame(out, plain(name, ...columns));
  });

  test('gives the same bits from any memory at any stride, and leaves the gaps alone', () => {
    const expected = run(...columns);
    for (const [memory, open] of Object.entries(MEMORIES)) {
      for (const gap of [0, 1, 40]) {
        const make = open();
        const out = spread(make, new arrayType(expected.length), width, gap);
        run(...columns.map((column, i) => spread(make, column, widths[i], gap)), out);
        expectSame(out.data, spread(MEMORIES.ordinary(), expected, width, gap).data, `${memory}, gap ${gap}`);
      }
    }
  });

  test('broadcasts each argument, and replaces it in place', () => {
    columns.forEach((column, i) => {
      if (columns.length > 1) {
        const one = column.slice(-widths[i]);
        const repeated = column.map((_, at) => one[at % widths[i]]);
        expectSame(run(...columns.with(i, one)), run(...columns.with(i, repeated)), `argument ${i}`);
      }
      if (widths[i] !== width || !(column instanceof arrayType)) return;
      for (const [open, gap] of [
        [MEMORIES.ordinary, 0],
        [MEMORIES.ordinary, 2],
        [MEMORIES.shared, 2],
        [MEMORIES.arena, 0],
      ]) {
        const both = spread(open(), column, width, gap);
        run(...columns.with(i, both), both);
        expectSame(
          both.data,
          spread(MEMORIES.ordinary(), run(...columns), width, gap).data,
          `in place of ${i}`,
        );
      }
    });
  });

  test('lets no bad element disturb its neighbours', () => {
    const others = (out) => out.filter((_, at) => Math.floor(at / width) % 5 !== 0);
    for (const bad of [NaN, Infinity, -3e38, 1e-44]) {
      const spoiled = columns.map((column, i) =>
        column.map((value, at) => (Math.floor(at / widths[i]) % 5 === 0 ? bad : value)),
      );
      expectSame(others(run(...spoiled)), others(run(...columns)), String(bad));
    }
  });
});

test.each(mirrors.filter(({ signature }) => signature.parameters.length > 0))(
  '$name gives an element the same bits in any batch, at any place, and with any argument broadcast',
  (mirror) => {
    const { name, signature } = mirror;
    const count = 37;
    const [cases] = casesOf(mirror, 3, count);
    const samples = Array.from({ length: count }, (_, i) => cases.at(i).sample);
    const columnsOf = (rows) =>
      signature.parameters.map(({ type }, i) =>
        packingOf(type).arrayType.from(rows.flatMap(({ inputs }) => [...inputs[i]])),
      );
    const elementsOf = (columns) => {
      const out = bulk[name](...columns);
      const fields = ArrayBuffer.isView(out) ? [out] : Object.values(out);
      const length = fields.reduce((sum, field) => sum + field.length, 0) / packingOf(signature.result).width;
      return Array.from({ length }, (_, i) =>
        fields.flatMap((field) => [
          ...field.subarray((i * field.length) / length, ((i + 1) * field.length) / length),
        ]),
      );
    };
    const columns = columnsOf(samples);
    const expected = elementsOf(columns);
    expect(samples.flatMap((sample) => elementsOf(columnsOf([sample])))).toEqual(expected);
    expect(elementsOf(columnsOf(samples.slice(3, 10).reverse()))).toEqual(expected.slice(3, 10).reverse());
    if (columns.length === 1) return;
    columnsOf([samples.at(-1)]).forEach((one, i) => {
      const repeated = columns[i].map((_, at) => one[at % one.length]);
      expect(elementsOf(columns.with(i, one))).toEqual(elementsOf(columns.with(i, repeated)));
    });
  },
);

test('culls and bounds give the same answers from any memory at any stride', () => {
  const spheres = shuffledSpheres(5003);
  for (const [run, packed, width] of [
    [(items) => bulk.cullSpheres(frustum, items), spheres, 4],
    [(items) => bulk.cullAabbs(frustum, items), boxesAround(spheres), 6],
    [(items) => bulk.boundsOfPoints(items, new Float32Array(6)), boxesAround(spheres), 3],
  ]) {
    for (const [memory, open] of Object.entries(MEMORIES))
      for (const gap of [1, 40])
        expectSame(run(spread(open(), packed, width, gap)), run(packed), `${memory}, gap ${gap}`);
  }
});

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
  ])('%s of every code', (name) => {
    expectSame(bulk[name](everyShort), plain(name, everyShort));
  });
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
