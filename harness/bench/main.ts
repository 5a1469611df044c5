// npm run bench [suite[:filter]…]. A filter is a pattern for the names of a suite's rows or columns. Each suite runs in a
// process of its own, because what V8 learns from one would change the next one's times.

import { spawnSync } from 'node:child_process';
import { cpus } from 'node:os';

type Suite = () => Promise<{ default: (filter?: string) => Promise<void> }>;

const inChromium =
  (file: string): Suite =>
  async () =>
    (await import('./chromium.ts')).inChromium(file);

const SUITES: Readonly<Record<string, Suite>> = {
  single: () => import('./single/index.ts'),
  allocation: () => import('./single/allocation.ts'),
  size: () => import('./single/size.ts'),
  scene: () => import('./scene/cull.ts'),
  'scene-frames': () => import('./scene/frames.ts'),
  city: () => import('./scene/city.ts'),
  bulk: () => import('./bulk/index.ts'),
  'bulk-chromium': inChromium('bulk/index'),
  forms: () => import('./bulk/forms/index.ts'),
  'forms-chromium': inChromium('bulk/forms/index'),
  functions: () => import('./bulk/functions.ts'),
  'functions-chromium': inChromium('bulk/functions'),
  three: inChromium('three/one-mesh'),
  'three-meshes': inChromium('three/many-meshes'),
  'three-meshlets': inChromium('three/meshlets'),
  'three-crowd': inChromium('three/crowd'),
  bvh: () => import('./bvh/index.ts'),
  'bvh-chromium': inChromium('bvh/index'),
  'bvh-stacks': () => import('./bvh/stacks.ts'),
  'object-bvh': () => import('./object-bvh.ts'),
  pairs: () => import('./pairs/index.ts'),
  'bvh-walk': () => import('./bvh/walk.ts'),
  batches: () => import('./bulk/batches.ts'),
  gpu: () => import('./gpu/index.ts'),
  recording: () => import('./recording.ts'),
  grid: () => import('./grid.ts'),
  sort: () => import('./sort/index.ts'),
  animation: () => import('./animation/index.ts'),
  scaling: () => import('./scaling.ts'),
  compile: () => import('./compile/index.ts'),
  layout: () => import('./layout.ts'),
};

const chosen = process.argv.slice(2);
const unknown = chosen.find((name) => !Object.hasOwn(SUITES, name.split(':')[0]));
if (unknown) {
  console.error(`There is no suite "${unknown}". Choose from: ${Object.keys(SUITES).join(', ')}`);
  process.exit(2);
}

if (chosen.length === 1) {
  const [name, filter] = chosen[0].split(':');
  await (await SUITES[name]()).default(filter);
} else {
  console.log(`Node ${process.version} on ${process.arch}, ${cpus().length} × ${cpus()[0].model}`);
  for (const name of chosen.length > 0 ? chosen : Object.keys(SUITES)) {
    const { status } = spawnSync(process.execPath, [...process.execArgv, process.argv[1], name], {
      stdio: 'inherit',
    });
    if (status !== 0) process.exitCode = 1;
  }
}
