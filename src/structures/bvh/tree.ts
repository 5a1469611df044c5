import { allocate, type Block } from '../../bulk/allocator.ts';
import { ARENA_START, WINDOW_START, type Workspace } from '../../bulk/workspace.ts';
import { mustBe } from '../../core/describe.ts';
import type { Kind } from './items.ts';
import {
  GROUP_ITEMS,
  HEADER_COUNT,
  HEADER_GROUPS,
  HEADER_IDS,
  HEADER_KIND,
  HEADER_LEAVES,
  HEADER_MARKS,
  HEADER_WORDS,
  LANES,
  NODE_WORDS,
  TRIANGLES,
} from './offsets.ts';
import type { Bvh } from './types.ts';

/** The parts of a tree of instances that have changed, by their indices. Some may be listed twice. */
export interface Changes {
  readonly instances: readonly number[];
  readonly leaves: readonly number[];
  readonly nodes: readonly number[];
}

/** The trees that the boxes of a tree of instances stand for. */
export interface Instances {
  readonly meshes: readonly Tree[];
  readonly meshOf: Uint32Array;
  /** A query sees the instances with which it shares a bit. */
  readonly masks: Uint32Array;
  /** 16 for each instance. */
  readonly matrices: Float64Array;
  /** Whether the matrices were given in a Float64Array. */
  readonly wide: boolean;
  /** Follows the refits of its meshes. It throws if one of them has been destroyed. */
  follow(operation: string): void;
  /** After small edits have decayed the tree, its count of `visits` at which linking it again will pay. */
  readonly relinkAt: number;
  relink(): void;
  /** What has changed after that version of the tree, or undefined if it may all have. */
  changesSince(version: number): Changes | undefined;
}

/** The mask of an instance, and of a query, that is given none. It is signed, as a bitwise operator gives it. */
export const ALL_BITS = -1;

/** The last version that any tree took. While it stays the same, no tree of instances is out of date. */
export const clock = { version: 0 };

/** The words of a tree with that many nodes and leaves. */
export function wordsFor(kind: Kind, nodeCount: number, leafCount: number): number {
  return NODE_WORDS * nodeCount + LANES * (kind + 1) * leafCount;
}

/** A kernel reads the groups' bytes eight at a time. */
const GROUP_PADDING = 8;

const NO_BLOCK: Block = {
  workspace: undefined,
  buffer: /* @__PURE__ */ new ArrayBuffer(0),
  start: 0,
  byteLength: 0,
  release(): void {},
};

/** A tree's memory, laid out as offsets.ts says. */
export class Tree {
  readonly kind: Kind;
  readonly count: number;
  /** The most words that it ever has. Linking it again changes its counts and `words`, but stays within this. */
  readonly room: number;
  readonly byteLength: number;
  nodeCount = 0;
  leafCount = 0;
  /** The nodes, leaves and ids, as each type. */
  floats: Float32Array = new Float32Array();
  words: Int32Array = new Int32Array();
  /** The first word of the leaves, and of the ids. */
  leaves = 0;
  ids = 0;
  /** A bit for each item and one more, and a byte for each group of those. The bits are all clear between queries. */
  marks: Int32Array;
  groups: Uint8Array;
  /** What runs kernels on it, and the address by which they know it. */
  workspace: Workspace | undefined;
  readonly address: number;
  /** The workspace's window, where kernels take a query and leave its answer. */
  exchange: Float64Array;
  /** The box around all the items, `min` and then `max`. */
  readonly bounds = new Float64Array(6);
  /** It rises with each change, above that of every other tree. */
  version = 0;
  /** The root's cost when the tree was last linked. */
  linkedCost = 0;
  /** How many nodes and leaves its queries have visited. It decides when a relink pays, and tests measure work by it. */
  visits = 0;
  instances: Instances | undefined = undefined;
  /** The object for each kind of query that it has answered, by its class. */
  readonly queries = new Map<object, object>();
  #block: Block;

