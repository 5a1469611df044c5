import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import * as bulk from 'twinmath/bulk';
import twinmath, { type TwinmathOptions } from 'twinmath/vite';
import { build, createServer, type Rolldown } from 'vite';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { expectClose } from '../../harness/tests/support/close.ts';
import {
  compileErrors,
  missingFrom,
  runShader,
  SAMPLE,
  SAMPLE_ANSWER,
  SAMPLE_MAIN,
  signatures,
  zeroCall,
} from '../../harness/tests/support/shaders.ts';
import { simdOnly, withoutWasm } from '../../harness/tests/support/simd.ts';
import { closureOf } from '../wgsl/snippet.ts';
import * as snippets from '../wgsl/snippets.generated.ts';

type Files = Record<string, string | Buffer>;

function project(files: Files): string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'twinmath ')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

/** What importing the first file gives, after a production build. */
async function built(files: Files, options?: TwinmathOptions, query = '', name = 'default') {
  const root = project({
    ...files,
    'main.js': `export { ${name} as default } from './${Object.keys(files)[0]}${query}';`,
  });
  const [{ output }] = (await build({
    root,
    configFile: false,
    logLevel: 'silent',
    plugins: [twinmath(options)],
    build: { write: false, lib: { entry: 'main.js', formats: ['es'] } },
  })) as Rolldown.RolldownOutput[];
  return (await import(`data:text/javascript;base64,${Buffer.from(output[0].code).toString('base64')}`))
    .default;
}

const writing = (value: string): string => `@group(0) @binding(0) var<storage, read_write> out: vec4f;
@compute @workgroup_size(1) fn main() { out = vec4f(${value}); }`;

test('a built shader gives the answers of the CPU, and holds only what it uses', async () => {
  const code = await built({
    'a.wgsl': `import twinmath::{noisePerlin3, ${SAMPLE.names.join(', ')}};\n${SAMPLE_MAIN}`,
  });
  expectClose(await runShader(code, 16), SAMPLE_ANSWER);
  expect(code).not.toContain('noise');
});

test("every function, and the scene's, links and compiles", async () => {
  const scene = '_ = sceneInstancePoint(SceneInstance(), vec3i(), vec3f(), vec3f());';
  const calls = signatures.map((signature) => zeroCall(signature, 'twinmath::')).join('\n');
  const code = await built({
    'a.wesl': `import twinmath::{SceneInstance, sceneInstancePoint};\nfn main() { ${scene} ${calls} }`,
  });
  expect(missingFrom(code)).toEqual([]);
  // WESL prints the code anew, and parity holds only for what it was.
  const words = (text: string): string => text.replace(/\s+/g, '').replace(/,(?=[)}])/g, '');
  const linked = words(code);
  const changed = closureOf(Object.values(snippets)).filter(
    (snippet) => !linked.includes(words(snippet.code)),
  );
  expect(changed.filter((snippet) => snippet.code.startsWith('fn ')).map(({ name }) => name)).toEqual([]);
  expect(await compileErrors(code)).toEqual([]);
});

test("a shader imports the user's modules, however they were saved", async () => {
  const files = {
    'src/my-shaders/a.b.wgsl': `\ufeffimport super::near::größe;\r\nimport package::lib::far;\r\n${writing('größe(), far::half(), far::TWO, 0')}`,
    'src/my-shaders/near.wgsl':
      '\ufeff// Länge 🙂\r\nfn größe() -> f32 { return twinmath::vec2Length(vec2f(3, 4)); }\r\n',
    'src/lib/far.wesl':
      '@if(big) const TWO = 2.0;\r@else const TWO = 0.0;\rfn half() -> f32 { return 0.5; }\rfn unused() {}',
  };
  const code = await built(files, { shaderRoot: 'src', conditions: { big: true } });
  expectClose(await runShader(code, 4), [5, 0.5, 2, 0]);
  expect(code).not.toContain('unused');
});

