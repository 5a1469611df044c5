// Finds the name that a misspelt one was meant to be.

/** Each pair of neighbouring letters, and the ends. A pair has no order, since typing often swaps two letters. */
function pairsOf(name: string): string[] {
  return `${name.toLowerCase()} `.split('').map((letter, i, all) => [all.at(i - 1)!, letter].sort().join());
}

/** The share of their pairs of letters that two names have in common (the Sørensen–Dice coefficient). */
function likeness(a: string, b: string): number {
  const unmatched = pairsOf(b);
  let shared = 0;
  for (const pair of pairsOf(a)) {
    const at = unmatched.indexOf(pair);
    if (at >= 0) shared += unmatched.splice(at, 1).length;
  }
  return (2 * shared) / (a.length + b.length + 2);
}

/** The one of `known` that is most like `name`, or the first of those that tie. There must be at least one. */
export function nearestSpelling(name: string, known: readonly string[]): string {
  return known.reduce((best, next) => (likeness(name, next) > likeness(name, best) ? next : best));
}

/** One wrong letter in a name of four leaves this much. */
const LEAST_LIKENESS = 0.6;

/** A sentence that suggests the nearest spelling, after a space, or nothing if none is near. */
export function didYouMean(name: string, known: readonly string[]): string {
  const near = known.filter((other) => likeness(name, other) >= LEAST_LIKENESS);
  return near.length > 0 ? ` Did you mean ${nearestSpelling(name, near)}?` : '';
}
