// Sorts and scans 10 million elements on Dawn, Chromium and Deno, and fails if a result is wrong.

import { execFileSync } from 'node:child_process';
import { COMMANDS } from '../../tests/parity/stacks.ts';
import { inChromium } from '../bulk/chromium.ts';

function inRuntime(stack: keyof typeof COMMANDS): void {
  const env = { ...process.env, DENO_NO_UPDATE_CHECK: '1' };
  const args = COMMANDS[stack].with(-1, 'harness/bench/sort/runtime.ts');
  execFileSync(process.execPath, args, { env, stdio: 'inherit' });
}

const STACKS: Readonly<Record<string, () => unknown>> = {
  dawn: () => inRuntime('Dawn'),
  chromium: () => inChromium('../sort/check').default(),
  deno: () => inRuntime('Deno'),
};

export default async function run(stack?: string): Promise<void> {
  if (stack && !Object.hasOwn(STACKS, stack))
    throw new Error(`There is no stack "${stack}". Choose from: ${Object.keys(STACKS).join(', ')}`);
  for (const name of stack ? [stack] : Object.keys(STACKS)) await STACKS[name]();
}
