import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { emit, read, ROOT, sourcesIn } from './files.ts';

const OUTPUT = 'src/bulk/wasm.generated.ts';

/** Compiles the SIMD kernels and embeds them, so that they load with no fetch and no bundler set-up. */
export async function emitWasm(): Promise<void> {
  const inputs = [
    'harness/generate/wasm.ts',
    'package-lock.json',
    ...sourcesIn('src/bulk/assembly', '.ts').map((file) => `src/bulk/assembly/${file}`),
  ];
  const stamp = `// From sources ${createHash('sha256').update(inputs.map(read).join()).digest('hex')}`;
  // Loading the compiler takes seconds.
  if (existsSync(join(ROOT, OUTPUT)) && read(OUTPUT).includes(stamp)) return;

  const { default: asc } = await import('assemblyscript/asc');
  let binary: Uint8Array = new Uint8Array();
  const flags = [
    '-O3',
    '--noAssert',
    '--enable',
    'simd',
    '--runtime',
    'stub',
    '--importMemory',
    '--noExportMemory',
    // It warns of v128 in functions that only other kernels call.
    '--disableWarning',
    '112',
  ];
  const { error } = await asc.main(
    ['index.ts', '--baseDir', join(ROOT, 'src/bulk/assembly'), '--outFile', 'kernels.wasm', ...flags],
    {
      stderr: process.stderr,
      // A call costs more than most helpers. The decorator is added here because it is not valid TypeScript.
      readFile: (name, folder) =>
        existsSync(join(folder, name))
          ? readFileSync(join(folder, name), 'utf8').replace(/^(export )?function/gm, '@inline $&')
          : null,
      writeFile(_, contents) {
        if (typeof contents !== 'string') binary = contents;
      },
    },
  );
  if (error) throw new Error('src/bulk/assembly does not compile', { cause: error });
  emit(OUTPUT, [stamp, `export const WASM_BASE64: string = '${Buffer.from(binary).toString('base64')}';`]);
}
