// Installs the npm packages if they are missing or older than the lockfile. It is plain JavaScript because
// nothing can run TypeScript yet.

import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

const modified = (/** @type {string} */ path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  console.log('Installing npm packages…');
  // The level is given because `npm run --silent` would otherwise hide why an install failed.
  const { status } = spawnSync(
    'npm ci --ignore-scripts --include=dev --no-audit --no-fund --loglevel=error',
    { shell: true, stdio: 'inherit' },
  );
  process.exitCode = status ?? 1;
}
