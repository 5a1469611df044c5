// The kernels against themselves, in every way that arrays can reach it.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as bulk from 'twinmath/bulk';
import { mirrors } from 'twinmath/parity';
import { describe, expect, test } from 'vitest';
import { boxesAround, frustum, shuffledSpheres } from '../../../harness/tests/support/data.ts';
import { casesOf } from '../../../parity/runner/cases.ts';
import { expectSame } from '../../../harness/tests/support/loops.ts';
import { onLoops as reasons } from '../../../harness/build/on-loops.generated.ts';
import { packingOf, resultFields } from '../../arrays/packing.ts';
import { WIDEST_GAP } from '../../bulk/window.ts';
import * as kernels from './cpu/simd.generated.ts';

const CPU = join(import.meta.dirname, 'cpu');
const accelerated = mirrors.filter(({ name }) => name in kernels);

const MEMORIES = {
  ordinary: () => (Type, length) => new Type(length),
  shared: () => (Type, length) => new Type(new SharedArrayBuffer(4 * length)),
  arena: (bytes = 1 << 22) => {
    const arena = bulk.createArena(bytes);
    return (Type, length) => {
      const words = arena.uint32(length);
      return new Type(words.buffer, words.byteOffset, length);
    };
  },
  'an arena each': () => (Type, length) => MEMORIES.arena(4 * length)(Type, length),
};

/** The elements of `packed`, with `gap` items of 7 before each. */
function spread(make, packed, width, gap) {
  const stride = width + gap;
  const data = make(packed.constructor, (packed.length / width) * stride).fill(7);
  for (let from = 0, to = gap; from < packed.length; to += gap)
    for (let k = 0; k < width; k++) data[to++] = packed[from++];
  return { data, stride, offset: gap };
}

/** A copy in which every fifth element is all `value`. */
function withEveryFifth(packed, width, value) {
  const copy = packed.slice();
  for (let at = 0; at < copy.length; at += 5 * width) for (let k = 0; k < width; k++) copy[at + k] = value;
  return copy;
}

/** Comparing bytes is many times quicker, so the items are gone through only if those differ. */
function expectSameBytes(actual, expected, label) {
  const [a, b] = [actual, expected].map((items) =>
    Buffer.from(items.buffer, items.byteOffset, items.byteLength),
  );
  if (!a.equals(b)) expectSame(actual, expected, label);
}

test('at least nine in ten functions run on SIMD, and the reference says why each of the others does not', () => {
  const source = readFileSync(join(CPU, 'mirrors.generated.ts'), 'utf8');
  const onLoops = mirrors
    .map(({ name }) => name)
    .filter((name) => !new RegExp(`kernels\\.${name}\\b`).test(source));
  expect(onLoops.length).toBeLessThan(mirrors.length / 10);
  expect(Object.keys(reasons).sort()).toEqual(onLoops.sort());
  for (const [name, reason] of Object.entries(reasons)) expect(reason, name).toMatch(/is faster/);
});

// Parity holds each kernel to its registered tolerance. A kernel's loads and stores depend only on the widths of its
// streams, so one of each shape is tried in every memory, beside those that are written by hand.
const shapeOf = ({ signature: { parameters, result } }) =>
  [parameters, resultFields(result)].map((list) => list.map(({ type }) => packingOf(type).width)).join(' → ');
const byHand = readdirSync(CPU)
  .filter((file) => file.endsWith('.as.ts'))
  .map((file) => readFileSync(join(CPU, file), 'utf8'))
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
    const rows = Array.from({ length: 61 }, (_, i) => cases.batch.inputsAt(i));
    const columns = signature.parameters.map(({ type }, k) => {
      const column = new (packingOf(type).arrayType)(count * widths[k]);
      for (let i = 0; i < count; i++) column.set(rows[i % rows.length][k], i * widths[k]);
      return column;
    });
    const withGaps = (packed, width, gap) => spread(MEMORIES.ordinary(), packed, width, gap).data;

    test('gives the same bits from any memory at any stride, and leaves the gaps alone', () => {
      const expected = run(...columns);
      for (const gap of [0, 2, WIDEST_GAP + 1]) {
        const spreadOut = (packed, width) => spread(MEMORIES.ordinary(), packed, width, gap);
        const inputs = columns.map((column, i) => spreadOut(column, widths[i]));
        const blanks = fields.map(({ arrayType, width }) => spreadOut(new arrayType(count * width), width));
        const wanted = fields.map(({ width }, k) => spreadOut(expected[k], width).data);
        for (const [memory, open] of Object.entries(MEMORIES)) {
          const make = open();
          const copyOf = (view) => {
            const data = make(view.data.constructor, view.data.length);
            data.set(view.data);
            return { ...view, data };
          };
          const outs = blanks.map(copyOf);
          run(...inputs.map(copyOf), outOf(outs));
          outs.forEach(({ data }, k) => expectSameBytes(data, wanted[k], `${memory}, gap ${gap}`));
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
            expectSameBytes(both.data, withGaps(expected[k], width, gap), `in place of ${i}`);
          }
        }),
      );
      expect(expected[0].length).toBe(count * fields[0].width);
    });

    test('lets no bad element disturb its neighbours', () => {
      const others = (outs) => outs.map((out, k) => withEveryFifth(out, fields[k].width, 0));
      const expected = others(run(...columns));
      for (const bad of [NaN, Infinity, -3e38, 1e-44]) {
        const spoiled = columns.map((column, i) => withEveryFifth(column, widths[i], bad));
        others(run(...spoiled)).forEach((out, k) => expectSameBytes(out, expected[k], String(bad)));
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
    const samples = Array.from({ length: count }, (_, i) => cases.batch.inputsAt(i));
    const columnsOf = (rows) =>
      signature.parameters.map(({ type }, i) =>
        packingOf(type).arrayType.from(rows.flatMap((inputs) => [...inputs[i]])),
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
