// npm run bundle [folder]: scripts for another machine, whose only outside import is `webgpu`.

import { build } from 'vite';

const outDir = process.argv[2] ?? 'out/bundle';

for (const name of ['parity', 'gpu-bench']) {
  await build({
    logLevel: 'warn',
    ssr: { noExternal: true, external: ['webgpu'] },
    build: {
      ssr: `harness/build/bundle/${name}.ts`,
      outDir,
      emptyOutDir: false,
      rolldownOptions: { output: { entryFileNames: `${name}.mjs`, codeSplitting: false } },
    },
  });
  console.log(`${outDir}/${name}.mjs`);
}
