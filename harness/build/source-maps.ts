// Removes the source maps that tell a debugger nothing. A generated module's source is no easier to read than its
// JavaScript, and its map would carry a second copy of its Wasm or WGSL.

import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const [folder] = process.argv.slice(2);

for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
  if (!name.endsWith('.generated.js')) continue;
  const file = join(folder, name);
  writeFileSync(file, readFileSync(file, 'utf8').replace(/^\/\/# sourceMappingURL=.*$/m, ''));
  rmSync(`${file}.map`);
}
