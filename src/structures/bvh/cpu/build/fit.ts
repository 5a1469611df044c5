// Fits a tree's boxes to its items, and tells when its links no longer suit them.
//
// A fit also gives each node a cost: the visits that a search can expect to make from there on. A search that reaches a
// node goes on to a child by chance, in proportion to the square of the child's girth, as in the surface area heuristic.
// But queries go where the items are, so that chance is at least the child's share of the leaves. The cost then depends
// on no scale, and an outlier or a ground box cannot hide the state of the rest.

import { COST, END_LEAF, LANES, LINKS, NODE_WORDS } from '../../offsets.ts';
import { clock, type Tree } from '../../tree.ts';
import { boundNode, fitPlainly } from '../bounds.ts';
import { type Gather, LEAVES_AT_ONCE } from './gather.ts';
import { fitNodes } from '../simd.generated.ts';

/** A tree is linked again once its cost has changed by this share. */
const MOST_DRIFT = 0.4;

function fill({ kind, floats, words, leaves, ids }: Tree, first: number, end: number, gather: Gather): void {
  gather(words.subarray(ids + LANES * first, ids + LANES * end), floats, leaves + LANES * kind * first);
}

function finish(tree: Tree): void {
  boundNode(tree.floats, 0, tree.bounds);
  tree.version = ++clock.version;
}

/** Fits the boxes to what the leaves hold, after filling them if there is a `gather`. */
export function fit(tree: Tree, gather?: Gather): void {
  const kernel = tree.workspace?.load(fitNodes);
  // Going backwards, the nodes over each batch of leaves are fitted while it is still in the cache.
  for (let end = tree.leafCount, unfitted = tree.nodeCount, first = 1; first > 0; end = first) {
    first = Math.max(0, end - LEAVES_AT_ONCE);
    if (gather) fill(tree, first, end, gather);
    if (kernel) unfitted = kernel(tree.address, 0, unfitted, first);
  }
  if (!kernel) fitPlainly(tree, 0, tree.nodeCount);
  finish(tree);
}

/** Fits a tree that has just been linked, and takes its cost as the one to keep to. */
export function fitNewLinks(tree: Tree, gather?: Gather): void {
  fit(tree, gather);
  tree.linkedCost = tree.floats[COST];
}

/** The nodes above a leaf, from the root down. */
export function pathTo({ words }: Tree, leaf: number): number[] {
  const path: number[] = [];
  for (let link = 0; link >= 0;) {
    path.push(link);
    // The children are in the order of their leaves.
    let at = NODE_WORDS * link + LINKS;
    do link = words[at++];
    while (link < 0 ? ~link < leaf : link === 0 || words[NODE_WORDS * link + END_LEAF] <= leaf);
  }
  return path;
}

/** Fills one leaf again, and fits only the nodes above it. */
export function fitLeaf(tree: Tree, leaf: number, gather: Gather): void {
  const kernel = tree.workspace?.load(fitNodes);
  fill(tree, leaf, leaf + 1, gather);
  for (const node of pathTo(tree, leaf).reverse()) {
    if (kernel) kernel(tree.address, node, node + 1, 0);
    else fitPlainly(tree, node, node + 1);
  }
  finish(tree);
}

/**
 * Whether the tree should be linked again. Items that were piled up when it was linked gave it a high cost and links that
 * mean little. So a fall counts too, and the change is measured against no more than what separate items would cost.
 */
export function hasDecayed({ floats, linkedCost, leafCount }: Tree): boolean {
  const usualCost = 2 * Math.sqrt(leafCount) + 8;
  return Math.abs(floats[COST] - linkedCost) > MOST_DRIFT * Math.min(linkedCost, usualCost);
}
