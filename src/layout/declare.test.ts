import { afterAll, describe, expect, test } from 'vitest';
import * as l from 'twinmath/layout';
import { array, declareWgsl, f32, layoutOf, struct, vec3f } from 'twinmath/layout';
import { requestAdapter } from 'twinmath/node';
import { declareWithAttributes, randomStruct } from '../../harness/tests/support/schemas.ts';
import { Random } from '../../parity/runner/random.ts';
import { readBack } from '../../parity/runner/read-back.ts';
import { COPY_SRC, STORAGE } from '../compute/flags.ts';
import { isRuntimeSized } from './schema.ts';
import { typeOfField } from './types.ts';

const Inner = struct('Inner', { x: f32 });

test('nested structs are declared once, and WGSL that already fits gets no padding', () => {
  const S = struct('S', { a: Inner, b: array(Inner, 2), c: vec3f });
  expect(declareWgsl([S, Inner])).toBe(
    'struct Inner {\n  x: f32,\n}\n\nstruct S {\n  a: Inner,\n  b: array<Inner, 2>,\n  c: vec3f,\n}',
  );
});

test('std140 is padded with members, into a portable uniform', () => {
  const S = struct('S', { _pad0: f32, inner: Inner, b: f32 });
  const source = declareWgsl(S, 'std140');
  expect(layoutOf(l.structFromWgsl(source, 'S'), 'uniform')).toMatchObject({
    size: 48,
    offsets: { _pad0: 0, _pad1: 4, inner: 16, b: 32 },
  });
  expect(source).not.toContain('@');
});

test.each([
  [
    struct('S', { m: l.mat2x2f }),
    'std140',
    'S.m has no WGSL form: std140 puts the columns of mat2x2f 16 bytes apart, and WGSL 8',
  ],
  [struct('S', { a: array(f32, 2) }), 'std140', 'the elements of array<f32, 2> 16 bytes apart, and WGSL 4'],
  [struct('S', { a: array(f32, 2) }), 'uniform', 'not a portable uniform'],
  [struct('S', { target: f32 }), 'storage', 'S.target has a name that WGSL reserves'],
  [struct('vec3f', { a: f32 }), 'storage', 'cannot be named vec3f'],
  [
    struct('S', { a: Inner, b: struct('Inner', { y: f32 }) }),
    'storage',
    'two different structs are named Inner',
  ],
] as const)('it says why there is no declaration: %#', (schema, rules, message) => {
  expect(() => declareWgsl(schema, rules)).toThrow(message);
});

describe('on the GPU', async () => {
  const adapter = await requestAdapter();
  // Without this feature, f16 offsets rest on the specification's table and on wgsl_reflect.
  const hasF16 = adapter.features.has('shader-f16');
  const device = await adapter.requestDevice({ requiredFeatures: hasF16 ? ['shader-f16'] : [] });
  afterAll(() => device.destroy());
  const RUNTIME_COUNT = 3;

  /** Gives every scalar a value of its own, and lists the WGSL that stores it through its field's name. */
  function fill(schema, path, statements: string[]) {
    if (schema.kind === 'struct') {
      const fields = Object.entries<l.Schema>(schema.fields);
      return Object.fromEntries(
        fields.map(([name, field]) => [name, fill(typeOfField(field), `${path}.${name}`, statements)]),
      );
    }
    if (schema.kind === 'array')
      return Array.from({ length: schema.count || RUNTIME_COUNT }, (_, i) =>
        fill(schema.element, `${path}[${i}]`, statements),
      );
    const { columns, rows, scalar, name } = schema;
    const values = Array.from({ length: columns * rows }, (_, i) => {
      const n = statements.length + 1;
      const value = { f32: n + 0.5, f16: n, i32: -n, u32: 0xffff0000 + n }[scalar];
      const place =
        columns > 1 ? `${path}[${Math.floor(i / rows)}][${i % rows}]` : rows > 1 ? `${path}[${i}]` : path;
      statements.push(
        name.startsWith('atomic') ? `atomicStore(&${place}, ${value});` : `${place} = ${value};`,
      );
      return value;
    });
    return columns > 1 ? Float32Array.from(values) : rows > 1 ? values : values[0];
  }

  /** Most of the time goes in making a pipeline, so each has as many schemas as it can have buffers. */
  const SCHEMAS_PER_SHADER = 8;

  async function checkStores(cases, rules) {
    const code = `${hasF16 ? 'enable f16;' : ''}
      ${cases.map(({ declarations, schema }, i) => `${declarations}\n@group(0) @binding(${i}) var<storage, read_write> data${i}: ${schema.name};`).join('\n')}
      @compute @workgroup_size(1) fn main() {\n${cases.flatMap(({ statements }) => statements).join('\n')}\n}`;
    const buffers = cases.map(({ schema }) => {
      const size = isRuntimeSized(schema)
        ? l.byteLengthOf(schema, RUNTIME_COUNT, rules)
        : layoutOf(schema, rules).size;
      return device.createBuffer({ size: 4 * Math.ceil(size / 4), usage: STORAGE | COPY_SRC });
    });
    device.pushErrorScope('validation');
    const module = device.createShaderModule({ code });
    const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(1);
    pass.end();
    device.queue.submit([encoder.finish()]);
    expect((await device.popErrorScope())?.message, code).toBeUndefined();

    for (const [i, { schema, value, declarations }] of cases.entries()) {
      const actual = new Uint8Array(await readBack(device, buffers[i]));
      buffers[i].destroy();
      const expected = new Uint8Array(actual.length);
      l.writeStruct(schema, expected, value, { rules });
      expect(Buffer.from(actual).toString('hex'), declarations).toBe(Buffer.from(expected).toString('hex'));

      const read = l.readStruct(schema, actual, { rules });
      if (Array.isArray(read.rest)) read.rest.length = RUNTIME_COUNT;
      expect(read, declarations).toEqual(value);
    }
  }

  // With attributes, the compiler alone decides each offset. With declareWgsl, it follows our padding.
  test.each([
    ['@size and @align', 'storage', 300, declareWithAttributes],
    ['declareWgsl', 'storage', 100, declareWgsl],
    ['declareWgsl', 'std140', 100, declareWgsl],
  ] as const)(
    'a store through each field lands where we say: %s, %s, %d schemas',
    async (label, rules, count, declare) => {
      const random = new Random(4, label + rules);
      const cases = [];
      for (let done = 0; done < count;) {
        const schema = randomStruct(
          random,
          {
            f16: hasF16 && done % 2 === 0,
            attributes: done % 3 > 0,
            runtimeSized: done % 5 === 0,
          },
          `S${cases.length}x`,
        );
        const statements: string[] = [];
        const value = fill(schema, `data${cases.length}`, statements);
        let declarations;
        try {
          declarations = declare(schema, rules);
        } catch (error) {
          expect([rules, String(error)]).toEqual(['std140', expect.stringContaining('has no WGSL form')]);
          continue;
        }
        // Beyond this a shader is slow to compile.
        if (statements.length > 120) continue;

        cases.push({ schema, value, declarations, statements });
        done++;
        if (cases.length === SCHEMAS_PER_SHADER || done === count) await checkStores(cases.splice(0), rules);
      }
    },
  );
});
