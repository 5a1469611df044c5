import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { read, ROOT } from './files.ts';

const FOLDER = 'out/cache';
const COMPILERS = ['assemblyscript', 'binaryen'];

/** What `make` gave when it last ran on the same inputs and compilers, since loading those takes seconds. */
export async function cached<Value>(
  name: string,
  inputs: readonly string[],
  make: () => Promise<Value>,
): Promise<Value> {
  const versions = COMPILERS.map((compiler) => read(`node_modules/${compiler}/package.json`));
  const hash = createHash('sha256')
    .update(JSON.stringify([inputs, versions]))
    .digest('hex');
  const path = `${FOLDER}/${name}.json`;
  const known = existsSync(join(ROOT, path)) ? (JSON.parse(read(path)) as [string, Value]) : undefined;
  if (known?.[0] === hash) return known[1];
  const value = await make();
  mkdirSync(join(ROOT, FOLDER), { recursive: true });
  writeFileSync(join(ROOT, path), JSON.stringify([hash, value]));
  return value;
}
