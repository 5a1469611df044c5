import { defineConfig } from '@playwright/test';
import { browserOptions } from './harness/build/setup/browser.ts';

export default defineConfig({
  testMatch: '**/*.spec.ts',
  globalSetup: './harness/tests/browser/serve.ts',
  forbidOnly: true,
  // A software adapter already uses every core.
  workers: 1,
  timeout: 300_000,
  reporter: 'list',
  use: { launchOptions: browserOptions() },
  projects: [
    { name: 'source', testDir: 'harness/tests', use: { baseURL: process.env.TWINMATH_URL } },
    // These specs see what `npm run site` last built.
    { name: 'site', testDir: 'harness/site', use: { baseURL: process.env.TWINMATH_SITE_URL } },
  ],
});