  constructor(kind: Kind, count: number, nodeCount: number, leafCount: number) {
    this.kind = kind;
    this.count = count;
    // Any tree whose leaves are full fits this, since a node has four children, or else two leaves or more.
    const fullLeaves = Math.max(1, Math.ceil(count / LANES));
    const roomToLink = wordsFor(kind, Math.ceil((2 * fullLeaves) / 3), fullLeaves);
    this.room = Math.max(wordsFor(kind, nodeCount, leafCount), roomToLink);
    const groupCount = Math.floor(count / GROUP_ITEMS) + 1;
    const marksAt = 4 * (HEADER_WORDS + this.room);
    const groupsAt = marksAt + (groupCount * GROUP_ITEMS) / 8;
    this.byteLength = groupsAt + groupCount + GROUP_PADDING;
    const { workspace, buffer, start } = (this.#block = allocate(this.byteLength));
    this.workspace = workspace;
    this.address = start;
    this.exchange = workspace
      ? new Float64Array(buffer, WINDOW_START, (ARENA_START - WINDOW_START) / 8)
      : new Float64Array();
    this.marks = new Int32Array(buffer, start + marksAt, (groupsAt - marksAt) / 4).fill(0);
    this.groups = new Uint8Array(buffer, start + groupsAt, groupCount + GROUP_PADDING).fill(0);
    this.reshape(nodeCount, leafCount);
  }

  /** Lays out that many nodes and leaves, with anything in them. */
  reshape(nodeCount: number, leafCount: number): void {
    const { buffer, start } = this.#block;
    const nodesAt = start + 4 * HEADER_WORDS;
    this.nodeCount = nodeCount;
    this.leafCount = leafCount;
    this.leaves = NODE_WORDS * nodeCount;
    this.ids = this.leaves + LANES * this.kind * leafCount;
    this.words = new Int32Array(buffer, nodesAt, wordsFor(this.kind, nodeCount, leafCount));
    this.floats = new Float32Array(buffer, nodesAt, this.words.length);
    const header = new Int32Array(buffer, start, HEADER_WORDS);
    header[HEADER_KIND] = this.kind;
    header[HEADER_COUNT] = this.count;
    header[HEADER_LEAVES] = nodesAt + 4 * this.leaves;
    header[HEADER_IDS] = nodesAt + 4 * this.ids;
    header[HEADER_MARKS] = this.marks.byteOffset;
    header[HEADER_GROUPS] = this.groups.byteOffset;
  }

  get isDestroyed(): boolean {
    return this.#block === NO_BLOCK;
  }

  checkAlive(operation: string): void {
    if (this.isDestroyed) throw new Error(`${operation}: the tree has been destroyed`);
  }

  /**
   * Call it before reading the tree other than by a search. It throws if the tree or one of its meshes has been
   * destroyed, and brings it up to date.
   */
  ready(operation: string): void {
    this.checkAlive(operation);
    this.instances?.follow(operation);
    if (this.instances && this.instances.relinkAt < Infinity) this.instances.relink();
  }

  /** Frees its memory, and lets go of all that would keep that from the system. */
  destroy(): void {
    this.#block.release();
    this.#block = NO_BLOCK;
    this.floats = new Float32Array();
    this.words = this.marks = new Int32Array();
    this.groups = new Uint8Array();
    this.exchange = new Float64Array();
    this.workspace = this.instances = undefined;
    this.queries.clear();
    this.version = ++clock.version;
  }
}

/** The tree behind each object that a user holds. */
export const trees = /* @__PURE__ */ new WeakMap<object, Tree>();

/** The tree behind an argument, up to date. */
export function treeOf(operation: string, bvh: unknown, name = 'bvh'): Tree {
  const tree = trees.get(bvh as object);
  if (!tree)
    throw new TypeError(mustBe(`${operation}: ${name}`, bvh, 'a tree from createBvh or createInstanceBvh'));
  tree.checkAlive(operation);
  tree.instances?.follow(operation);
  return tree;
}

/** The same for an argument that must be a tree of triangles. */
export function meshTreeOf(operation: string, bvh: Bvh, name: string): Tree {
  const tree = treeOf(operation, bvh, name);
  if (tree.kind !== TRIANGLES)
    throw new TypeError(`${operation}: ${name} is a tree of ${bvh.kind}; it must be a tree of triangles`);
  return tree;
}
