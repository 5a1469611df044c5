import { families, mirrors } from '../mirrors.generated.ts';
import { operations } from '../operations.generated.ts';
import type { Check } from './run.ts';

/** Everything that twinmath checks of itself: each function, then each whole operation. */
export const suite: readonly Check[] = [...mirrors, ...operations];

/** The same, by family. */
export const groups: ReadonlyMap<string, readonly Check[]> = new Map(
  Object.entries({ ...families, operations }),
);

/** The words of a filter, which commas or spaces separate. */
export function termsOf(filter: string): string[] {
  return filter.split(/[\s,]+/).filter(Boolean);
}

/** The check of exactly that name. Failing that, those whose names contain the term, or whose family it is. */
export function matching(checks: readonly Check[], term: string): Check[] {
  const named = checks.filter(({ name }) => name === term);
  if (named.length > 0) return named;
  const part = term.toLowerCase();
  return checks.filter(
    (check) => check.name.toLowerCase().includes(part) || groups.get(part)?.includes(check),
  );
}

/** The checks that any term matches, in their own order. With no terms, all of them. */
export function filtered(checks: readonly Check[], terms: readonly string[]): Check[] {
  const wanted = new Set(terms.flatMap((term) => matching(checks, term)));
  return checks.filter((check) => terms.length === 0 || wanted.has(check));
}