test("the user's names do not reach into ours", async () => {
  const code = await built({
    'a.wgsl': `import twinmath::{mat4FromTranslation, mat4Decompose, mat4GetTranslation as m, vec2Dot};
      import package::b::dot;
      struct Decomposition { mine: f32 }
      fn mat4GetScale(x: mat4x4f) -> vec3f { return vec3f(9); }
      const_assert 1 < 2;
      fn moved() -> mat4x4f { return mat4FromTranslation(vec3f(7)); }
      ${writing('m(moved()).x, mat4Decompose(moved()).scale.x, dot(vec2f(), vec2f()), vec2Dot(vec2f(1), vec2f(2))')}`,
    'b.wgsl': 'fn dot(a: vec2f, b: vec2f) -> f32 { return -1; }',
  });
  expectClose(await runShader(code, 4), [7, 1, -1, 4]);
});

test('a local does not hide what a path or an alias names', async () => {
  const code = await built({
    'a.wgsl': `import twinmath::SPLIT_CELL_SIZE as cell;
      fn f(x: f32, x_: f32, SPLIT_CELL_SIZE: f32) -> vec4f { return vec4f(package::b::x, x, cell, x_); }
      ${writing('f(1, 2, 3)')}`,
    'b.wgsl': 'const x = 5.0;',
  });
  expectClose(await runShader(code, 4), [5, 1, 256, 2]);
});

test('?raw gives the file as it is', async () => {
  const text = 'import twinmath::nothing; // not even {';
  expect(await built({ 'a.wgsl': text }, {}, '?raw')).toBe(text);
});

const UNIFORM = '@group(0) @binding(0)\nvar<uniform> u';

test.each<[string, string, string]>([
  [
    'import twinmath::quatIdentiy;\r\n\r\nfn f() { _ = quatIdentiy(); }',
    '',
    'a.wgsl:3:14: twinmath has no quatIdentiy. Did you mean quatIdentity?',
  ],
  [
    '\ufefffn f() { _ = quatIdentity(); }',
    '',
    'a.wgsl:1:14: quatIdentity is not imported. Add "import twinmath::quatIdentity;"',
  ],
  ['const speed = 1;\nconst b = sped;', '', 'a.wgsl:2:11: sped is not declared. Did you mean speed?'],
  [
    'const a = package::b::lihgt;',
    'const light = 1;',
    'a.wgsl:1:11: package::b has no lihgt. Did you mean light?',
  ],
  ['const a = super::c::x;', '', 'a.wgsl:1:11: there is no module super::c; looked for '],
  [
    'const a = twinmath::math::EPSILON;',
    '',
    'a.wgsl:1:11: there is no module twinmath::math. Write twinmath::EPSILON',
  ],
  ['// é\nfn f() {\n  let = 1;\n}', '', 'a.wgsl:3:'],
  ['const a = package::b::x;', '\n\nconst x = ;', 'b.wgsl:3:'],
  ['const a = package::b::x;', '\nconst x = y;', 'b.wgsl:2:11: y is not declared'],
  [
    'fn f() { _ = twinmath::vec2Dot(vec2f(), vec2f()); }\nfn dot() {}',
    '',
    'a.wgsl:2:1: dot hides the WGSL built-in',
  ],
  [
    `/* a\r\n*/ struct U {\r\n  a: vec4f,\r\n\r\n  b: array<f32, 4> }\r\n${UNIFORM}: U;`,
    '',
    'a.wgsl:5:3: var<uniform> u: U.b: f32 has an array stride of 4',
  ],
  [
    `${UNIFORM}: package::b::U;`,
    'struct S { x: f32 }\nstruct U { a: f32,\n s: S }',
    'b.wgsl:3:2: var<uniform> u: U.s: it starts at byte 4',
  ],
  [`\n${UNIFORM}: array<vec2f, 2>;`, '', 'a.wgsl:3:14: var<uniform> u: vec2f has an array stride of 8'],
  [`\n${UNIFORM}: twinmath::RayHit;`, '', 'a.wgsl:3:14: var<uniform> u: a bool cannot be in a buffer'],
])('%j fails the build at its own line', async (a, b, message) => {
  await expect(built({ 'a.wgsl': a, 'b.wgsl': b })).rejects.toThrow(message);
});

