import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';
import { citiesPlugin } from './harness/site/cities/load.ts';
import { oldestThreePlugin } from './harness/tests/support/oldest-three.ts';

/** These take minutes. Started last, one of them would leave the other cores idle. */
const SLOWEST = /\/(deno|dawn|settings|large)\.test\.ts$/;

class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (SLOWEST.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  plugins: [oldestThreePlugin, citiesPlugin],
  resolve: { tsconfigPaths: true },
  // The dev server is for the pages in harness/.
  optimizeDeps: { entries: ['harness/{bench,tests/browser,site/*}/*.html'] },
  test: {
    include: ['{src,parity,harness}/**/*.test.ts'],
    // Dawn reads its driver from the process environment, which worker threads cannot set.
    pool: 'forks',
    // Test files share one loaded library and one device per fork.
    isolate: false,
    // The default leaves a core idle, which is half of a small CI machine.
    maxWorkers: Math.min(availableParallelism(), 4),
    sequence: { sequencer: SlowestFirst },
    reporters: ['dot'],
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
