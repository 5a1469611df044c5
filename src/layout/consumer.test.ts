// What a program that uses this entry gets from the compiler and the bundler.

import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { bundleOf } from '../../harness/tests/support/bundle.ts';

// Inside the repository, so that imports and the compiler's settings resolve as they do for our own code.
mkdirSync('out', { recursive: true });
const folder = mkdtempSync(resolve('out/layout-'));
afterAll(() => rmSync(folder, { recursive: true }));
writeFileSync(
  join(folder, 'tsconfig.json'),
  '{ "extends": "../../tsconfig.json", "include": [".", "../../src/**/*.d.ts"] }',
);

function save(name: string, code: string): string {
  writeFileSync(join(folder, name), code);
  return join(folder, name);
}

async function bundle(name: string, code: string) {
  const built = await bundleOf(code);
  const file = save(`${name}.mjs`, built.code);
  const { stdout, stderr } = spawnSync(process.execPath, ['--disallow-code-generation-from-strings', file]);
  return { ...built, printed: String(stdout) + String(stderr) };
}

const PROGRAM = `import * as layout from 'twinmath/layout';
  const S = layout.struct('S', { v: layout.vec3f, x: layout.f32 });
  const floats = new Float32Array(4);
  layout.writeStruct(layout.array(S), floats, [{ v: [1, 2, 3], x: 4 }]);
  console.log(layout.readStruct(S, floats).v.join(), layout.declareWgsl(S).length > 0);`;

test('a program that only writes and reads bundles no parser, and needs no eval', async () => {
  const { code, modules, printed } = await bundle('writer', PROGRAM);
  expect(modules.filter((id) => /wgsl_reflect|layout\/(?:source|tokens)/.test(id))).toEqual([]);
  expect(code).not.toContain('mat3x2h');
  expect(printed).toBe('1,2,3 true\n');
});

test('one that checks WGSL bundles it, and needs no eval either', async () => {
  const { modules, printed } = await bundle(
    'checker',
    `${PROGRAM} layout.assertLayout(S, layout.declareWgsl(S));`,
  );
  expect(modules.join()).toContain('wgsl_reflect');
  expect(printed).toBe('1,2,3 true\n');
});

test('wrong values do not compile, and right ones do', () => {
  const right = `import * as l from 'twinmath/layout';
    const Light = l.struct('Light', { color: l.vec3f, id: l.aligned(16, l.u32) });
    const Scene = l.struct('Scene', { view: l.mat4x4f, points: l.array(l.vec3f, 2), lights: l.array(Light) });
    const bytes = new ArrayBuffer(256);
    l.writeStruct(Scene, bytes, l.readStruct(Scene, bytes));
    l.writeField(Scene, bytes, 'points', new Float32Array(6));
    l.writeField(Scene, bytes, ['lights', 1, 'id'], l.readField(Scene, bytes, ['lights', 0]).color[2]);
    l.writeStruct(l.structFromWgsl('', 'S'), bytes, { anything: 1 });`.split('\n');
  const wrong = [
    'l.writeStruct(Light, bytes, { colour: [1, 2, 3], id: 1 });',
    'l.writeStruct(Light, bytes, { color: [1, 2, 3] });',
    'l.writeStruct(Light, bytes, { color: [1, 2, 3], id: 1, more: 2 });',
    'l.writeStruct(Light, bytes, { color: 1, id: 1 });',
    "l.writeField(Scene, bytes, 'veiw', new Float32Array(16));",
    "l.writeField(Scene, bytes, ['lights', 0, 'di'], 1);",
    "l.writeField(Scene, bytes, ['lights', 0, 'id'], [1]);",
    "l.readField(Scene, bytes, ['lights', 0, 'di']);",
    'l.writeElement(Scene.fields.lights, bytes, 0, { color: [1, 2, 3], di: 1 });',
    'console.log(l.readStruct(Scene, bytes).lights[0].colour);',
    'console.log(l.layoutOf(Light).offsets.colour);',
  ];
  save('types.ts', [...right, ...wrong].join('\n'));
  const { stdout } = spawnSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', folder]);
  const places = Array.from(
    String(stdout).matchAll(/([\w-]+\.ts)\((\d+),/g),
    ([, file, line]) => `${file}:${line}`,
  );
  expect([...new Set(places)], String(stdout)).toEqual(
    wrong.map((_, i) => `types.ts:${right.length + i + 1}`),
  );
});
