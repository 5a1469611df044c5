// A project whose engines and tools are too old for the adapters can still use the math, and cast rays on a scene.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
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

function createProject(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

test('beside old peers it installs, the math runs, and each adapter says what it needs', async ({
  installed: { tarball },
}) => {
  const project = createProject(join(dirname(tarball), 'old-peers'), FILES);
  const lines = async () => (await outputOf('node main.js', project)).trim().split('\n');

  await outputOf(`${INSTALL} three@0.180.0 vite@5.4 typegpu@0.9.0 ./dawn "${tarball}"`, project);
  expect(await lines()).toEqual(outputOn('0.180.0'));
  expect(await outputOf('node node_modules/vite/bin/vite.js build --logLevel warn', project)).toBe('');

  // This one lacks classes that the adapter uses.
  await outputOf(`${INSTALL} three@0.172.0`, project);
  expect(await lines()).toEqual(outputOn('0.172.0'));
});

const PICKING = {
  'package.json': FILES['package.json'],
  'index.html': '<script type="module" src="./main.js"></script>',
  'main.js': `import * as THREE from 'three';
    import { createObjectBvh } from 'twinmath/three';

    const mesh = new THREE.InstancedMesh(new THREE.BoxGeometry(), new THREE.MeshBasicMaterial(), 2);
    mesh.setMatrixAt(1, new THREE.Matrix4().makeTranslation(3, 0, 0));
    const picker = createObjectBvh(new THREE.Scene().add(mesh));
    const raycaster = new THREE.Raycaster(new THREE.Vector3(3.1, 0.2, 5), new THREE.Vector3(0, 0, -1));
    const { instanceId, distance } = picker.intersectFirst(raycaster);
    console.log('picked', instanceId, distance, picker.sourceOf(1).instanceId);`,
};
const PICKED = 'picked 1 4.5 1';

// The first is the oldest whose `three/webgpu` loads in Node, as it must for `twinmath/three` to.
for (const three of ['0.171.0', '0.180.0']) {
  test(`createObjectBvh works on three.js ${three}, in Node and under Vite`, async ({
    page,
    installed: { tarball },
  }) => {
    const project = createProject(join(dirname(tarball), `picking-${three}`), PICKING);
    await outputOf(`${INSTALL} three@${three} vite@5.4 "${tarball}"`, project);
    expect(await outputOf('node main.js', project)).toContain(PICKED);

    await outputOf('node node_modules/vite/bin/vite.js build', project);
    const [bundle] = readdirSync(join(project, 'dist/assets'));
    expect(
      /NodeMaterial|WebGPUBackend/.test(readFileSync(join(project, 'dist/assets', bundle), 'utf8')),
    ).toBe(false);

    const { createServer } = await import(
      pathToFileURL(join(project, 'node_modules/vite/dist/node/index.js')).href
    );
    const server = await createServer({
      root: project,
      logLevel: 'error',
      server: { host: '127.0.0.1', port: 0 },
    });
    try {
      const said = new Promise((resolve) => {
        page.on('console', (message) => message.text().startsWith('picked') && resolve(message.text()));
        page.once('pageerror', (error) => resolve(String(error)));
      });
      await page.goto((await server.listen()).resolvedUrls.local[0]);
      expect(await said).toBe(PICKED);
    } finally {
      await server.close();
    }
  });
}
