// The command as a user has it: built, installed in a project, and run by plain Node.

import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';

let project;
const write = (file, text) => writeFileSync(join(project, file), text);
const read = (file) => readFileSync(join(project, file), 'utf8');
const twinmath = (args, env = {}) =>
  spawnSync(process.execPath, ['node_modules/twinmath/dist/parity/cli/main.js', ...args], {
    cwd: project,
    encoding: 'utf8',
    env: { ...process.env, ...env },
  });

const doubling = (name, body = 'return x + x;', annotation = '') => `
import { defineMirror, domains, tolerances } from 'twinmath/parity';
import { defineSnippet } from 'twinmath/wgsl';
${annotation && 'interface Unused {\n  field: number;\n}'}
console.log('loading');
export default [defineMirror({
  snippet: defineSnippet\`fn ${name}(x: f32) -> f32 {
    ${body}
  }\`,
  reference: (x${annotation}) => 2 * x,
  domain: domains.args(domains.floats()),
  tolerance: tolerances.exact('Doubling is exact.'),
})];`;

beforeAll(() => {
  // Inside the repository, so that the package finds its dependencies.
  mkdirSync('out', { recursive: true });
  project = resolve(mkdtempSync('out/project-'));
  const installed = join(project, 'node_modules/twinmath');
  const build = [
    '-p',
    'tsconfig.build.json',
    '--noCheck',
    '--declaration',
    'false',
    '--outDir',
    join(installed, 'dist'),
  ];
  expect(spawnSync(process.execPath, ['node_modules/typescript/bin/tsc', ...build]).status).toBe(0);
  cpSync('package.json', join(installed, 'package.json'));
  cpSync('harness/tests/parity/example.ts', join(project, 'my game.ts'));
  write('package.json', '{}');
  write('tsconfig.json', '{}');
});
afterAll(() => rmSync(project, { recursive: true }));

test('a planted bug exits 1, with a simple input, a page and a command that replays it', () => {
  const { status, stdout } = twinmath(['parity', 'my game.ts', '--html', 'reports/parity.html']);
  expect(status).toBe(1);
  expect(stdout).toMatch(/FAIL +packColor .*\nok +place /);
  expect(stdout).toMatch(/color += \[0, 0, 0, 0.25\]\n +reference → 0x40000000\n +compute +→ 0x3f000000/);
  expect(stdout).toContain("replay: npx twinmath parity 'my game.ts' --filter packColor --seed 1 --cases 2");
  expect(read('reports/parity.html')).toContain('1 of 2 failed');
});

test('it loads .js, .mjs and .ts, and --json prints the report alone', () => {
  write('a.js', doubling('fromJs'));
  write('b.mjs', doubling('fromMjs'));
  write('c.ts', doubling('fromTs', undefined, ': number'));
  const { status, stdout } = twinmath([
    'parity',
    'a.js',
    'b.mjs',
    'c.ts',
    '--json',
    '--cases',
    '1',
    '--seed',
    '0',
  ]);
  expect(JSON.parse(stdout)).toMatchObject({
    passed: true,
    seed: 0,
    results: [{ name: 'fromJs' }, { name: 'fromMjs' }, { name: 'fromTs' }],
  });
  expect(status).toBe(0);
});

test('a mirror with no reference runs on the adapter and the worst-case side, and is marked', () => {
  write('alone.ts', doubling('alone').replace(/reference: .*/, ''));
  const { status, stdout } = twinmath(['parity', 'alone.ts', '--cases', '64', '--worst-case']);
  expect(stdout).toMatch(/^ok +alone \(no reference\) /m);
  expect(stdout).toContain('stable in f32 on this GPU, not that its formula is right');
  expect(status).toBe(0);
});

test("a compile error names the line in the user's TypeScript", () => {
  write('broken.ts', doubling('broken', 'return y;', ': number'));
  const { status, stdout } = twinmath(['parity', 'broken.ts', '--cases', '1']);
  const line = read('broken.ts').split('\n').indexOf('    return y;') + 1;
  expect(stdout).toContain(`broken.ts:${line}\n`);
  expect(status).toBe(1);
});

test.each([
  [['parity', '--filter', 'quatMultply'], 'No function matches "quatMultply". Did you mean quatMultiply?'],
  [['parity', '--filter', 'vec3Add,zzzzzz'], 'No function matches "zzzzzz".\n'],
  [['parity', '--cases', '4,096'], 'It must be a whole number'],
  [['parity', 'missing.ts'], 'missing.ts is not a file'],
  [['parity', 'empty.ts'], 'empty.ts exports no mirror'],
  [['parity', '--html', 'empty.ts'], 'would overwrite empty.ts'],
  [['parity', '--html', '.'], '--html names the folder .;'],
  [['partiy'], 'Did you mean parity?'],
])('%j exits 2 and says why', (args, message) => {
  write('empty.ts', 'export const answer = 42;');
  expect(twinmath(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});

// Only on Linux does the environment choose the driver.
test.runIf(process.platform === 'linux').each(['parity', 'doctor'])(
  '%s exits 2 with no adapter',
  (command) => {
    expect(twinmath([command], { VK_ICD_FILENAMES: join(project, 'none.json') })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('No WebGPU adapter'),
    });
  },
);

test.runIf(process.platform === 'linux')('--worst-case gives its verdict with no adapter', () => {
  const atWorst = (...args) =>
    twinmath(['parity', '--worst-case', '--cases', '64', ...args], {
      VK_ICD_FILENAMES: join(project, 'none.json'),
    });
  expect(atWorst('--filter', 'vec3Dot')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/1 of 1 agree on the worst-case side alone.*\nNo adapter ran/),
  });
  expect(atWorst('my game.ts')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/FAIL packColor.*caused by no liberty.*replay: .* --worst-case/s),
  });
});

test('doctor shows the adapter, its limits and its built-ins', () => {
  const { status, stdout } = twinmath(['doctor']);
  expect(stdout).toMatch(/\((software|hardware)\), which parity uses/);
  expect(stdout.includes('It lacks shader-f16: ')).toBe(!/Features: .*shader-f16/.test(stdout));
  expect(stdout).toMatch(/maxStorageBufferBindingSize +[\d,]+ +134,217,728/);
  expect(Number(/sin, within ±π .* error up to (\S+)\n/.exec(stdout)[1])).toBeLessThan(2 ** -22);
  expect(stdout).toMatch(/subnormal floats +(kept|flushed to zero)/);
  expect(stdout).toMatch(/pack4x8unorm, on ties .* all rounded up\n/);
  expect(status).toBe(0);
});
