// Each ```ts block in the docs is a whole module. All are type-checked, and all are run in Node unless they
// are fenced as ```ts browser. One that uses `navigator.gpu` is given a browser's WebGPU globals first.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { transformWithOxc } from 'vite';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { read, ROOT } from '../../build/generate/files.ts';
import { COMPILERS, run } from '../support/run.ts';
import { PAGES, partsOf } from './pages.ts';

const samples = PAGES.flatMap((page) => {
  const lines = read(page).split('\n');
  let line = 0;
  return partsOf(page, 'code')
    .filter(({ lang }) => /^(ts|typescript)\b/.test(lang))
    .map(({ lang, text }) => {
      line = lines.findIndex((next, i) => i >= line && next.endsWith(`\`\`\`${lang}`)) + 1;
      return {
        name: `${page}:${line}`,
        file: `${basename(page)}-${line}.ts`,
        inNode: !/\bbrowser\b/.test(lang),
        usesGpu: text.includes('navigator.gpu'),
        // The blank lines make an error's line number that of the page.
        code: `${'\n'.repeat(line)}${text}\n`,
      };
    });
});

// Inside the repository, so that imports resolve as they do for our own code.
let folder;
beforeAll(async () => {
  mkdirSync(join(ROOT, 'out'), { recursive: true });
  folder = mkdtempSync(join(ROOT, 'out/samples-'));
  for (const { file, code } of samples) writeFileSync(join(folder, file), code);
  await writeScript('webgpu-globals.ts', read('harness/tests/docs/webgpu-globals.ts'));
});
afterAll(() => rmSync(folder, { recursive: true }));

/** As JavaScript, a sample imports the package as it was last built. That starts far sooner than the source does. */
async function writeScript(file, code) {
  const script = file.replace(/ts$/, 'js');
  writeFileSync(join(folder, script), (await transformWithOxc(code, file)).code);
  return script;
}

test('every sample type-checks', async () => {
  expect(samples.length).toBeGreaterThan(5);
  const config = {
    extends: '../../tsconfig.json',
    compilerOptions: { noUnusedLocals: false, noUnusedParameters: false, moduleDetection: 'force' },
    include: ['*.ts', '../../src/**/*.d.ts'],
  };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify(config));
  expect(await run(`${COMPILERS[7]} -p .`, folder)).toEqual({ status: 0, output: '' });
});

// A process each, so that no sample leans on a global that another one set.
test.concurrent.for(samples.filter(({ inNode }) => inNode))('$name runs', async (sample, { expect }) => {
  const preload = sample.usesGpu ? '--import ./webgpu-globals.js' : '';
  const { status, output } = await run(
    `node ${preload} ${await writeScript(sample.file, sample.code)}`,
    folder,
  );
  expect(status, output).toBe(0);
  // Dawn only prints an error that nothing captured.
  expect(output).not.toMatch(/^ - While (?!initializing)/m);
});
