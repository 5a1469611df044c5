// A short parity run on Dawn.

import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { requestDevice } from 'twinmath/node';
import { formatReport, runParity } from 'twinmath/parity';
import { families } from '../../parity/mirrors.generated.ts';
import type { Check } from '../../parity/runner/run.ts';
import { ROOT, sourcesIn } from '../build/generate/files.ts';

const CASES = 256;

/** With a filter, the checks in the files of that name. Without one, the first function of each family. */
export async function checksFor(filter: string | undefined): Promise<Check[]> {
  if (!filter) return Object.values(families).flatMap((family) => family.slice(0, 1));
  const name = basename(filter);
  const files = ['parity/mirrors', 'parity/operations'].flatMap((folder) =>
    sourcesIn(folder, '.ts')
      .filter((file) => file.startsWith(name))
      .map((file) => `${ROOT}${folder}/${file}`),
  );
  const modules: { default: Check | Check[] }[] = await Promise.all(
    files.map((file) => import(pathToFileURL(file).href)),
  );
  return modules.flatMap((module) => module.default);
}

/** Gives the report if anything disagrees. */
export async function faultsOf(checks: readonly Check[]): Promise<string | undefined> {
  const device = await requestDevice();
  const report = await runParity(device, checks, { cases: CASES, command: 'npm run twinmath -- parity' });
  device.destroy();
  return report.passed ? undefined : formatReport(report);
}
