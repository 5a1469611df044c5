import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { outputOf } from '../support/run.ts';
import { test } from './installed.ts';

const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

test('publint finds nothing', async ({ installed: { tarball } }) => {
  expect(await outputOf(`npx publint run --strict "${tarball}"`)).toContain('All good!');
});

test('are-the-types-wrong finds nothing', async ({ installed: { tarball } }) => {
  const output = await outputOf(`npx attw --profile esm-only --no-definitely-typed "${tarball}"`);
  expect(output).toContain('"twinmath/compute"');
});

test('it holds built code, shaders and notices, with types, and source maps for what is not generated', ({
  installed: { bare },
}) => {
  const folder = join(bare, 'node_modules/twinmath');
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) =>
      join(parentPath, name)
        .slice(folder.length + 1)
        .replaceAll('\\', '/'),
    );
  expect(files).toEqual(expect.arrayContaining(['LICENSE', 'CHANGELOG.md']));
  expect(files.filter((file) => /\.(test|spec)\.|harness\/|\.as\./.test(file))).toEqual([]);
  const wanted =
    /^(dist\/.*\.(js|js\.map|d\.ts)|dist\/shaders\/.*\.wgsl|.*client\.d\.ts|LICENSE|(README|CHANGELOG)\.md|package\.json)$/;
  expect(files.filter((file) => !wanted.test(file))).toEqual([]);

  const modules = files.filter((file) => file.endsWith('.js'));
  expect(modules).toContain('dist/src/math/quat.js');
  for (const file of modules) {
    if (!files.includes(file.replace(/js$/, 'd.ts'))) throw new Error(`${file} has no types`);
    const namesMap = /^\/\/# sourceMappingURL=/m.test(readFileSync(join(folder, file), 'utf8'));
    const isWritten = !file.includes('.generated.');
    expect([namesMap, files.includes(`${file}.map`)], file).toEqual([isWritten, isWritten]);
    if (!isWritten) continue;
    // The sources are not in the package, so each map must carry its own.
    const { sources, sourcesContent } = readJson(folder, `${file}.map`);
    if (sourcesContent?.length !== sources.length) throw new Error(`${file}.map lacks its source`);
  }
});

test('it brings no Dawn, engine, native code or install script', ({ installed: { bare } }) => {
  const { packages } = readJson(bare, 'package-lock.json');
  const others = Object.entries(packages).filter(([path]) => path && path !== 'node_modules/twinmath');
  expect(others.map(([path]) => path.replace('node_modules/', ''))).toEqual([
    '@jridgewell/sourcemap-codec',
    'commander',
    'jiti',
    'picocolors',
    'wesl',
    'wgsl_reflect',
    'yocto-spinner',
    'yoctocolors',
  ]);
  expect(others.filter(([, { hasInstallScript, cpu }]) => hasInstallScript || cpu)).toEqual([]);
  // npm warns of each of these in a tarball.
  const { scripts } = readJson(bare, 'node_modules/twinmath/package.json');
  expect(['preinstall', 'install', 'postinstall', 'prepare'].filter((name) => name in scripts)).toEqual([]);
});
