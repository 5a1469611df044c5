import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import module from 'node:module';
import { join } from 'node:path';
import { read, ROOT } from './files.ts';

const FOLDER = 'out/cache';

export function hashOf(texts: readonly string[]): string {
  return createHash('sha256').update(JSON.stringify(texts)).digest('hex');
}

const COMPILERS = hashOf(
  ['assemblyscript', 'binaryen', 'wesl'].map((name) => read(`node_modules/${name}/package.json`)),
);

/** A module hook that loads Binaryen as it is. tsx would spend four seconds on a source map for its 13 MB. */
const BINARYEN_AS_IT_IS = `import { readFileSync } from 'node:fs';
  export const load = (url, context, next) => url.endsWith('/binaryen/index.js')
    ? { format: 'module', source: readFileSync(new URL(url)), shortCircuit: true }
    : next(url, context);`;

// Where Node has synchronous hooks, tsx's would come first.
if (!('registerHooks' in module))
  module.register(`data:text/javascript,${encodeURIComponent(BINARYEN_AS_IT_IS)}`);

/** What `make` gave when it last ran on the same inputs and compilers, since loading those takes seconds. */
export async function cached<Value>(
  name: string,
  inputs: readonly string[],
  make: () => Promise<Value>,
): Promise<Value> {
  const hash = hashOf([...inputs, COMPILERS]);
  const path = `${FOLDER}/${name}.json`;
  const file = join(ROOT, path);
  const known = existsSync(file) ? (JSON.parse(read(path)) as [string, Value]) : undefined;
  if (known?.[0] === hash) return known[1];
  const value = await make();
  mkdirSync(join(ROOT, FOLDER), { recursive: true });
  // A run that is stopped here must not leave half a file.
  writeFileSync(`${file}.tmp`, JSON.stringify([hash, value]));
  renameSync(`${file}.tmp`, file);
  return value;
}
