import { mustBe } from '../../core/describe.ts';
import { KERNEL_RANGE, type Kind, NODE_WORDS } from './format.ts';
import { allocate, releaseWith, type Slab } from './memory.ts';

/** The trees that the boxes of a tree of instances stand for. */
export interface Instances {
  readonly meshes: readonly Tree[];
  readonly meshOf: Uint32Array;
  /** 16 for each instance. */
  readonly matrices: Float64Array;
  /** Whether the matrices were given in a Float64Array. */
  wide: boolean;
  /** Refits the tree if one of its meshes has been refitted. */
  refresh(): void;
}

/** A tree's memory, laid out as format.ts says. */
export class Tree {
  readonly kind: Kind;
  readonly count: number;
  readonly nodeCount: number;
  readonly leafCount: number;
  readonly slab: Slab;
  /** The nodes, leaves and ids, as each type. */
  readonly floats: Float32Array;
  readonly words: Int32Array;
  /** The first word of the leaves, and of the ids. */
  readonly leaves: number;
  readonly ids: number;
  /** The byte addresses in the slab of the nodes, the leaves and the ids. */
  readonly nodesAt: number;
  readonly leavesAt: number;
  readonly idsAt: number;
  /** A bit for each item and one more, all clear between culls. */
  readonly marks: Int32Array;
  /** The box around all the items, `min` and then `max`. */
  readonly bounds = new Float64Array(6);
  /** It rises with each refit, above that of every other tree. */
  version = 0;
  /** The most words that it ever has. Linking it again changes its counts, its depth and `words`, but stays within this. */
  readonly room: number;
  instances: Instances | undefined = undefined;

  constructor(kind: Kind, count: number, nodeCount: number, leafCount: number) {
    this.kind = kind;
    this.count = count;
    this.nodeCount = nodeCount;
    this.leafCount = leafCount;
    this.leaves = NODE_WORDS * nodeCount;
    this.ids = this.leaves + 4 * kind * leafCount;
    const words = this.ids + 4 * leafCount;
    this.room = words;
    const markWords = 2 * ((count >> 6) + 1);
    const block = allocate(4 * (words + markWords));
    releaseWith(this, block);
    const { slab, start } = block;
    this.slab = slab;
    this.nodesAt = start;
    this.leavesAt = start + 4 * this.leaves;
    this.idsAt = start + 4 * this.ids;
    this.floats = new Float32Array(slab.buffer, start, words);
    this.words = new Int32Array(slab.buffer, start, words);
    this.marks = new Int32Array(slab.buffer, start + 4 * words, markWords).fill(0);
  }

  /** Throws if it or one of its meshes has been destroyed, and follows its meshes' refits. Call it before reading it. */
  ready(_operation: string): void {
    this.instances?.refresh();
  }
}

// Indices in a slab's `doubles`, after the query's own numbers. format.as.ts has their addresses.
const PAD = 10;
const FOUND = 16;

/**
 * Hands a query to the tree's kernels, with the padding that they need, unless they cannot run or the numbers are
 * past their range. The query starts with a point. `found` is the answer to beat.
 */
export function prepareKernel({ slab, bounds }: Tree, given: Float64Array, found: Float64Array): boolean {
  let reach = 0;
  for (let axis = 0; axis < 3; axis++)
    reach = Math.max(reach, Math.abs(given[axis]), -bounds[axis], bounds[axis + 3]);
  if (!slab.workspace || !(reach < KERNEL_RANGE)) return false;
  const { doubles } = slab;
  for (let i = 0; i < 8; i++) doubles[i] = given[i];
  doubles[PAD] = 2 ** -43 * reach + 2 ** -60;
  for (let i = 0; i < 5; i++) doubles[FOUND + i] = found[i];
  return true;
}

/** Takes back the first `length` numbers of a kernel's answer. */
export function readKernel({ slab: { doubles } }: Tree, found: Float64Array, length: number): void {
  for (let i = 0; i < length; i++) found[i] = doubles[FOUND + i];
}

/** The tree behind each object that a user holds. */
export const trees = /* @__PURE__ */ new WeakMap<object, Tree>();

/** The tree behind an argument, up to date. */
export function treeOf(operation: string, bvh: unknown, name = 'bvh'): Tree {
  const tree = trees.get(bvh as object);
  if (!tree)
    throw new TypeError(mustBe(`${operation}: ${name}`, bvh, 'a tree from createBvh or createInstanceBvh'));
  tree.instances?.refresh();
  return tree;
}
