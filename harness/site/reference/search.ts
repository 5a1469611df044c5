import type { Entry } from './entry.ts';

/** Lower is better, and undefined is no match. */
function rank(
  { name, kind, group, paragraphs, typescript }: Entry,
  words: readonly string[],
): number | undefined {
  const lower = name.toLowerCase();
  if (lower === words.join('')) return 0;
  // An interface documents its methods in its body.
  const text = [group, ...paragraphs, kind === 'type' ? typescript : ''].join(' ').toLowerCase();
  const notInName = words.filter((word) => !lower.includes(word));
  if (!notInName.every((word) => text.includes(word))) return undefined;
  return 1 + 2 * notInName.length + (kind === 'type' ? 1 : 0);
}

/** The entries that have every word in their name or their text, names first. `mat4.multiply` is two words. */
export function search(entries: readonly Entry[], query: string): Entry[] {
  const words = query
    .toLowerCase()
    .split(/[\s.,()]+/)
    .filter(Boolean);
  return entries
    .map((entry) => ({ entry, order: rank(entry, words) }))
    .filter(({ order }) => order !== undefined)
    .sort((a, b) => a.order! - b.order!)
    .map(({ entry }) => entry);
}
