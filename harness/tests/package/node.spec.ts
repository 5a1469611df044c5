import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { outputOf, run } from '../support/run.ts';
import { test } from './installed.ts';

test('a Node script culls on Dawn', async ({ installed: { project } }) => {
  // From the origin, a 90° lens takes in x from −10 to 10 at that depth: 21 of the spheres.
  const visible = Array.from({ length: 21 }, (_, i) => 490 + i);
  expect(await outputOf('node cull.js', project)).toContain(JSON.stringify({ gpu: visible, cpu: visible }));
});

test('npx twinmath parity passes', async ({ installed: { project } }) => {
  const output = await outputOf(
    'npx --no twinmath parity --filter quatRotateVec3,vec3Dot --cases 500 --json',
    project,
  );
  const { passed, results } = JSON.parse(output.slice(output.indexOf('{')));
  expect(results.map(({ name }) => name).sort()).toEqual(['quatRotateVec3', 'vec3Dot']);
  expect(passed).toBe(true);
});

test('without Dawn, the command says what to install', async ({ installed: { bare } }) => {
  const { status, output } = await run('npx --no twinmath parity', bare);
  expect(output).toMatch(/npm install (-D |--save-dev )?webgpu/);
  expect(status).toBe(2);
});

test('every entry but those of the engines loads with no peer', async ({ installed: { bare } }) => {
  const entries = ['', '/f64', '/layout', '/wgsl', '/bulk', '/compute', '/node', '/parity', '/vite', '/wesl'];
  writeFileSync(join(bare, 'load.js'), entries.map((entry) => `import 'twinmath${entry}';`).join('\n'));
  expect(await run('node load.js', bare)).toEqual({ status: 0, output: '' });
});

test('the engine adapters load beside their engines, and the plain shaders resolve', async ({
  installed: { project },
}) => {
  expect(await outputOf('node adapters.js', project)).toBe('function function true\n');
});
