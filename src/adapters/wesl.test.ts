import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createWeslBundle, weslBundle, type WeslBundle } from 'twinmath/wesl';
import { quatRotateVec3 } from 'twinmath/wgsl';
import { expect, onTestFinished, test } from 'vitest';
import { link } from 'wesl';
import { bundleOf } from '../../harness/tests/support/bundle.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import {
  compileErrors,
  missingFrom,
  runShader,
  SAMPLE,
  SAMPLE_ANSWER,
  SAMPLE_MAIN,
  signatures,
  zeroCall,
} from '../../harness/tests/support/shaders.ts';

async function linked(main: string, library: WeslBundle = weslBundle): Promise<string> {
  return (await link({ weslSrc: { 'main.wesl': main }, libs: [library] })).dest;
}

test('a shader that WESL links gives the answers of the CPU', async () => {
  const code = await linked(`import twinmath::{${SAMPLE.names.join(', ')}};\n${SAMPLE_MAIN}`);
  expectClose(await runShader(code, 16), SAMPLE_ANSWER);
  expect(code).not.toContain('noise');
});

test('every function links and compiles', async () => {
  const code = await linked(`fn main() { ${signatures.map((s) => zeroCall(s, 'twinmath::')).join('\n')} }`);
  expect(missingFrom(code)).toEqual([]);
  expect(await compileErrors(code)).toEqual([]);
});

test('a bundle of chosen snippets links, and ships no others', async () => {
  const main = 'fn main() { _ = twinmath::quatRotateVec3(vec4f(), vec3f()); }';
  expect(await compileErrors(await linked(main, createWeslBundle([quatRotateVec3])))).toEqual([]);
  const { code } = await bundleOf(`import { createWeslBundle } from 'twinmath/wesl';
    import { quatRotateVec3 } from 'twinmath/wgsl';
    export default createWeslBundle([quatRotateVec3]);`);
  expect(code).toContain('fn quatRotateVec3');
  expect(code).not.toMatch(/fn mat4|SceneInstance/);
});

test('each plain file compiles by itself', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'twinmath-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  execFileSync(process.execPath, ['--import', 'tsx', 'harness/build/generate/shader-files.ts', folder]);
  const read = (file: string): string => readFileSync(join(folder, file), 'utf8');
  for (const file of readdirSync(folder)) expect(await compileErrors(read(file)), file).toEqual([]);
  for (const { name } of signatures) expect(read(`${name}.wgsl`)).toContain(`fn ${name}(`);
  expect(missingFrom(read('twinmath.wgsl'))).toEqual([]);
  expectClose(await runShader(SAMPLE_MAIN + read('twinmath.wgsl'), 16), SAMPLE_ANSWER);
});
