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

test('whole kernels pass through the command, and fail there with a bug', async ({
  installed: { project },
}) => {
  const files = ['particles', 'blur', 'histogram'].map((name) => `kernels/${name}.parity.ts`).join(' ');
  expect(await outputOf(`npx --no twinmath parity ${files} --cases 1024`, project)).toContain('3 of 3 agree');
  const { status, output } = await run(
    'npx --no twinmath parity kernels/planted.parity.ts --cases 128',
    project,
  );
  expect(output).toMatch(/in particles\[0]\.age[^]*still holds poison[^]*in bins\[0][^]*0 of 3 agree/);
  expect(output).toContain(
    'replay: npx twinmath parity kernels/planted.parity.ts --filter blur --seed 1 --cases 1',
  );
  expect(status).toBe(1);
});

test('whole kernels run under vitest', async ({ installed: { project } }) => {
  const output = await outputOf('node node_modules/vitest/vitest.mjs run --no-color', project);
  expect(output).toMatch(/Tests +2 passed \(2\)/);
});

test('without Dawn, the command says what to install', async ({ installed: { bare } }) => {
  const { status, output } = await run('npx --no twinmath parity', bare);
  expect(output).toMatch(/npm install (-D |--save-dev )?webgpu/);
  expect(status).toBe(2);
});

test('every entry but those of the engines loads with no peer', async ({ installed: { bare } }) => {
  const entries = [
    '',
    '/f64',
    '/layout',
    '/wgsl',
    '/bulk',
    '/compute',
    '/compile',
    '/node',
    '/parity',
    '/vite',
    '/gltf',
    '/wesl',
  ];
  writeFileSync(join(bare, 'load.js'), entries.map((entry) => `import 'twinmath${entry}';`).join('\n'));
  expect(await run('node load.js', bare)).toEqual({ status: 0, output: '' });
});

test('the engine adapters load beside their engines, and the plain shaders resolve', async ({
  installed: { project },
}) => {
  expect(await outputOf('node adapters.js', project)).toBe('function function true\n');
});
