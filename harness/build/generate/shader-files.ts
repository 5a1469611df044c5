// The plain files behind twinmath/shaders/*. Unlike those in shaders/, each compiles by itself.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { librarySnippets } from '../../../src/adapters/library.ts';
import { weslBundle } from '../../../src/adapters/wesl.ts';
import { link } from '../../../src/wgsl/link.ts';

const [folder] = process.argv.slice(2);
const write = (name: string, code: string): void =>
  writeFileSync(join(folder, `${name}.wgsl`), `// From twinmath, under the MIT licence.\n${code}`);

mkdirSync(folder, { recursive: true });
write('twinmath', weslBundle.modules['lib.wgsl']);
for (const snippet of librarySnippets())
  if (snippet.code.startsWith('fn ')) write(snippet.name, link([snippet]));
