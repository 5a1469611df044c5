// A tree as one ArrayBuffer, which can be transferred between threads.

import { mustBe } from '../../../core/describe.ts';
import { fit } from './fit.ts';
import {
  BOXES,
  INDEX_BITS,
  type Kind,
  LINKS,
  MOST_ITEMS,
  MOST_LEVELS,
  NODE_WORDS,
  SPHERES,
  TRIANGLES,
} from '../format.ts';
import { Tree } from '../tree.ts';

/** Change it along with format.ts. */
const SIGNATURE = 0x31687662;
const HEADER_WORDS = 5;

export function pack({ kind, count, nodeCount, leafCount, words }: Tree): ArrayBuffer {
  const packed = new Int32Array(HEADER_WORDS + words.length);
  packed.set([SIGNATURE, kind, count, nodeCount, leafCount]);
  packed.set(words, HEADER_WORDS);
  return packed.buffer;
}

/** Whether the links and ids are those of a tree. Kernels trust them, in memory that other trees share. */
function isWellFormed({ count, nodeCount, leafCount, words, ids }: Tree): boolean {
  let [nodes, leaves, items] = [0, 0, 0];
  function visit(node: number, level: number): boolean {
    const at = NODE_WORDS * node + LINKS;
    if (node !== nodes++ || node >= nodeCount || level >= MOST_LEVELS || words[at + 4] !== leaves)
      return false;
    for (let lane = 0; lane < 4; lane++) {
      const link = words[at + lane];
      if (link < 0 ? ~link !== leaves++ : link > 0 && !visit(link, level + 1)) return false;
    }
    return words[at + 5] === leaves;
  }
  const seen = new Uint8Array(count);
  for (let at = ids; at < words.length; at++) {
    if (words[at] === -1) continue;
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
  if (ArrayBuffer.isView(packed) || !(packed?.byteLength >= 4 * HEADER_WORDS) || packed.byteLength % 4 !== 0)
    refuse();
  const words = new Int32Array(packed);
  const [signature, kind, count, nodeCount, leafCount] = words;
  const isKnown = signature === SIGNATURE && [SPHERES, BOXES, TRIANGLES].includes(kind);
  const length = HEADER_WORDS + NODE_WORDS * nodeCount + 4 * (kind + 1) * leafCount;
  if (!isKnown || Math.min(count, nodeCount, leafCount) < 0 || count > MOST_ITEMS || length !== words.length)
    refuse();
  const tree = new Tree(kind as Kind, count, nodeCount, leafCount);
  tree.words.set(words.subarray(HEADER_WORDS));
  if (!isWellFormed(tree)) refuse();
  fit(tree);
  return tree;
}
