// The package as a user gets it. Packing rebuilds dist/, so these are Playwright specs, which run one at a
// time and after Vitest has finished.

import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { test as base } from '@playwright/test';
import { ROOT } from '../../build/generate/files.ts';
import { outputOf } from '../support/run.ts';

export interface Installed {
  readonly tarball: string;
  /** A project that has installed twinmath and nothing else. */
  readonly bare: string;
  /** The same, with the files of project/, the optional peers and their types. */
  readonly project: string;
}

/** Linked from this checkout, since they are large. */
const TOOLS = [
  'webgpu',
  'vite',
  'vitest',
  'three',
  'typegpu',
  '@gltf-transform/core',
  '@webgpu/types',
  '@types/node',
  '@types/three',
];

async function install(folder: string): Promise<Installed> {
  await outputOf(`npm pack --silent --pack-destination "${folder}"`);
  const tarball = join(folder, readdirSync(folder)[0]);

  const bare = join(folder, 'bare');
  mkdirSync(bare);
  writeFileSync(join(bare, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  // Set TWINMATH_PACKAGE to a git URL to test that way of installing.
  const source = process.env.TWINMATH_PACKAGE ?? tarball;
  await outputOf(`npm install --prefer-offline --no-audit --no-fund "${source}"`, bare);

  const project = join(folder, 'project');
  cpSync(bare, project, { recursive: true, verbatimSymlinks: true });
  cpSync(join(ROOT, 'harness/tests/package/project'), project, { recursive: true });
  for (const name of TOOLS) {
    const link = join(project, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), link, 'junction');
  }
  return { tarball, bare, project };
}

export const test = base.extend<object, { installed: Installed }>({
  installed: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern.
    async ({}, use) => {
      const folder = mkdtempSync(join(tmpdir(), 'twinmath-'));
      try {
        await use(await install(folder));
      } finally {
        rmSync(folder, { recursive: true });
      }
    },
    { scope: 'worker', timeout: 300_000 },
  ],
});
