import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { loadChecks } from './load.ts';

const folder = mkdtempSync(join(tmpdir(), 'twinmath-load-'));
afterAll(() => rmSync(folder, { recursive: true }));
let files = 0;

/** The names found in a module that exports the mirror `plain`, and an expression that may hold `hidden`. */
async function namesIn(expression) {
  const file = join(folder, `${files++}.mjs`);
  writeFileSync(
    file,
    `const hidden = { name: 'hidden', signature: {}, tolerance: {} };
    export const plain = { ...hidden, name: 'plain' };
    export const rest = ${expression};`,
  );
  return (await loadChecks([file])).map(({ name }) => name);
}

test.each([
  "new Map([['a', hidden]])",
  "new Map([[hidden, 'a']])",
  'new Set([hidden, plain])',
  '[[[[[[{ a: [hidden] }]]]]]]',
  'new Promise((resolve) => setTimeout(resolve, 1, [hidden]))',
  'class { static mirror = hidden; }',
  '((loop) => Object.assign(loop, { loop, hidden }))({})',
])('a mirror is found in %s', async (expression) => {
  expect(await namesIn(expression)).toEqual(['plain', 'hidden']);
});

test.each([
  [
    '[{ snippet: {}, reference() {}, tolerance: {} }]',
    'rest.0 is a registration that was not passed to defineMirror',
  ],
  [
    '{ snippet: {}, domain() {}, tolerance: {} }',
    'rest is a registration that was not passed to defineMirror',
  ],
  ['new Set([hidden]).values()', 'rest is an iterator'],
  [
    "{ get late() { return Promise.reject(new Error('no file')); } }",
    'rest.late is a promise that may hold mirrors, but it failed: no file',
  ],
])('%s is refused', async (expression, message) => {
  await expect(namesIn(expression)).rejects.toThrow(message);
});

/** The code that a module with that extension gets by importing a shader file with that text. */
async function imported(text, extension, query = '') {
  const name = `shader${files++}`;
  writeFileSync(join(folder, `${name}.wgsl`), text);
  writeFileSync(
    join(folder, `${name}.${extension}`),
    `import code from './${name}.wgsl${query}';
    export const mirror = { name: code, signature: {}, tolerance: {} };`,
  );
  return (await loadChecks([join(folder, `${name}.${extension}`)]))[0].name;
}

test.each([
  ['ts', '?raw'],
  ['ts', ''],
  ['mjs', '?raw'],
  ['mjs', ''],
])('a .%s module gets the text of a plain .wgsl%s file', async (extension, query) => {
  const text = '// It has `${marks}`, "quotes" and \\.\nfn f() { declaredElsewhere(); }\n';
  expect(await imported(`\ufeff${text}`, extension, query)).toBe(text);
});

test('a shader file that imports is linked, and its faults are placed', async () => {
  writeFileSync(join(folder, 'shared.wesl'), 'fn up() -> vec3f { return vec3f(0, 1, 0); }');
  const shader = (call) =>
    `import twinmath::{quatRotateVec3};\nfn f() { _ = quatRotateVec3(vec4f(), ${call}); }`;
  const code = await imported(shader('super::shared::up()'), 'ts');
  for (const name of ['f', 'up', 'quatRotateVec3']) expect(code).toContain(`fn ${name}(`);
  await expect(imported(shader('down()'), 'ts')).rejects.toThrow('.wgsl:2: down is not declared');
});
