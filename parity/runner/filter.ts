// What a filter picks, for the command and for the page. It needs only names, so a page need not load the checks.

import { distance } from 'fastest-levenshtein';

export interface Listing {
  readonly name: string;
  /** Only twinmath's own checks have one. */
  readonly family?: string;
}

export interface Selection {
  /** What any term matches. With no terms, everything. */
  readonly names: ReadonlySet<string>;
  /** Names each term that matches nothing, with its nearest spellings. */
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

/** Up to three names that the term, mistyped, may be the whole or the start of. */
function suggestions(term: string, names: readonly string[]): string[] {
  const typed = term.toLowerCase();
  // Two neighbouring letters that have changed places are one slip, though Levenshtein counts two.
  const swaps = Array.from(
    typed.slice(1),
    (letter, i) => typed.slice(0, i) + letter + typed[i] + typed.slice(i + 2),
  );
  const slips = (text: string): number =>
    Math.min(distance(typed, text), swaps.includes(text) ? 1 : Infinity);
  const costOf = (name: string): number =>
    Math.min(slips(name.toLowerCase()), 0.5 + slips(name.slice(0, typed.length).toLowerCase()));
  const best = Math.min(...names.map(costOf));
  return best > 0.5 + term.length / 3 ? [] : names.filter((name) => costOf(name) === best).slice(0, 3);
}

function describeMiss(listings: readonly Listing[], term: string): string {
  const names = new Set([
    ...listings.flatMap(({ family }) => family ?? []),
    ...listings.map(({ name }) => name),
  ]);
  const close = suggestions(term, [...names]);
  return `No function matches "${term}".${close.length > 0 ? ` Did you mean ${close.join(' or ')}?` : ''}`;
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
