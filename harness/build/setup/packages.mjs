// Installs the npm packages if they are missing or older than the lockfile. It is plain JavaScript because
// nothing can run TypeScript yet.

import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

const modified = (/** @type {string} */ path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  console.log('Installing npm packages…');
  // npm hands its own flags down: `npm run --silent` would hide why an install failed, and `npm pack --dry-run`
  // would install nothing.
  const { status } = spawnSync(
    'npm ci --ignore-scripts --include=dev --no-audit --no-fund --loglevel=error --dry-run=false',
    { shell: true, stdio: 'inherit' },
  );
  process.exitCode = status ?? 1;
}
