import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';

const folder = mkdtempSync(join(tmpdir(), 'twinmath-layout-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** Runs the command on files with these contents. `undefined` names a file that is not there. */
function layout(files: Record<string, string | Buffer | undefined>) {
  const paths = Object.entries(files).map(([name, content]) => {
    if (content !== undefined) writeFileSync(join(folder, name), content);
    return join(folder, name);
  });
  const args = ['--import', 'tsx', 'parity/cli/main.ts', 'layout', ...paths];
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
  [{}, /missing required argument/],
])('exits 2 when it cannot tell: %#', (files, message) => {
  const { status, stderr } = layout(files);
  expect(stderr).toMatch(message);
  expect(status).toBe(2);
});
