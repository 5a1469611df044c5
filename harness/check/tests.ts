// Which test files a quick check runs.

import { posix } from 'node:path';
import { parseSync } from 'vite';
import { filesIn, read } from '../build/generate/files.ts';

const ALL = ['src', 'parity', 'harness'].flatMap((folder) =>
  filesIn(folder, true)
    .filter((path) => path.endsWith('.test.ts'))
    .map((path) => `${folder}/${path}`),
);

/** A file that comes to import one of these compiles shaders or starts processes, and takes long. */
const SLOW_IMPORT = /^(twinmath\/node|node:child_process)$|adapters\/node/;

function needsOnlyThisProcess(test: string): boolean {
  const paths = new Set([test]);
  for (const path of paths) {
    for (const { moduleRequest } of parseSync(path, read(path)).module.staticImports) {
      const { value } = moduleRequest;
      if (SLOW_IMPORT.test(value)) return false;
      const next = posix.join(posix.dirname(path), value);
      // The library itself imports neither, so only the tests' own helpers are followed.
      if (value.startsWith('.') && next.endsWith('.ts') && !next.startsWith('src/')) paths.add(next);
    }
  }
  return true;
}

/** With a filter, every test of that family or folder. Without one, the functions' own and all that need no GPU. */
export function testsFor(filter: string | undefined): string[] {
  return ALL.filter((path) =>
    filter
      ? path.includes(`/${filter}`) || path.startsWith(filter)
      : path.startsWith('src/math/') || needsOnlyThisProcess(path),
  );
}
