// The kernels against each other and their plain loops, in every way that arrays can reach it.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { mirrors } from 'twinmath/parity';
import { describe, expect, test } from 'vitest';
import { boxesAround, frustum, shuffledSpheres } from '../../../harness/bench/scene.ts';
import { casesOf } from '../../../parity/runner/cases.ts';
import { Random } from '../../../parity/runner/random.ts';
import { entries } from '../../../harness/site/reference/entries.generated.ts';
import { packingOf, resultFields } from '../../arrays/packing.ts';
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
    return (Type, length) => {
      const words = arena.uint32(length);
      return new Type(words.buffer, words.byteOffset, length);
    };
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

test('at least nine in ten functions run on SIMD, and the reference says why each of the others does not', () => {
  const source = readFileSync(join(import.meta.dirname, 'mirrors.generated.ts'), 'utf8');
  const onLoops = mirrors.map(({ name }) => name).filter((name) => !source.includes(`kernels.${name})`));
  expect(onLoops.length).toBeLessThan(mirrors.length / 10);
  const reasons = entries.filter(({ plainLoop }) => plainLoop);
  expect(reasons.map(({ name }) => name).sort()).toEqual(onLoops.sort());
  for (const { name, plainLoop } of reasons)
    expect(plainLoop, name).toMatch(/needs `(pow|exp|log)2?`|is faster/);
});

// Parity holds each kernel to its registered tolerance. A kernel's loads and stores depend only on the widths of its
// streams, so one of each shape is tried in every memory, beside those that are written by hand.
const shapeOf = ({ signature: { parameters, result } }) =>
  [parameters, resultFields(result)].map((list) => list.map(({ type }) => packingOf(type).width)).join(' → ');
const byHand = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith('.as.ts'))
  .map((file) => readFileSync(join(import.meta.dirname, file), 'utf8'))
  .join();
const shapes = new Map(
  accelerated.map((mirror) => [
    byHand.includes(`function ${mirror.name}(`) ? mirror.name : shapeOf(mirror),
    mirror,
  ]),
);

describe.each([...shapes.values()].filter(({ signature }) => signature.parameters.length > 0))(
  '$name',
  (mirror) => {
    const { name, signature } = mirror;
    const widths = signature.parameters.map(({ type }) => packingOf(type).width);
    const fields = resultFields(signature.result).map(({ name: field, type }) => ({
      field,
      ...packingOf(type),
    }));
    const outOf = (list) =>
      signature.result.kind === 'struct'
        ? Object.fromEntries(list.map((out, k) => [fields[k].field, out]))
        : list[0];
    /** An array for each field of the result. */
    const run = (...args) => {
      const out = bulk[name](...args);
      return ArrayBuffer.isView(out) ? [out] : Object.values(out);
    };
    // With gaps, this many elements take more than one window.
    const count = Math.ceil(16_000 / widths.reduce((sum, width) => sum + width + 2, fields[0].width + 2)) | 3;
    const [cases] = casesOf(mirror, 5, 61);
    const columns = signature.parameters.map(({ type }, k) =>
      packingOf(type).arrayType.from(
        Array.from({ length: count }, (_, i) => [...cases.batch.inputsAt(i % 61)[k]]).flat(),
      ),
    );
    const withGaps = (packed, width, gap) => spread(MEMORIES.ordinary(), packed, width, gap).data;

    test('gives the same bits from any memory at any stride, and leaves the gaps alone', () => {
      const expected = run(...columns);
      for (const [memory, open] of Object.entries(MEMORIES)) {
        for (const gap of [0, 2, 40]) {
          const make = open();
          const outs = fields.map(({ arrayType, width }) =>
            spread(make, new arrayType(count * width), width, gap),
          );
          run(...columns.map((column, i) => spread(make, column, widths[i], gap)), outOf(outs));
          outs.forEach(({ data }, k) =>
            expectSame(data, withGaps(expected[k], fields[k].width, gap), `${memory}, gap ${gap}`),
          );
        }
      }
    });

    test('replaces each argument in place', () => {
      const expected = run(...columns);
      columns.forEach((column, i) =>
        fields.forEach(({ width, arrayType }, k) => {
          if (widths[i] !== width || !(column instanceof arrayType)) return;
          for (const [open, gap] of [
            [MEMORIES.ordinary, 0],
            [MEMORIES.ordinary, 2],
            [MEMORIES.shared, 2],
            [MEMORIES.arena, 0],
          ]) {
            const both = spread(open(), column, width, gap);
            run(...columns.with(i, both), outOf(expected.map((out) => out.slice()).with(k, both)));
            expectSame(both.data, withGaps(expected[k], width, gap), `in place of ${i}`);
          }
        }),
      );
      expect(expected[0].length).toBe(count * fields[0].width);
    });

    test('lets no bad element disturb its neighbours', () => {
      const others = (outs) =>
        outs.flatMap((out, k) => [...out.filter((_, at) => Math.floor(at / fields[k].width) % 5 !== 0)]);
      const expected = others(run(...columns));
      for (const bad of [NaN, Infinity, -3e38, 1e-44]) {
        const spoiled = columns.map((column, i) =>
          column.map((value, at) => (Math.floor(at / widths[i]) % 5 === 0 ? bad : value)),
        );
        expectSame(others(run(...spoiled)), expected, String(bad));
      }
    });
  },
);

test("a struct's fields may share an array, side by side or in each other's gaps", () => {
  const boxes = boxesAround(shuffledSpheres(5003));
  const { min, max } = bulk.aabbExpandMargin(boxes, 1);
  const side = (first, second, gap) =>
    Float32Array.from({ length: (6 + gap) * 5003 }, (_, at) => {
      const [i, k] = [Math.floor(at / (6 + gap)), at % (6 + gap)];
      return k < 6 ? (k < 3 ? first : second)[3 * i + (k % 3)] : 7;
    });
  for (const open of Object.values(MEMORIES)) {
    const data = open()(Float32Array, 8 * 5003).fill(7);
    bulk.aabbExpandMargin(boxes, 1, { data, stride: 8 });
    expectSame(data, side(min, max, 2));
    bulk.aabbExpandMargin(boxes, 1, { max: { data, stride: 8 }, min: { data, stride: 8, offset: 3 } });
    expectSame(data, side(max, min, 2));
    const inPlace = spread(open(), boxes, 6, 0).data;
    expectSame(bulk.aabbExpandMargin(inPlace, 1, inPlace), side(min, max, 0));
  }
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

test.each(accelerated.filter(({ name }) => /^(hash|pcg32|morton|u32ToUnit)/.test(name)))(
  '$name keeps its bits',
  ({ name, signature }) => {
    const random = new Random(4, name);
    const columns = signature.parameters.map(({ type }) =>
      Uint32Array.from({ length: 5000 * packingOf(type).width }, () => random.u32()),
    );
    expectSame(bulk[name](...columns), plain(name, ...columns));
  },
);

test.each(accelerated.filter(({ name }) => name.startsWith('noise')))(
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
