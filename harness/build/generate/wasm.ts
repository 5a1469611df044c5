// Compiles each `simd.as.ts`, and embeds each function that it exports as a module of its own.

import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Snippet } from '../../../src/wgsl/snippet.ts';
import { cached } from './cache.ts';
import { emit, read, ROOT, sourcesIn } from './files.ts';
import { mirrorKernels } from './mirror-kernels.ts';

const FLAGS = [
  '-O3',
  '--noAssert',
  '--enable=simd',
  '--runtime=stub',
  '--importMemory',
  '--noExportMemory',
  // Addresses in the first page then need no bounds check.
  '--initialMemory=1',
  // It warns of v128 in functions that only other kernels call.
  '--disableWarning=112',
];

/** Adds what TypeScript's tools would not accept in the kernels' source. */
function expand(source: string): string {
  return (
    source
      // A call costs more than most helpers. A recursive one cannot be inlined, and says so.
      .replace(/(?<!@noinline.*\n)^(export )?function/gm, '@inline $&')
      .replace(/\bconstant<([fiu])(\d\d)>\(([^()]+)\)/g, (_, kind: string, bits: string, value: string) => {
        const count = 128 / Number(bits);
        const lanes = Array<string>(count).fill(kind === 'u' ? `i${bits}(u${bits}(${value}))` : value);
        return `${kind === 'f' ? 'f' : 'i'}${bits}x${count}(${lanes.join(', ')})`;
      })
  );
}

/** Each function that the file exports, as a module in base 64. */
async function compile(path: string): Promise<Record<string, string>> {
  const { default: asc } = await import('assemblyscript/asc');
  const { splitModule } = await import('./wasm-modules.ts');
  let binary: Uint8Array = new Uint8Array();
  const { error } = await asc.main([path, '--baseDir', ROOT, '--outFile', 'kernels.wasm', ...FLAGS], {
    stderr: process.stderr,
    readFile: (name, folder) =>
      existsSync(join(folder, name)) ? expand(readFileSync(join(folder, name), 'utf8')) : null,
    writeFile(_, contents) {
      if (typeof contents !== 'string') binary = contents;
    },
  });
  if (error) throw new Error(`${path} does not compile`, { cause: error });
  return splitModule(binary, path);
}

/** The file, and all that it imports. */
function withImports(path: string): string[] {
  const paths = new Set([path]);
  for (const next of paths)
    for (const [, target] of read(next).matchAll(/ from '(\.[^']+)'/g))
      paths.add(posix.join(posix.dirname(next), `${target}.ts`));
  return [...paths];
}

/** Embeds modules, so that they load with no fetch and no bundler set-up. A bundle keeps only those that it uses. */
function emitKernels(folder: string, modules: Readonly<Record<string, string>>): void {
  const isShorts = (name: string): number => Number(name.endsWith('Shorts'));
  emit(`${folder}/simd.generated.ts`, [
    `import type { SimdKernel } from './${posix.relative(folder, 'src/bulk/workspace.ts')}';`,
    ...Object.keys(modules)
      .sort((a, b) => isShorts(b) - isShorts(a))
      .map((name) => {
        const shorts = `${name}Shorts` in modules ? `, shorts: ${name}Shorts` : '';
        return `export const ${name}: SimdKernel = { base64: '${modules[name]}'${shorts} };`;
      }),
  ]);
}

/** Writes a `simd.generated.ts` beside each `simd.as.ts`, and gives the mirrors that stay on their plain loops, with reasons. */
export async function emitWasm(mirrors: readonly Snippet[]): Promise<Record<string, string>> {
  let onLoops = {};
  for (const file of sourcesIn('src', '/simd.as.ts', true)) {
    const path = `src/${file}`;
    const folder = posix.dirname(path);
    const inputs = [
      'harness/build/generate/wasm.ts',
      'harness/build/generate/wasm-modules.ts',
      ...withImports(path),
    ];
    let modules = await cached(folder.replaceAll('/', '-'), inputs.map(read), () => compile(path));
    if (folder === 'src/operations/map/cpu') ({ modules, onLoops } = await mirrorKernels(mirrors, modules));
    emitKernels(folder, modules);
  }
  return onLoops;
}
