// Builds a tree, and keeps it fast as its items move.

import type { Kind } from '../../items.ts';
import { LANES, LINK_WORDS, LINKS, NODE_WORDS } from '../../offsets.ts';
import { Tree, wordsFor } from '../../tree.ts';
import { fit, fitNewLinks, hasDecayed } from './fit.ts';
import type { Gather } from './gather.ts';
import { linkPlainly, type Links, linkWithSimd } from './link.ts';

/** Gives the tree those links, and fills it. It has as many nodes and leaves. */
function adopt(tree: Tree, { nodeCount, leafCount, links, ids }: Links, gather: Gather): Tree {
  // Unused words would otherwise show what the memory held before, to whoever is sent the tree.
  const words = tree.words.fill(0);
  for (let node = 0; node < nodeCount; node++)
    for (let k = 0; k < LINK_WORDS; k++) words[NODE_WORDS * node + LINKS + k] = links[LINK_WORDS * node + k];
  words.set(ids.subarray(0, LANES * leafCount), tree.ids);
  fitNewLinks(tree, gather);
  return tree;
}

export function build(kind: Kind, count: number, gather: Gather): Tree {
  const source = { kind, count, gather };
  const use = (links: Links): Tree =>
    adopt(new Tree(kind, count, links.nodeCount, links.leafCount), links, gather);
  return linkWithSimd(source, 'area', use) ?? use(linkPlainly(source));
}

/** Links a tree afresh in its own memory, so that whatever holds it or has a copy of it goes on working. */
export function relink(tree: Tree, gather: Gather): void {
  const source = { kind: tree.kind, count: tree.count, gather };
  const use = (links: Links): Tree | undefined => {
    if (wordsFor(tree.kind, links.nodeCount, links.leafCount) > tree.room) return undefined;
    tree.reshape(links.nodeCount, links.leafCount);
    return adopt(tree, links, gather);
  };
  // Morton codes may, rarely, leave too many leaves part empty. The plain links always fit.
  if (!linkWithSimd(source, 'morton', use)) use(linkPlainly(source));
}

/** Takes all the items again. */
export function refit(tree: Tree, gather: Gather): void {
  fit(tree, gather);
  if (hasDecayed(tree)) relink(tree, gather);
}
