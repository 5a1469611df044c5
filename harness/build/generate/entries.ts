// Finds the operations and structures by their folders, and derives twinmath/bulk, twinmath/compute and the list of their samples.

import { basename } from 'node:path';
import { parseSync } from 'vite';
import { emit, read, sourcesIn } from './files.ts';
import { readExports } from './read-math.ts';

/** The folders of operations and structures that have that file, as paths in `src`. */
function foldersWith(file: string): string[] {
  return sourcesIn('src', `/${file}`, true)
    .filter((path) => /^(operations|structures)\//.test(path))
    .map((path) => path.slice(0, -file.length - 1));
}

/** The names of the values, or the types, that a file exports: its own and those that it passes on by name. */
function namesOf(path: string, types = false): string[] {
  return parseSync(path, read(path)).module.staticExports.flatMap(({ entries }) =>
    entries.flatMap(({ exportName, isType }) => (isType === types && exportName.name) || []),
  );
}

const encodeName = (name: string): string => `encode${name[0].toUpperCase()}${name.slice(1)}`;

/** In a gpu/index.ts, `x` and `encodeX` each take a context and give a method. All else that it exports is public. */
function emitCompute(): void {
  const passedOn: string[] = [];
  const methods = foldersWith('gpu/index.ts').flatMap((folder) => {
    const path = `src/${folder}/gpu/index.ts`;
    const names = namesOf(path);
    const own = names.filter((name) => names.includes(encodeName(name)));
    const others = names.filter((name) => !own.some((method) => [method, encodeName(method)].includes(name)));
    const list = [...others, ...namesOf(path, true).map((name) => `type ${name}`)];
    passedOn.push(`export { ${list.join(', ')} } from '../${folder}/gpu/index.ts';`);
    const docs = new Map(readExports(`src/${folder}/gpu`, 'index.ts').map(({ name, doc }) => [name, doc]));
    return own.map((name) => ({ folder, name, docs }));
  });
  const level = (type: string, exportOf: (name: string) => string): string[] => [
    `export interface ${type} {`,
    ...methods.map(
      ({ folder, name, docs }) =>
        `${docs.get(exportOf(name))}\nreadonly ${name}: ReturnType<typeof ${basename(folder)}.${exportOf(name)}>;`,
    ),
    '}',
    `export const create${type} = (context: Context): ${type} => ({ ${methods.map(({ folder, name }) => `${name}: ${basename(folder)}.${exportOf(name)}(context)`).join(', ')} });`,
  ];
  emit('src/entries/compute.generated.ts', passedOn);
  emit('src/entries/methods.generated.ts', [
    "import type { Context } from '../compute/context.ts';",
    ...new Set(
      methods.map(({ folder }) => `import * as ${basename(folder)} from '../${folder}/gpu/index.ts';`),
    ),
    ...level('OnArrays', (name) => name),
    ...level('OnBuffers', encodeName),
  ]);
}

export function emitEntries(): void {
  emit(
    'src/entries/bulk.generated.ts',
    foldersWith('cpu/index.ts').map((folder) => `export * from '../${folder}/cpu/index.ts';`),
  );
  emitCompute();
  const sampled = foldersWith('description.ts').filter((folder) =>
    namesOf(`src/${folder}/description.ts`).includes('samples'),
  );
  emit('src/entries/samples.generated.ts', [
    "import type { Sample } from '../arrays/operation.ts';",
    ...sampled.map(
      (folder) => `import { samples as ${basename(folder)} } from '../${folder}/description.ts';`,
    ),
    '/** One for each method of `createCompute`. */',
    `export const samples: readonly Sample[] = [${sampled.map((folder) => `...${basename(folder)}`).join(', ')}];`,
  ]);
}
