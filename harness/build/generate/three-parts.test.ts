import * as twinmath from 'twinmath';
import * as f64 from 'twinmath/f64';
import { families, mirrors } from 'twinmath/parity';
import * as shader from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';
import { compute } from '../../tests/support/gpu.ts';
import { readMath } from './read-math.ts';
import { readShaders, referencesOf } from './read-shaders.ts';

const math = readMath().filter(({ kind }) => kind !== 'type');
const declarations = readShaders();
const mirrored = (kind) => math.filter((item) => item.kind === kind && item.cpuOnly === undefined);
const inWgsl = (kind) => declarations.filter((item) => item.kind === kind && item.isPublic);
const listed = (items) => items.map(({ family, name }) => `${family}: ${name}`);

describe('the three parts', () => {
  test('exports, mirrors and registrations are equal sets, in the same files and order', () => {
    const registered = Object.entries(families).flatMap(([family, list]) =>
      list.map(({ name }) => ({ family, name })),
    );
    expect(listed(inWgsl('function'))).toEqual(listed(mirrored('function')));
    expect(listed(registered)).toEqual(listed(mirrored('function')));
    expect(Object.keys(twinmath).sort()).toEqual(math.map(({ name }) => name).sort());
  });

  test('each registration pairs the two functions of its name, with the same parameters', () => {
    for (const { name, reference, signature } of mirrors) {
      expect(reference, name).toBe(f64[name]);
      const declared = math.find((item) => item.name === name).parameters.map((parameter) => parameter.name);
      const expected = signature.parameters.map((parameter) => parameter.name);
      expect(declared, name).toEqual(signature.result.kind === 'scalar' ? expected : [...expected, 'out']);
    }
  });

  test('constants have the same value on the GPU', async () => {
    expect(listed(inWgsl('const'))).toEqual(listed(mirrored('constant')));
    for (const { name } of mirrored('constant')) {
      const [value] = await compute.map(
        shader.defineSnippet`fn read() -> f32 { return f32(${shader[name]}); }`,
        [],
      );
      expect(value, name).toBe(Math.fround(twinmath[name]));
    }
  });

  test('every export has a doc comment, and a reason if it is CPU-only', () => {
    expect(listed(math.filter(({ doc, cpuOnly }) => !doc || cpuOnly === ''))).toEqual([]);
  });
});

describe('the shaders', () => {
  // WGSL bounds these loosely or not at all, or implementations disagree with it.
  const FORBIDDEN = /^(a?(sin|cos|tan)h?|atan2|determinant|(un)?pack\d\w+|quantizeToF16)$/;

  test('call no loosely specified built-in', () => {
    const calls = declarations.flatMap((item) =>
      [...referencesOf(item)]
        .filter((name) => FORBIDDEN.test(name))
        .map((name) => `${item.name} calls ${name}`),
    );
    expect(calls).toEqual([]);
  });

  test('have no pointers, bindings or attributes outside the kernels', () => {
    const portable = declarations.filter(({ family }) => !family.startsWith('operations/'));
    expect(listed(portable.filter(({ code, kind }) => kind === 'var' || /\bptr\s*<|@/.test(code)))).toEqual(
      [],
    );
  });

  test('have no helper that nothing uses', () => {
    const used = new Set(declarations.flatMap(({ dependencies }) => dependencies));
    expect(
      listed(
        declarations.filter(
          (item) => !item.isPublic && !item.family.startsWith('operations/') && !used.has(item),
        ),
      ),
    ).toEqual([]);
  });
});
