import { families, mirrors } from '../mirrors.generated.ts';
import { operations } from '../operations.generated.ts';
import type { Listing } from './filter.ts';
import type { Check } from './run.ts';

/** Everything that twinmath checks of itself: each function, then each whole operation. */
export const suite: readonly Check[] = [...mirrors, ...operations];

/** The same, by family. */
export const groups: ReadonlyMap<string, readonly Check[]> = new Map(
  Object.entries({ ...families, operations }),
);

/** The checks as a filter knows them. */
export function listingsOf(checks: readonly Check[]): Listing[] {
  return checks.map((check) => ({
    name: check.name,
    family: [...groups].find(([, members]) => members.includes(check))?.[0],
  }));
}
