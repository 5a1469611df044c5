// A project whose engines and tools are too old for the adapters can still use the math.

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import { outputOf } from '../support/run.ts';
import { test } from './installed.ts';

const INSTALL = 'npm install --prefer-offline --ignore-scripts --no-audit --no-fund';

const FILES = {
  'package.json': JSON.stringify({ private: true, type: 'module' }),
  // The real one is large, and only its version is read.
  'dawn/package.json': JSON.stringify({ name: 'webgpu', version: '0.3.0' }),
  'index.html': `<script type="module">
    import { vec3Cross } from 'twinmath';
    console.log(vec3Cross([1, 0, 0], [0, 1, 0]));
  </script>`,
  'main.js': `import { vec3Cross } from 'twinmath';
    import { vec3Add } from 'twinmath/bulk';
    import { requestDevice } from 'twinmath/node';
    import { Aabb, cullInstancedMesh, quatRotateVec3 } from 'twinmath/three';
    import { aabbEmpty } from 'twinmath/typegpu';
    import twinmath from 'twinmath/vite';
    import { tgpu } from 'typegpu';

    console.log([...vec3Cross([1, 0, 0], [0, 1, 0]), ...vec3Add([1, 2, 3], [1, 1, 1])].join());
    const resolve = () => tgpu.resolve({ template: 'fn f() { aabbEmpty(); }', externals: { aabbEmpty } });
    for (const use of [cullInstancedMesh, quatRotateVec3, Aabb, resolve, twinmath, requestDevice])
      await (async () => use())().catch(({ message }) => console.log(message));`,
};

const outputOn = (three) =>
  [
    '0,0,1,2,3,4',
    ...Array(3).fill(`twinmath/three needs three 0.185.0 or later, but this project has ${three}`),
    'twinmath/typegpu needs typegpu 0.10.1 or later, but this project has an older one',
    'twinmath/vite needs vite 6.0.0 or later, but this project has 5.4.',
    'twinmath/node needs webgpu 0.6.2 or later, but this project has 0.3.0',
  ].map((line) => expect.stringContaining(line));

test('beside old peers it installs, the math runs, and each adapter says what it needs', async ({
  installed: { tarball },
}) => {
  const project = join(dirname(tarball), 'old-peers');
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(project, name)), { recursive: true });
    writeFileSync(join(project, name), text);
  }
  const lines = async () => (await outputOf('node main.js', project)).trim().split('\n');

  await outputOf(`${INSTALL} three@0.180.0 vite@5.4 typegpu@0.9.0 ./dawn "${tarball}"`, project);
  expect(await lines()).toEqual(outputOn('0.180.0'));
  expect(await outputOf('node node_modules/vite/bin/vite.js build --logLevel warn', project)).toBe('');

  // This one lacks classes that the adapter uses.
  await outputOf(`${INSTALL} three@0.172.0`, project);
  expect(await lines()).toEqual(outputOn('0.172.0'));
});
