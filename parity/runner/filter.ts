// What a filter picks, for the command and for the page. It needs only names, so a page need not load the checks.

import { didYouMean } from '../../src/core/spelling.ts';

export interface Listing {
  readonly name: string;
  /** Only twinmath's own checks have one. */
  readonly family?: string;
}

export interface Selection {
  /** What any term matches. With no terms, everything. */
  readonly names: ReadonlySet<string>;
  /** Names each term that matches nothing, with its nearest spelling. */
  readonly fault?: string;
}

/** The words of a filter, which commas or spaces separate. */
export function termsOf(filter: string): string[] {
  return filter.split(/[\s,]+/).filter(Boolean);
}

/** The check of exactly that name. Failing that, those whose names contain the term, or whose family it is. */
function matching(listings: readonly Listing[], term: string): Listing[] {
  const named = listings.filter(({ name }) => name === term);
  if (named.length > 0) return named;
  const part = term.toLowerCase();
  return listings.filter(({ name, family }) => name.toLowerCase().includes(part) || family === part);
}

function describeMiss(listings: readonly Listing[], term: string): string {
  const names = new Set([
    ...listings.flatMap(({ family }) => family ?? []),
    ...listings.map(({ name }) => name),
  ]);
  return `No function matches "${term}".${didYouMean(term, [...names])}`;
}

export function select(listings: readonly Listing[], filter: string): Selection {
  const terms = [...new Set(termsOf(filter))];
  const matches = terms.map((term) => matching(listings, term));
  const misses = terms.filter((_, i) => matches[i].length === 0);
  return {
    names: new Set((terms.length > 0 ? matches.flat() : listings).map(({ name }) => name)),
    fault: misses.length > 0 ? misses.map((term) => describeMiss(listings, term)).join(' ') : undefined,
  };
}
