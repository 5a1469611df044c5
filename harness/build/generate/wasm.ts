import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { emit, read, ROOT, sourcesIn } from './files.ts';

const OUTPUT = 'src/bulk/wasm.generated.ts';

const FLAGS = [
  '-O3',
  '--noAssert',
  '--enable=simd',
  '--runtime=stub',
  '--importMemory',
  '--noExportMemory',
  // Addresses in the first page then need no bounds check.
  '--initialMemory=1',
  // Constants go after the cull kernels' tables.
  '--memoryBase=1024',
  // It warns of v128 in functions that only other kernels call.
  '--disableWarning=112',
];

/** Where the window starts in src/bulk/workspace.ts. */
const CONSTANTS_END = 8192;

/** Adds what TypeScript's tools would not accept in the kernels' source. */
function expand(source: string): string {
  return (
    source
      // A call costs more than most helpers.
      .replace(/^(export )?function/gm, '@inline $&')
      .replace(/\bconstant<([fiu](\d\d))>\(([^()]+)\)/g, (_, type: string, bits: string, value: string) => {
        const lanes = Array<string>(128 / Number(bits)).fill(value);
        return `v128.load(memory.data<${type}>([${lanes.join(', ')}], 16))`;
      })
  );
}

async function compile(): Promise<Uint8Array> {
  const { default: asc } = await import('assemblyscript/asc');
  let binary: Uint8Array = new Uint8Array();
  const { error } = await asc.main(
    [
      'index.ts',
      '--baseDir',
      join(ROOT, 'src/bulk/assembly'),
      '--outFile',
      'kernels.wasm',
      ...FLAGS,
      `--lowMemoryLimit=${CONSTANTS_END}`,
    ],
    {
      stderr: process.stderr,
      readFile: (name, folder) =>
        existsSync(join(folder, name)) ? expand(readFileSync(join(folder, name), 'utf8')) : null,
      writeFile(_, contents) {
        if (typeof contents !== 'string') binary = contents;
      },
    },
  );
  if (error) throw new Error('src/bulk/assembly does not compile', { cause: error });
  return binary;
}

/** Compiles the SIMD kernels and embeds them, so that they load with no fetch and no bundler set-up. Gives their names. */
export async function emitWasm(): Promise<string[]> {
  const inputs = [
    'harness/build/generate/wasm.ts',
    'package-lock.json',
    ...sourcesIn('src/bulk/assembly', '.ts').map((file) => `src/bulk/assembly/${file}`),
  ];
  const stamp = `// From sources ${createHash('sha256').update(inputs.map(read).join()).digest('hex')}`;
  // Loading the compiler takes seconds.
  if (!existsSync(join(ROOT, OUTPUT)) || !read(OUTPUT).includes(stamp))
    emit(OUTPUT, [
      stamp,
      `export const WASM_BASE64: string = '${Buffer.from(await compile()).toString('base64')}';`,
    ]);
  const module = new WebAssembly.Module(Buffer.from(read(OUTPUT).split("'")[1], 'base64'));
  return WebAssembly.Module.exports(module).map(({ name }) => name);
}
