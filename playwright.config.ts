import { defineConfig } from '@playwright/test';
import { browserOptions } from './harness/build/setup/browser.ts';

/** These specs see what `npm run site` last built. */
const BUILT_SITE = { workers: 1, use: { baseURL: process.env.TWINMATH_SITE_URL } };

export default defineConfig({
  testMatch: '**/*.spec.ts',
  globalSetup: './harness/tests/browser/serve.ts',
  forbidOnly: true,
  // Much of a spec is one thread that compiles, so two projects can run side by side. Each takes its specs in turn.
  workers: 2,
  timeout: 300_000,
  reporter: 'list',
  use: { launchOptions: browserOptions() },
  projects: [
    { name: 'source', testDir: 'harness/tests', workers: 1, use: { baseURL: process.env.TWINMATH_URL } },
    { name: 'site', testDir: 'harness/site', testIgnore: 'demo/**', ...BUILT_SITE },
    // Drawing uses every core, and these specs wait for frames, so `npm test` runs them alone.
    { name: 'demos', testDir: 'harness/site/demo', ...BUILT_SITE },
  ],
});
