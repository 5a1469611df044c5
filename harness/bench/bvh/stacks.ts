// Checks the GPU's searches of the real meshes on Dawn, Deno and Chromium.

import { execFileSync } from 'node:child_process';
import { COMMANDS } from '../../tests/parity/stacks.ts';
import { inChromium } from '../chromium.ts';

export default async function run(filter = ''): Promise<void> {
  // Each of parity's commands ends with its program.
  for (const command of Object.values(COMMANDS))
    execFileSync(process.execPath, [...command.slice(0, -1), 'harness/bench/bvh/agree-command.ts', filter], {
      stdio: 'inherit',
      env: { ...process.env, DENO_NO_UPDATE_CHECK: '1' },
    });
  await inChromium('bvh/agree').default(filter);
}