test.each(['', '?cpu'])('a file in UTF-16 is refused by its cause, in an import%s', async (query) => {
  const wide = Buffer.from('\ufefffn one() -> f32 { return 1; }\r\n', 'utf16le');
  await expect(built({ 'a.wgsl': wide }, {}, query)).rejects.toThrow(/a\.wgsl.*UTF-8/s);
  const importer = 'fn two() -> f32 { return 2 * super::b::one(); }';
  await expect(built({ 'a.wgsl': importer, 'b.wgsl': wide }, {}, query)).rejects.toThrow(/b\.wgsl.*UTF-8/s);
});

test('the dev server reloads a shader when a module is created, mended or changed', async () => {
  const root = project({ 'a.wgsl': 'const a = package::b::x;' });
  const server = await createServer({
    root,
    configFile: false,
    logLevel: 'silent',
    plugins: [twinmath()],
    server: { middlewareMode: true, ws: false },
  });
  onTestFinished(() => server.close());
  const { client } = server.environments;
  const sent = vi.spyOn(client.hot, 'send');
  const save = async (text: string): Promise<unknown> => {
    sent.mockClear();
    // The watcher may not have started yet.
    await vi.waitFor(
      () => {
        if (sent.mock.calls.length === 0) writeFileSync(join(root, 'b.wgsl'), text);
        expect(sent).toHaveBeenCalledWith(expect.objectContaining({ type: 'full-reload' }));
      },
      { timeout: 30_000, interval: 300 },
    );
    return (await client.transformRequest('/a.wgsl'))?.code;
  };
  await expect(client.transformRequest('/a.wgsl')).rejects.toThrow('there is no module package::b');
  await expect(save('const x = ;')).rejects.toMatchObject({ loc: { file: join(root, 'b.wgsl'), line: 1 } });
  expect(await save('const x = 41;')).toContain('41');
  expect(await save('const x = 42;')).toContain('42');
});

describe('?cpu', () => {
  const files = {
    'a.wgsl': `import twinmath::vec3Length;
import package::b::scaled;
@group(0) @binding(0) var<uniform> gain: f32;
@if(wide) fn size(v: vec3f) -> Size { return Size(scaled(vec3Length(v)), v.x > 0); }
@if(!wide) fn size(v: vec3f) -> Size { return Size(); }
@if(!wide) fn narrow() {}
struct Size { reach: f32, ahead: bool }
fn Math(x: f32) -> f32 { return abs((x + 1) - x); }
fn amplified(x: f32) -> f32 {
  return x * gain;
}
@compute @workgroup_size(1) fn main() { _ = amplified(1); }`,
    'b.wgsl': 'fn scaled(x: f32) -> f32 { return 2 * x; }',
  };
  const options = { conditions: { wide: true } };

  test('a function runs on single values and over arrays, with SIMD and without', async () => {
    const size = await built(files, options, '?cpu', 'size');
    expect(size([3, 4, 0])).toEqual({ reach: 10, ahead: true });
    for (const form of [simdOnly(size), withoutWasm(size)])
      expect(bulk.map(form, [Float32Array.of(3, 4, 0, -1, 0, 0)])).toEqual({
        reach: Float32Array.of(10, 2),
        ahead: Uint32Array.of(1, 0),
      });
  });

  test('&f32 rounds each step', async () => {
    const lost = async (query) => (await built(files, options, query, 'Math'))(2 ** 24);
    expect([await lost('?cpu'), await lost('?cpu&f32')]).toEqual([1, 0]);
  });

  test('a function that cannot be compiled fails the build that imports it, at its line', async () => {
    await expect(built(files, options, '?cpu', 'amplified')).rejects.toThrow(
      /a\.wgsl:10:3: amplified cannot run on the CPU: gain is a binding/,
    );
  });

  test('in development it throws when it is used', async () => {
    const server = await createServer({
      root: project(files),
      configFile: false,
      logLevel: 'silent',
      plugins: [twinmath(options)],
      server: { middlewareMode: true, watch: null, ws: false },
    });
    onTestFinished(() => server.close());
    const { amplified, size } = await server.ssrLoadModule('/a.wgsl?cpu');
    expect(size([0, 0, 1]).reach).toBe(2);
    expect(() => amplified(1)).toThrow('a.wgsl:10: amplified cannot run on the CPU: gain is a binding');
    expect(() => bulk.map(amplified, [1])).toThrow('gain is a binding');
  });
});
