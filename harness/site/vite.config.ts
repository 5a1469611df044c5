// The plain pages beside the manual: the demos, parity, the benchmark, and a 404 page that replaces VitePress's.

import { join } from 'node:path';
import { defineConfig } from 'vite';
import { ROOT, sourcesIn } from '../build/generate/files.ts';
import { citiesPlugin } from './cities/load.ts';

const FOLDER = 'harness/site';

export default defineConfig({
  root: join(ROOT, FOLDER),
  base: './',
  appType: 'mpa',
  logLevel: 'warn',
  plugins: [citiesPlugin],
  resolve: { tsconfigPaths: true },
  build: {
    outDir: join(ROOT, 'out/site'),
    // The manual is built first, into the same folder.
    emptyOutDir: false,
    // The demos' data comes as modules, of which the cities are the largest.
    chunkSizeWarningLimit: 6000,
    rolldownOptions: {
      checks: { bundlerTimings: false },
      input: sourcesIn(FOLDER, '.html', true).map((file) => join(ROOT, FOLDER, file)),
      // Only this package's NodeIO imports from Node, and no page uses it, so it is left out of the bundle.
      external: (id, importer) => id.startsWith('node:') && importer?.includes('@gltf-transform'),
    },
  },
});
