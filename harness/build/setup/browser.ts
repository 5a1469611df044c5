import type { LaunchOptions } from '@playwright/test';
import which from 'which';

const BROWSERS = [
  'chromium',
  'google-chrome',
  'chromium-browser',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
];

export const BROWSER_ADVICE =
  'Install Chromium or Google Chrome, or set TWINMATH_BROWSER to the path of one.';

export function findBrowser(): string | undefined {
  const candidates = process.env.TWINMATH_BROWSER ? [process.env.TWINMATH_BROWSER] : BROWSERS;
  return candidates.map((name) => which.sync(name, { nothrow: true })).find((path) => path !== null);
}

/** Without all of these, headless Chromium on Linux loses the device when a page draws to a canvas. */
const SWIFTSHADER = [
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-webgpu-adapter=swiftshader',
  '--use-angle=swiftshader',
];
const OFFLINE = [
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** How Playwright starts the installed browser with WebGPU: on SwiftShader on Linux, else on the GPU. */
export function browserOptions(): LaunchOptions {
  const executablePath = findBrowser();
  if (!executablePath) throw new Error(`No browser found. ${BROWSER_ADVICE}`);
  return {
    executablePath,
    args: ['--enable-unsafe-webgpu', ...(process.platform === 'linux' ? SWIFTSHADER : []), ...OFFLINE],
  };
}
