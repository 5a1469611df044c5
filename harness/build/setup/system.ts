// Installs the browser and the software Vulkan drivers on Debian and Ubuntu, and elsewhere says what is
// missing. It never fails the command that follows, which may not need them.

import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline/promises';
import { BROWSER_ADVICE, findBrowser } from './browser.ts';

function isInstalled(name: string): boolean {
  return (
    spawnSync('dpkg-query', ['--show', '--showformat=${db:Status-Status}', name], { encoding: 'utf8' })
      .stdout === 'installed'
  );
}

async function mayUseSudo(command: string): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question(`WebGPU needs some system packages. Run "sudo ${command}"? [y/N] `);
  terminal.close();
  return /^y/i.test(answer.trim());
}

async function install(packages: readonly string[]): Promise<void> {
  const command = `apt-get install -y --no-install-recommends ${packages.join(' ')}`;
  const root = process.getuid?.() === 0;
  if (root || (await mayUseSudo(command))) {
    console.log(`Installing ${packages.join(', ')}…`);
    const apt = `${root ? '' : 'sudo '}env DEBIAN_FRONTEND=noninteractive`;
    // apt's notices, such as debconf's in a container, are shown only if it fails.
    const { status, stderr } = spawnSync(`${apt} apt-get update -qq; ${apt} ${command} -qq`, {
      shell: true,
      stdio: ['inherit', 'ignore', 'pipe'],
      encoding: 'utf8',
    });
    if (status === 0) return;
    console.warn(stderr);
  }
  console.warn(`Some system packages are missing. Install them with: sudo ${command}`);
}

const release = existsSync('/etc/os-release') ? readFileSync('/etc/os-release', 'utf8') : '';
const isLike = (name: string): boolean => new RegExp(`^ID(_LIKE)?=.*\\b${name}\\b`, 'm').test(release);

if (isLike('debian') || isLike('ubuntu')) {
  // Chromium brings SwiftShader, for Dawn. Mesa brings lavapipe, for Deno.
  const browser = findBrowser() ? [] : [isLike('ubuntu') ? 'chromium-browser' : 'chromium'];
  const missing = [...browser, 'libvulkan1', 'mesa-vulkan-drivers'].filter((name) => !isInstalled(name));
  if (missing.length > 0) await install(missing);
} else if (!findBrowser()) {
  console.warn(`The browser tests need a browser. ${BROWSER_ADVICE}`);
}
