// The plain files behind twinmath/shaders/*. Unlike those in shaders/, each compiles by itself.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { weslBundle } from '../../../src/adapters/wesl.ts';
import { sphereOccluded } from '../../../src/operations/occlusion/snippets.ts';
import { sceneInstanceMatrix, sceneInstancePoint } from '../../../src/operations/scene/snippets.ts';
import { link } from '../../../src/wgsl/link.ts';
import * as snippets from '../../../src/wgsl/snippets.generated.ts';

const [folder] = process.argv.slice(2);
const write = (name: string, code: string): void =>
  writeFileSync(join(folder, `${name}.wgsl`), `// From twinmath, under the MIT licence.\n${code}`);

mkdirSync(folder, { recursive: true });
write('twinmath', weslBundle.modules['lib.wgsl']);
for (const snippet of [...Object.values(snippets), sceneInstanceMatrix, sceneInstancePoint, sphereOccluded])
  if (snippet.code.startsWith('fn ')) write(snippet.name, link([snippet]));
