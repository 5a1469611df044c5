import { casesOf } from '../../../parity/runner/cases.ts';
import type { Mirror } from '../../../parity/runner/mirror.ts';
import type { Sample } from '../../../parity/runner/sample.ts';

/** The named cases and `count` random ones, all at once. */
export function samplesOf(mirror: Mirror, seed: number, count: number): Sample[] {
  return [...casesOf(mirror, seed, count)].flatMap((cases) =>
    Array.from({ length: cases.batch.count }, (_, i) => cases.at(i).sample),
  );
}
