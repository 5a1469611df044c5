// Takes the demos' pictures again from the built site: npx tsx harness/site/demo/capture.ts [names]

import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { ROOT } from '../../build/generate/files.ts';
import { browserOptions } from '../../build/setup/browser.ts';
import { serveSite } from '../serve.ts';
import { CANVAS_ALONE, nextFrame } from './shared/specs.ts';

const ADDRESSES: Readonly<Record<string, string>> = {
  earth: 'demo/?longitude=2.35&latitude=48.4&distance=5e4&count=135233',
  crowd: 'demo/crowd.html?count=100&time=1.5',
  room: 'demo/room.html?density=1',
  city: 'demo/city.html?time=25',
  tesseract: 'demo/tesseract.html',
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ADDRESSES);
const server = await serveSite();
const browser = await chromium.launch(browserOptions());
try {
  const [baseURL] = server.resolvedUrls!.local;
  const page = await browser.newPage({ baseURL, viewport: { width: 960, height: 540 } });
  page.setDefaultTimeout(120_000);
  for (const name of names) {
    await page.goto(ADDRESSES[name]);
    await nextFrame(page);
    const path = join(ROOT, `docs/pictures/${name}.jpg`);
    await page.screenshot({ path, quality: 50, style: CANVAS_ALONE });
  }
} finally {
  await browser.close();
  await server.close();
}
