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
  ['new Set([hidden]).values()', 'rest is an iterator'],
  [
    "{ get late() { return Promise.reject(new Error('no file')); } }",
    'rest.late is a promise that may hold mirrors, but it failed: no file',
  ],
])('%s is refused', async (expression, message) => {
  await expect(namesIn(expression)).rejects.toThrow(message);
});
