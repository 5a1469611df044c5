import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isMirror } from '../runner/mirror.ts';
import { isOperation } from '../runner/operation.ts';
import type { Check } from '../runner/run.ts';
import { messageOf } from '../report/text.ts';
import { stack } from './gpu.ts';

async function importFile(file: string): Promise<unknown> {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw new Error(`${file} is not a file`);
  if (!/\.[cm]?[jt]s$/i.test(file))
    throw new Error(
      `${file} is not a JavaScript or TypeScript module; it must export what defineMirror returns`,
    );
  const url = pathToFileURL(resolve(file)).href;
  try {
    // Deno reads TypeScript by itself.
    if (stack === 'Deno') return await import(url);
    const { createJiti } = await import('jiti');
    return await createJiti(url, { fsCache: false, interopDefault: false, tsconfigPaths: true }).import(url);
  } catch (cause) {
    throw new Error(`Could not load ${file}: ${messageOf(cause)}`, { cause });
  }
}

/** The checks in a module's exports, also inside lists and objects. */
function checksIn(value: unknown, depth = 4): Check[] {
  if (isMirror(value) || isOperation(value)) return [value];
  if (depth === 0 || typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return [];
  return Object.values(value).flatMap((item) => checksIn(item, depth - 1));
}

/** Each check that the files export, once. */
export async function loadChecks(files: readonly string[]): Promise<Check[]> {
  const all: Check[] = [];
  for (const file of files) {
    const checks = checksIn(await importFile(file));
    if (checks.length === 0)
      throw new Error(
        `${file} exports no mirror; it must export what defineMirror returns, or a list of those`,
      );
    all.push(...checks);
  }
  return [...new Set(all)];
}
