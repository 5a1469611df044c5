import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isKernelMirror } from '../kernels/mirror.ts';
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
    const { withShaders } = await import('./shader-import.ts');
    const { options } = createJiti(url, { fsCache: false, interopDefault: false, tsconfigPaths: true });
    return await createJiti(url, withShaders(options)).import(url);
  } catch (cause) {
    throw new Error(`Could not load ${file}: ${messageOf(cause)}`, { cause });
  }
}

/** How long an exported promise may take. */
const TIMEOUT_SECONDS = 30;

async function settled(promise: Promise<unknown>, path: string): Promise<unknown> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise((_, reject) => {
    timer = setTimeout(
      () => reject(new Error(`it did not settle in ${TIMEOUT_SECONDS} seconds`)),
      1000 * TIMEOUT_SECONDS,
    );
  });
  try {
    return await Promise.race([promise, late]);
  } catch (cause) {
    throw new Error(`${path} is a promise that may hold mirrors, but it failed: ${messageOf(cause)}`, {
      cause,
    });
  } finally {
    clearTimeout(timer);
  }
}

const isObject = (value: unknown): value is object => Object(value) === value;

/** The checks in a value, at any depth. It throws for what may be a check and cannot be run. */
async function checksIn(value: unknown, path: string, seen: Set<object>): Promise<Check[]> {
  if (isMirror(value) || isKernelMirror(value) || isOperation(value)) return [value];
  if (!isObject(value) || ArrayBuffer.isView(value) || seen.has(value)) return [];
  seen.add(value);
  if (value instanceof Promise) return checksIn(await settled(value, path), path, seen);
  if ('snippet' in value && ['reference', 'domain', 'tolerance'].filter((key) => key in value).length > 1)
    throw new Error(
      `${path} is a registration that was not passed to defineMirror; export what that returns`,
    );
  if ('code' in value && 'reference' in value && ('bindings' in value || 'workgroups' in value))
    throw new Error(
      `${path} is a registration that was not passed to defineKernelMirror; export what that returns`,
    );
  if ('next' in value && (Symbol.iterator in value || Symbol.asyncIterator in value))
    throw new Error(`${path} is an iterator, which may never end; export its mirrors as a list`);
  const parts: [string, unknown][] = Object.entries(value);
  if (value instanceof Map || value instanceof Set)
    [...value].forEach((item, i) => parts.push([`${i}`, item]));
  const checks: Check[] = [];
  for (const [key, part] of parts)
    if (isObject(part))
      checks.push(...(await checksIn(part, `${path}${path.endsWith(' ') ? '' : '.'}${key}`, seen)));
  return checks;
}

/** Each check that the files export, once. */
export async function loadChecks(files: readonly string[]): Promise<Check[]> {
  const all: Check[] = [];
  for (const file of files) {
    const checks = await checksIn(await importFile(file), `${file}: `, new Set());
    if (checks.length === 0)
      throw new Error(
        `${file} exports no mirror; it must export what defineMirror returns, or a list of those`,
      );
    all.push(...checks);
  }
  return [...new Set(all)];
}
