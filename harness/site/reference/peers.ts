// Other libraries' names for our functions, from the guide to migrating, so that a search for theirs finds ours.

import { partsOf } from '../../tests/docs/pages.ts';

export const MIGRATING = 'docs/migrating.md';

interface Peer {
  readonly library: string;
  /** A cell of the guide's tables, in Markdown. */
  readonly text: string;
}

/** For each of our names, what stands beside it in the guide's tables. */
export function readPeers(): ReadonlyMap<string, readonly Peer[]> {
  const peers = new Map<string, Peer[]>();
  for (const { header, rows } of partsOf(MIGRATING, 'table')) {
    const ours = header.findIndex(({ text }) => text === 'twinmath');
    // The table of degenerate cases compares results, and not names.
    if (ours < 0 || !header.some(({ text }) => text === 'three.js')) continue;
    for (const row of rows) {
      const theirs = row.flatMap(({ text }, i) =>
        i !== ours && text ? { library: header[i].text, text } : [],
      );
      for (const [, name] of row[ours].text.matchAll(/`([\w.]+)/g))
        peers.set(name, [...(peers.get(name) ?? []), ...theirs]);
    }
  }
  return peers;
}

/** The name in each code span, without its arguments: `vec3.sub`, `applyMatrix4` or `PerspectiveCamera`. */
export const namesOf = ({ text }: Peer): string[] =>
  Array.from(text.matchAll(/`(?:new \w+\(\)\.|new |\w\.)?([\w.]+)[^`]*`/g), ([, name]) => name);
