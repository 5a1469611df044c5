// Sorts 10 million keys on Dawn, Chromium and Deno, and fails if an order is wrong.

import { execFileSync } from 'node:child_process';
import { chromium } from '@playwright/test';
import { browserOptions } from '../../build/setup/browser.ts';
import { serve } from '../../tests/browser/serve.ts';
import { COMMANDS } from '../../tests/parity/stacks.ts';

function inRuntime(stack: keyof typeof COMMANDS): void {
  const env = { ...process.env, DENO_NO_UPDATE_CHECK: '1' };
  const args = COMMANDS[stack].with(-1, 'harness/bench/sort/runtime.ts');
  execFileSync(process.execPath, args, { env, stdio: 'inherit' });
}

async function inChromium(): Promise<void> {
  const server = await serve();
  const browser = await chromium.launch(browserOptions());
  try {
    const page = await browser.newPage();
    await page.goto(`${server.url}harness/bench/bulk/page.html`);
    page.on('console', (message) => message.type() === 'log' && console.log(message.text()));
    await page.evaluate(
      async (url) => (await import(url)).checkSorts('Chromium', await navigator.gpu.requestAdapter()),
      '/harness/bench/sort/check.ts',
    );
  } finally {
    await Promise.all([browser.close(), server.close()]);
  }
}

const STACKS: Readonly<Record<string, () => unknown>> = {
  dawn: () => inRuntime('Dawn'),
  chromium: inChromium,
  deno: () => inRuntime('Deno'),
};

export default async function run(stack?: string): Promise<void> {
  if (stack && !Object.hasOwn(STACKS, stack))
    throw new Error(`There is no stack "${stack}". Choose from: ${Object.keys(STACKS).join(', ')}`);
  for (const name of stack ? [stack] : Object.keys(STACKS)) await STACKS[name]();
}
