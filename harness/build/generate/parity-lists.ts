// Lists the files of parity/mirrors and parity/operations, so that adding a file adds its checks to the suite.

import { emit, sourcesIn } from './files.ts';

export function emitParityLists(): void {
  const registered = sourcesIn('parity/mirrors', '.ts');
  emit('parity/mirrors.generated.ts', [
    "import type { Mirror } from './runner/mirror.ts';",
    ...registered.map((file, i) => `import family${i} from './mirrors/${file}';`),
    "/** The registrations of each of twinmath's families. */",
    `export const families: Readonly<Record<string, readonly Mirror[]>> = { ${registered.map((file, i) => `'${file.slice(0, -3)}': family${i}`).join(', ')} };`,
    "/** The registrations of all of twinmath's functions. */",
    'export const mirrors: readonly Mirror[] = Object.values(families).flat();',
  ]);
  const checked = sourcesIn('parity/operations', '.ts');
  emit('parity/operations.generated.ts', [
    "import type { Operation } from './runner/operation.ts';",
    ...checked.map((file, i) => `import checks${i} from './operations/${file}';`),
    "/** The checks of twinmath's whole operations. They run wherever the mirrors do. */",
    `export const operations: readonly Operation[] = [${checked.map((_, i) => `checks${i}`).join(', ')}].flat();`,
  ]);
}
