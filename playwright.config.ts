import { defineConfig } from '@playwright/test';
import { browserOptions } from './harness/build/setup/browser.ts';

export default defineConfig({
  testDir: 'harness',
  testMatch: '**/*.spec.ts',
  globalSetup: './harness/tests/browser/serve.ts',
  forbidOnly: true,
  // A software adapter already uses every core.
  workers: 1,
  timeout: 300_000,
  reporter: 'list',
  use: { baseURL: process.env.TWINMATH_URL, launchOptions: browserOptions() },
});
