// npm run site: builds the static site into out/site.

import { Command } from 'commander';
import { build } from 'vite';
import { build as buildManual } from 'vitepress';
import { stageManual } from './manual/stage.ts';
import { serveSite } from './serve.ts';
import config from './vite.config.ts';

const { serve } = new Command('npm run site --')
  .option('--serve [page]', 'then serve it, and print the address of its home page or of the page given')
  .parse()
  .opts<{ serve?: string | true }>();

stageManual();
await buildManual('harness/site/manual');
await build({ ...config, configFile: false });
console.log('The site is in out/site.');

if (serve) {
  const [url] = (await serveSite()).resolvedUrls!.local;
  console.log(`Open ${url}${serve === true ? '' : serve} in a browser. Ctrl+C stops the server.`);
}
