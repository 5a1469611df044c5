// Runs a suite in a page.

import { chromium } from '@playwright/test';
import { serve } from '../tests/browser/serve.ts';
import { browserOptions } from '../build/setup/browser.ts';

/** Only an isolated page has a timer that is fine enough. */
const ISOLATION = {
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-embedder-policy': 'require-corp',
};

async function run(file: string, filter?: string): Promise<void> {
  const server = await serve();
  const browser = await chromium.launch(browserOptions());
  try {
    const page = await browser.newPage();
    await page.route('**/bench/page.html', async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, headers: { ...response.headers(), ...ISOLATION } });
    });
    await page.goto(`${server.url}harness/bench/page.html`);
    page.on('console', (message) => message.type() === 'log' && console.log(message.text()));
    console.log(`\nChromium ${browser.version()}`);
    await page.evaluate(
      async ([url, chosen]) => (await import(url!)).default(chosen),
      [`/harness/bench/${file}.ts`, filter],
    );
  } finally {
    await browser.close();
    await server.close();
  }
}

/** The suite in that file, which is a path from this folder with no extension. */
export function inChromium(file: string): { default: (filter?: string) => Promise<void> } {
  return { default: (filter) => run(file, filter) };
}
