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

/**
 * The one of `known` that is most like `name`, or the first of those that tie. It must be more like it than `least`,
 * whose default lets `index` find `indices`.
 */
export function nearestSpelling(name: string, known: readonly string[], least = 0.4): string | undefined {
  let nearest: string | undefined;
  for (const next of known) {
    const score = likeness(name, next);
    if (score > least) [nearest, least] = [next, score];
  }
  return nearest;
}

/** One wrong letter in a name of four leaves 0.6. */
const LEAST_LIKENESS = 0.599;

/** A sentence that suggests the nearest spelling, after a space, or nothing if none is near. */
export function didYouMean(name: string, known: readonly string[]): string {
  const nearest = nearestSpelling(name, known, LEAST_LIKENESS);
  return nearest ? ` Did you mean ${nearest}?` : '';
}
