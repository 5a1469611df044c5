// Runs twinmath's own suite on each of the three stacks.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import type { Page } from '@playwright/test';
import type { ParityReport } from 'twinmath/parity';

export interface Settings {
  readonly seed: number;
  readonly cases: number;
  readonly filter?: string;
}

/** What Node runs to start the `twinmath` command from source. */
export const COMMANDS = {
  Dawn: ['--import', 'tsx', 'parity/cli/main.ts'],
  Deno: [
    'node_modules/deno/bin.cjs',
    'run',
    '-A',
    '--no-remote',
    '--no-check',
    '--no-lock',
    'parity/cli/main.ts',
  ],
};

/** The settings of `npm test`, which PARITY_SEED and PARITY_CASES change. */
export const settings: Settings = {
  seed: Number(process.env.PARITY_SEED ?? 1),
  cases: Number(process.env.PARITY_CASES ?? 4096),
};

/** Long enough for the whole suite on two slow cores. */
export const TIMEOUT = 600_000 * Math.ceil(settings.cases / 20_000);

export async function runInCli(
  stack: keyof typeof COMMANDS,
  options: Settings,
  showProgress = false,
): Promise<ParityReport> {
  const flags = Object.entries(options).flatMap(([name, value]) =>
    value !== undefined ? [`--${name}`, String(value)] : [],
  );
  const child = spawn(process.execPath, [...COMMANDS[stack], 'parity', '--json', ...flags], {
    env: { ...process.env, DENO_NO_UPDATE_CHECK: '1' },
  });
  if (showProgress) child.stderr.on('data', (chunk: Buffer) => process.stderr.write(chunk));
  const [json, errors] = await Promise.all([
    text(child.stdout),
    showProgress ? '' : text(child.stderr),
    once(child, 'close'),
  ]);
  if (!json) throw new Error(`Parity could not run on ${stack}.\n${errors}`);
  return JSON.parse(json) as ParityReport;
}

/** Uses the page as a visitor does, and takes the report that it offers. */
export async function runInPage(page: Page, { seed, cases, filter = '' }: Settings): Promise<ParityReport> {
  await page.goto(`parity/?${new URLSearchParams({ seed: String(seed), cases: String(cases), filter })}`);
  const status = page.getByRole('status');
  await status.filter({ hasNotText: 'Loading' }).waitFor({ timeout: 120_000 });
  if (await page.locator('#run').isEnabled()) await page.locator('#run').click();
  await page.locator('#stop:disabled').waitFor({ timeout: 0 });
  // A run that broke off can be downloaded too, so only the status says that it came to its end.
  if (!/ took [\d.]+ s: /.test(await status.innerText())) {
    const said = await page.locator('#fault, #status').allTextContents();
    throw new Error(`Parity could not run in Chromium. ${said.join(' ').trim()}`);
  }
  const [download] = await Promise.all([page.waitForEvent('download'), page.locator('#json').click()]);
  return JSON.parse(readFileSync(await download.path(), 'utf8')) as ParityReport;
}
