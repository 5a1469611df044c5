import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';

const folder = mkdtempSync(join(tmpdir(), 'twinmath-layout-'));
afterAll(() => rmSync(folder, { recursive: true }));

function write(name: string, content?: string | Buffer) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  if (content !== undefined) writeFileSync(path, content);
  return path;
}

/** Runs the command on files with these contents. `undefined` names a file that is not there. */
function layout(files: Record<string, string | Buffer | undefined>, ...flags: string[]) {
  const paths = Object.entries(files).map(([name, content]) => write(name, content));
  const args = ['--import', 'tsx', 'parity/cli/main.ts', 'layout', ...paths, ...flags];
  return spawnSync(process.execPath, args, { encoding: 'utf8' });
}

test('prints offsets, sizes and padding, with types from the other files', () => {
  const { status, stdout } = layout({
    'main.wgsl': '\ufeffstruct U { t: f32, light: Light }\r\nvar<uniform> u: U; struct Hit { hit: bool }',
    'types.wgsl': 'struct Light { color: vec3f }',
  });
  expect(stdout).toContain(
    [
      'struct U: size 32, align 16',
      'offset    size  field',
      '     0       4  t: f32',
      '     4      12  (padding)',
      '    16      16  light: Light',
    ].join('\n'),
  );
  expect(stdout).toContain('struct Hit: no layout');
  expect(status).toBe(0);
});

test('knows the structs that a file imports from twinmath', () => {
  const { status, stdout } = layout({
    'draw.wgsl':
      'import twinmath::{Aabb, SceneInstance};\nstruct U { box: Aabb }\nvar<storage> all: array<SceneInstance>;',
  });
  expect(stdout).toContain('struct U: size 32');
  expect(status).toBe(0);
});

test('exits 1 for a uniform that is not portable, at the line of the field', () => {
  const { status, stderr } = layout({
    'use.wgsl': 'var<uniform> u: Blur;',
    'blur.wgsl': 'struct Blur {\n  weights: array<f32, 8>,\n}',
  });
  expect(stderr).toContain('blur.wgsl:2: var<uniform> u: Blur.weights: f32 has an array stride of 4');
  expect(status).toBe(1);
});

test.each([
  [{ 'absent.wgsl': undefined }, /cannot read .*absent.wgsl/],
  [{ 'wide.wgsl': Buffer.from('\ufeffstruct S { a: f32 }', 'utf16le') }, /wide.wgsl.*utf-8/],
  [
    { 'unknown.wgsl': '\nvar<storage> s: array<Item>;' },
    /unknown.wgsl:2: var<storage> s: Item is not a type/,
  ],
  [
    { 'open.wgsl': '\n/* see shaders/*.wgsl */\nvar<uniform> u: array<f32, 4>;' },
    /open.wgsl:2: a comment is never/,
  ],
  [
    { 'lost.wesl': 'import package::gone::N;\nstruct U { a: array<vec4f, N> }', 'n.wesl': 'const N = 4;' },
    /lost.wesl:1: package::gone::N was not found/,
  ],
  [{ 'alone.wesl': 'struct U { a: array<vec4f, N> }', 'n.wesl': 'const N = 4;' }, /N is not a constant/],
  [{}, /missing required argument/],
])('exits 2 when it cannot tell: %#', (files, message) => {
  const { status, stderr } = layout(files);
  expect(stderr).toMatch(message);
  expect(status).toBe(2);
});

test('an import means the declaration that it names, whatever the other files declare', () => {
  write('game/lib/config.wesl', 'const N = 64;');
  write('game/passes/light.wgsl', 'struct Light { color: vec4f }\nvar<uniform> weights: array<f32, 4>;');
  const files = {
    'game/passes/main.wesl': `import package::lib::config::N; import super::{light::{Light as Lamp}};
      struct U { lamps: array<Lamp, N> }`,
    'game/passes/shadow.wesl': 'const N = 4; struct Lamp { a: mat4x4f }',
  };
  const { status, stdout, stderr } = layout(files);
  expect(stdout).toContain('struct U: size 1024');
  expect(stderr).toContain('light.wgsl:2: var<uniform> weights');
  expect(status).toBe(1);

  write('game/passes/lib/config.wgsl', 'const N = 2;');
  expect(layout(files)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('say which with --root'),
  });
  expect(layout(files, '--root', join(folder, 'game')).stdout).toContain('struct U: size 1024');
});
