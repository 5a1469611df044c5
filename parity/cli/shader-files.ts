// Reads the shaders that the layout command is given, and those that they import.

import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { weslBundle } from '../../src/adapters/wesl.ts';
import { WgslError } from '../../src/layout/source/cursor.ts';
import { attempt } from '../../src/layout/source/module.ts';
import { type Import, ProjectFile } from '../../src/layout/source/project.ts';
import { messageOf } from '../report/text.ts';

/** It drops a byte order mark, which WGSL does not allow, and refuses a file that is not UTF-8. */
export function readText(file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
  } catch (cause) {
    throw new Error(`cannot read ${file}: ${messageOf(cause)}`, { cause });
  }
}

function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === path ? [] : [folder, ...foldersAbove(folder)];
}

/**
 * The file that an import of the user's own code leads to, as the Vite plugin finds it. Without a `root`, any
 * folder above the importing file may be the one that `package::` names, so only one of them may fit.
 */
function fileOf({ path, at }: Import, root: string | undefined): string {
  const above = foldersAbove(resolve(at.source.file!));
  const ups = path.findIndex((part) => part !== 'super');
  const bases = ups > 0 ? above.slice(ups - 1, ups) : root === undefined ? above : [root];
  const parts = path.slice(Math.max(ups, 1));
  // The last part is a declaration in a file, or else a whole file.
  const candidates = [parts.slice(0, -1), parts]
    .filter(({ length }) => length > 0)
    .flatMap((steps) => ['.wesl', '.wgsl'].map((extension) => join(...steps) + extension));
  const [found, other] = bases.flatMap(
    (base) => candidates.map((file) => relative('.', join(base, file))).find(existsSync) ?? [],
  );
  if (other) at.fail(`${path.join('::')} may be in ${found} or in ${other}; say which with --root`);
  return (
    found ?? at.fail(`${path.join('::')} was not found; there is no ${candidates.slice(0, 2).join(' or ')}`)
  );
}

/** Each file once: those that are named, and then those that they import. */
export function readShaderFiles(names: readonly string[], root: string | undefined): ProjectFile[] {
  const files = new Map<string, ProjectFile>();
  const open = (name: string): ProjectFile => {
    const key = existsSync(name) ? realpathSync(name) : name;
    if (!files.has(key)) files.set(key, new ProjectFile(readText(name), name));
    return files.get(key)!;
  };
  const named = [...new Set(names.map(open))];
  // A WESL file sees only what it imports.
  for (const file of named) if (!file.source.file!.endsWith('.wesl')) file.neighbours = named;

  let library: ProjectFile | undefined;
  for (const file of files.values()) {
    for (const imported of file.imports) {
      const [owner] = imported.path;
      if (owner === weslBundle.name && imported.path.length === 2)
        file.targets.set(
          imported,
          (library ??= new ProjectFile(weslBundle.modules['lib.wgsl'], '(twinmath)')),
        );
      if (owner !== 'package' && owner !== 'super') continue;
      const target = attempt(() => open(fileOf(imported, root)));
      if (target instanceof WgslError) file.faults.push(target);
      else file.targets.set(imported, target);
    }
  }
  return [...files.values()];
}
