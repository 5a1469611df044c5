// A tree as one ArrayBuffer, which can be transferred between threads.

import { mustBe } from '../../../core/describe.ts';
import { type Kind, MOST_ITEMS } from '../items.ts';
import {
  BOXES,
  END_LEAF,
  FIRST_LEAF,
  INDEX_BITS,
  LANES,
  LINKS,
  MOST_LEVELS,
  NODE_WORDS,
  SPHERES,
  TRIANGLES,
  UNUSED,
} from '../offsets.ts';
import { Tree, wordsFor } from '../tree.ts';
import { fitNewLinks } from './build/fit.ts';

/** Change it along with the layout of nodes and leaves in offsets.ts. */
const SIGNATURE = 0x32687662;
const PREFIX_WORDS = 5;

export function pack({ kind, count, nodeCount, leafCount, words }: Tree): ArrayBuffer {
  const packed = new Int32Array(PREFIX_WORDS + words.length);
  packed.set([SIGNATURE, kind, count, nodeCount, leafCount]);
  packed.set(words, PREFIX_WORDS);
  return packed.buffer;
}

/** Whether the links and ids are those of a tree. Kernels trust them, in memory that other trees share. */
function isWellFormed({ count, nodeCount, leafCount, words, ids }: Tree): boolean {
  let [nodes, leaves, items] = [0, 0, 0];
  function visit(node: number, level: number): boolean {
    const at = NODE_WORDS * node;
    if (node !== nodes++ || node >= nodeCount || level >= MOST_LEVELS || words[at + FIRST_LEAF] !== leaves)
      return false;
    for (let lane = 0; lane < LANES; lane++) {
      const link = words[at + LINKS + lane];
      if (link < 0 ? ~link !== leaves++ : link > 0 && !visit(link, level + 1)) return false;
    }
    return words[at + END_LEAF] === leaves;
  }
  const seen = new Uint8Array(count);
  for (let at = ids; at < words.length; at++) {
    if (words[at] === UNUSED) continue;
    if (seen[words[at] & INDEX_BITS] !== 0) return false;
    seen[words[at] & INDEX_BITS] = 1;
    items++;
  }
  return visit(0, 0) && nodes === nodeCount && leaves === leafCount && items === count;
}

export function unpack(label: string, packed: ArrayBuffer): Tree {
  const refuse = (): never => {
    throw new TypeError(
      mustBe(label, packed, 'what pack() gave, in this version of twinmath, and not yet transferred away'),
    );
  };
  if (ArrayBuffer.isView(packed) || !(packed?.byteLength >= 4 * PREFIX_WORDS) || packed.byteLength % 4 !== 0)
    refuse();
  const words = new Int32Array(packed);
  const [signature, kind, count, nodeCount, leafCount] = words;
  const isKnown = signature === SIGNATURE && [SPHERES, BOXES, TRIANGLES].includes(kind);
  const length = PREFIX_WORDS + wordsFor(kind as Kind, nodeCount, leafCount);
  if (
    !isKnown ||
    Math.min(count, nodeCount, leafCount) < 0 ||
    count > Math.min(MOST_ITEMS, LANES * leafCount) ||
    length !== words.length
  )
    refuse();
  const tree = new Tree(kind as Kind, count, nodeCount, leafCount);
  tree.words.set(words.subarray(PREFIX_WORDS));
  if (!isWellFormed(tree)) refuse();
  fitNewLinks(tree);
  return tree;
}
