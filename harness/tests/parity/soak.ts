// A long run of the suite on fresh seeds, with the stacks side by side.

import { chromium } from '@playwright/test';
import { Command, Option } from 'commander';
import { formatReport, type ParityReport } from 'twinmath/parity';
import { messageOf } from '../../../parity/report/text.ts';
import { serve } from '../browser/serve.ts';
import { browserOptions } from '../../build/setup/browser.ts';
import { runInCli, runInPage, type Settings } from './stacks.ts';

async function runInChromium(settings: Settings): Promise<ParityReport> {
  const server = await serve();
  const browser = await chromium.launch(browserOptions());
  try {
    return await runInPage(await browser.newPage({ baseURL: `${server.url}harness/site/` }), settings);
  } finally {
    await Promise.all([browser.close(), server.close()]);
  }
}

const STACKS: Record<string, (settings: Settings) => Promise<ParityReport>> = {
  dawn: (settings) => runInCli('Dawn', settings, true),
  chromium: runInChromium,
  deno: (settings) => runInCli('Deno', settings, true),
};

const { stacks, seed, ...rest } = new Command('npm run soak --')
  .addOption(new Option('--stacks <names...>').choices(Object.keys(STACKS)).default(Object.keys(STACKS)))
  .option('--cases <number>', 'random cases for each function', Number, 409_600)
  .option('--seed <number>', 'the seed (default: a fresh one for each stack)', Number)
  .option('--filter <names>', 'as for twinmath parity')
  .parse()
  .opts<{ stacks: string[]; cases: number; seed?: number; filter?: string }>();

await Promise.all(
  stacks.map(async (stack) => {
    try {
      const report = await STACKS[stack]({
        ...rest,
        seed: seed ?? crypto.getRandomValues(new Uint32Array(1))[0],
      });
      console.log(`\n${stack}, after ${Math.round(process.uptime())} s:\n${formatReport(report)}`);
      if (!report.passed) process.exitCode = 1;
    } catch (error) {
      console.error(messageOf(error));
      process.exitCode = 2;
    }
  }),
);
