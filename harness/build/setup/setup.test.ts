import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), 'twinmath-setup-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode: 0o755 });
  }
  return folder;
}

/** Installs a project with no dependencies, at the log level that `npm run --silent` hands down. */
const installWith = (lockfile) =>
  spawnSync(process.execPath, [resolve('harness/build/setup/packages.mjs')], {
    cwd: folderWith({ 'package.json': '{}', 'package-lock.json': lockfile }),
    env: { ...process.env, npm_config_loglevel: 'silent', npm_config_update_notifier: 'false' },
    encoding: 'utf8',
  });

test('npm has no warning when an install works, and says why when one fails', () => {
  expect(installWith('{ "lockfileVersion": 3, "packages": { "": {} } }')).toMatchObject({
    status: 0,
    stderr: '',
  });
  expect(installWith('not JSON')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('package-lock.json'),
  });
});

test.each(['', '--dry-run'])('npm pack %s installs the tools that the build needs', (flag) => {
  const { scripts } = JSON.parse(readFileSync('package.json', 'utf8'));
  const own = { name: 'clone', version: '1.0.0', devDependencies: { tool: 'file:tool' } };
  const tool = { name: 'tool', version: '1.0.0', bin: { tool: 'tool.js' } };
  const packages = { '': own, 'node_modules/tool': { resolved: 'tool', link: true }, tool };
  const clone = folderWith({
    'package.json': JSON.stringify({ ...own, files: ['built'], scripts: { ...scripts, build: 'tool' } }),
    'package-lock.json': JSON.stringify({ lockfileVersion: 3, packages }),
    'tool/package.json': JSON.stringify(tool),
    'tool/tool.js': "#!/usr/bin/env node\nrequire('node:fs').writeFileSync('built', '');",
    'harness/build/setup/packages.mjs': readFileSync('harness/build/setup/packages.mjs'),
  });
  const packed = spawnSync(`npm pack --loglevel=notice ${flag}`, {
    cwd: clone,
    shell: true,
    encoding: 'utf8',
  });
  expect(packed).toMatchObject({ status: 0, stderr: expect.stringContaining('0B built') });
});

// Only there does the set-up run apt without asking.
test.runIf(existsSync('/etc/debian_version') && process.getuid() === 0).each([
  [0, /^$/],
  [100, /a notice[^]*Install them with/],
])('apt’s notices are shown only if it fails (exit %i)', (status, shown) => {
  const stubs = folderWith({
    'dpkg-query': '#!/bin/sh\n',
    'apt-get': `#!/bin/sh\necho a notice >&2\nexit ${status}\n`,
  });
  const { stdout, stderr } = spawnSync(
    process.execPath,
    ['--import', 'tsx', 'harness/build/setup/system.ts'],
    {
      env: { ...process.env, PATH: stubs + delimiter + process.env.PATH },
      encoding: 'utf8',
    },
  );
  expect(stdout).toContain('Installing');
  expect(stderr).toMatch(shown);
});
