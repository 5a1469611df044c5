// Checks parent indices, and sorts the nodes so that each comes after its parent.

import { checkAttached, tagOf } from '../../arrays/streams.ts';
import { mustBe } from '../../core/describe.ts';

/** The parent of a root. −1 means the same. */
export const NO_PARENT = 0xffffffff;

/** The index of each node's parent. A parent may come before or after its children. */
export type Parents = Uint32Array | Int32Array | readonly number[];

/** Parent indices that {@link createHierarchy} has checked and copied. */
export interface Hierarchy {
  /** How many nodes there are. */
  readonly count: number;
  /** The most ancestors that any node has. */
  readonly depth: number;
}

export interface Forest extends Hierarchy {
  /** Two words a node: its parent, and how many ancestors it has. */
  readonly links: Uint32Array<ArrayBuffer>;
  /** The nodes, each after its parent. */
  readonly order: Uint32Array;
  /** The parent of each node of `order`. */
  readonly parentsInOrder: Uint32Array;
  /** Where each node is in `order`. */
  readonly ranks: Uint32Array;
  /** Whether every parent comes before its children, so that `order` just counts up. */
  readonly sorted: boolean;
}

export const LINK_WORDS = 2;
/** Where a node's parent, and its count of ancestors, are in `links`. */
export const parentAt = (node: number): number => LINK_WORDS * node;
export const depthAt = (node: number): number => LINK_WORDS * node + 1;

const UNSEEN = 0xffffffff;
const ON_PATH = 0xfffffffe;

function readLinks(parents: unknown, label: string): Uint32Array<ArrayBuffer> {
  const tag = tagOf(parents);
  if (tag === 'Uint32Array' || tag === 'Int32Array') checkAttached(parents as Uint32Array, label);
  else if (!Array.isArray(parents))
    throw new TypeError(mustBe(label, parents, 'a Uint32Array, an Int32Array or an array'));
  const list = parents as Parents;
  const links = new Uint32Array(LINK_WORDS * list.length);
  for (let node = 0; node < list.length; node++) {
    const parent = list[node];
    if (!(Number.isInteger(parent) && parent >= -1 && (parent < list.length || parent === NO_PARENT))) {
      throw new RangeError(
        mustBe(`${label}[${node}]`, parent, `an index from 0 to ${list.length - 1}, or NO_PARENT`),
      );
    }
    links[parentAt(node)] = parent;
  }
  return links;
}

function cycleError(links: Uint32Array, start: number, label: string): RangeError {
  const path: (number | string)[] = [start];
  let node = links[parentAt(start)];
  for (; node !== start && path.length < 8; node = links[parentAt(node)]) path.push(node);
  if (node !== start) path.push('…');
  return new RangeError(
    `${label} has a cycle, ${[...path, start].join(' → ')}; every node must lead to a root`,
  );
}

/** Checks the parents, and sorts the nodes topologically. */
export function buildForest(parents: unknown, label: string): Forest {
  const links = readLinks(parents, label);
  const count = links.length / LINK_WORDS;
  const order = new Uint32Array(count);
  const parentsInOrder = new Uint32Array(count);
  const ranks = new Uint32Array(count).fill(UNSEEN);
  let placed = 0;
  let depth = 0;
  let sorted = true;
  for (let start = 0; start < count; start++) {
    // Climb to a node that is placed, and then place the path, so that each node is passed twice.
    let steps = 0;
    let top = start;
    for (; top !== NO_PARENT && ranks[top] === UNSEEN; top = links[parentAt(top)], steps++)
      ranks[top] = ON_PATH;
    if (top !== NO_PARENT && ranks[top] === ON_PATH) throw cycleError(links, top, label);
    const above = top === NO_PARENT ? 0 : links[depthAt(top)] + 1;
    for (let node = start, step = steps - 1; step >= 0; node = links[parentAt(node)], step--) {
      order[placed + step] = node;
      parentsInOrder[placed + step] = links[parentAt(node)];
      ranks[node] = placed + step;
      links[depthAt(node)] = above + step;
    }
    placed += steps;
    sorted &&= steps === 1;
    depth = Math.max(depth, above + steps - 1);
  }
  return { count, depth, links, order, parentsInOrder, ranks, sorted };
}

const forests = /* @__PURE__ */ new WeakMap<object, Forest>();

/**
 * Checks and sorts parent indices once, for any number of calls of `composeHierarchy` on either side. It
 * throws on a cycle or an index that is out of range. It keeps a copy, of 20 bytes a node.
 */
export function createHierarchy(parents: Parents): Hierarchy {
  const forest = buildForest(parents, 'createHierarchy: parents');
  const hierarchy = Object.freeze({ count: forest.count, depth: forest.depth });
  forests.set(hierarchy, forest);
  return hierarchy;
}

/** What {@link createHierarchy} found, if it made `hierarchy`. */
export function forestOf(hierarchy: object): Forest | undefined {
  return forests.get(hierarchy);
}
