// Other libraries' names for our functions, from the guide to migrating, so that a search for theirs finds ours.

import { partsOf } from '../../tests/docs/pages.ts';

/** For each of our names, what stands beside it in the guide's tables, in Markdown. */
export function readPeers(): ReadonlyMap<string, readonly string[]> {
  const peers = new Map<string, string[]>();
  for (const { header, rows } of partsOf('docs/migrating.md', 'table')) {
    const ours = header.findIndex(({ text }) => text === 'twinmath');
    // The table of degenerate cases compares results, and not names.
    if (ours < 0 || !header.some(({ text }) => text === 'three.js')) continue;
    for (const row of rows) {
      const theirs = row.flatMap(({ text }, i) => (i !== ours && text ? `${text} in ${header[i].text}` : []));
      for (const [, name] of row[ours].text.matchAll(/`([\w.]+)/g))
        peers.set(name, [...(peers.get(name) ?? []), ...theirs]);
    }
  }
  return peers;
}
