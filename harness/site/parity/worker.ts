// Only the worker loads the suite, so it both lists the checks for the page and runs them.

import type { Listing } from '../../../parity/runner/filter.ts';
import type { MirrorResult } from '../../../parity/runner/results.ts';
import { runParity } from '../../../parity/runner/run.ts';
import { listingsOf, suite } from '../../../parity/runner/suite.ts';
import { requestAdapter } from '../demo/shared/adapter.ts';
import { serveJob } from '../runner/job.ts';

export interface Run {
  readonly names: ReadonlySet<string>;
  readonly seed: number;
  readonly cases: number;
}

serveJob<Run | 'list', MirrorResult, Listing[] | undefined>(async (request, onResult) => {
  if (request === 'list') return listingsOf(suite);
  const { names, seed, cases } = request;
  const device = await (await requestAdapter()).requestDevice();
  const checks = suite.filter(({ name }) => names.has(name));
  await runParity(device, checks, { seed, cases, onResult }).finally(() => device.destroy());
  return undefined;
});
