// A search of a tree for one query. It runs the query's kernel, and serves what that hands back: an item to decide in
// f64, or an instance to enter. Where no kernel can run, walk.ts makes the same search in f64.
//
// Numbers pass through arrays and fields, since V8 would allocate for a double that a call takes or gives.

import type { SimdKernel, Workspace } from '../../../bulk/workspace.ts';
import { F32_MAX } from '../../../math/constants.ts';
import { NO_HIT } from '../../../operations/raycast/description.ts';
import { ALL_BITS, type Instances, type Tree } from '../tree.ts';
import {
  DETAIL,
  ENTERED,
  FINISHED,
  FOUND_LENGTH,
  GIVEN,
  GIVEN_LENGTH,
  INDEX,
  INSTANCE,
  KERNEL_RANGE,
  KEY,
  MATRIX,
  NORMAL,
  OF_INSTANCES,
  PENDING,
  PLACED,
  STOPS_AT_ANY,
  VISITS,
} from './exchange.ts';
import { Item } from './item.ts';
import { isWithinKernelRange } from './matrices.ts';
import { type Visitor, Walk } from './walk.ts';

/** What one kind of query supplies. `meets` and `test` are the f64 forms of its kernel's two tests. */
export interface Probe {
  readonly kernel: SimdKernel;
  /** How many numbers it is given. */
  readonly width: number;
  /** Whether it takes an instance for its box, and never looks inside. */
  readonly staysOutside?: boolean;
  /**
   * False only if nothing in the box can count. It may set the search's `bound`. The box is `min` and then `max`, may
   * have infinities in it, and is already padded for the size of its own coordinates.
   */
  meets(box: Float64Array): boolean;
  /** Decides an item. */
  test(item: Item): void;
  /** Searches an instance, if there is more to that than `search.enter`. */
  enter?(instances: Instances, instance: number): void;
  /** Gets ready for `meets` and `test`, if only a walk needs them. */
  startWalk?(): void;
}

export class Search implements Visitor {
  readonly tree: Tree;
  /** The query's own numbers, and its best answer so far, as exchange.ts lays them out. */
  readonly given = new Float64Array(GIVEN_LENGTH);
  readonly found = new Float64Array(FOUND_LENGTH);
  /** The instance whose mesh is being searched, or 0 in a tree of items. */
  entered = 0;
  /** What `meets` found: the least key that anything in the box can have. */
  bound = -0;
  readonly probe: Probe;
  flags = 0;
  /** It enters only the instances whose mask shares a bit with this. */
  mask = ALL_BITS;
  /** The size of those of the query's numbers that its kernel multiplies. */
  size = -0;
  readonly item = new Item();
  #walk: Walk | undefined;

  constructor(tree: Tree, probe: Probe) {
    this.tree = tree;
    this.probe = probe;
  }

  /** Starts a query with nothing found. The first `multiplied` of its numbers make its size. Gives whether that is finite. */
  start(flags: number, multiplied: number): boolean {
    const { tree, given, found } = this;
    if (tree.instances && tree.visits >= tree.instances.relinkAt) tree.instances.relink();
    this.flags = flags;
    found[INDEX] = found[INSTANCE] = NO_HIT;
    found[KEY] = F32_MAX;
    for (let k = DETAIL; k < FOUND_LENGTH; k++) found[k] = 0;
    let size = 0;
    for (let k = 0; k < multiplied; k++) size += Math.abs(given[k]);
    this.size = size;
    return size < Infinity;
  }

  get isOver(): boolean {
    return (this.flags & STOPS_AT_ANY) !== 0 && this.found[INDEX] !== NO_HIT;
  }

  /** Whether an item of the entered instance comes before the best one. Ties go to the first. */
  comesFirst(index: number): boolean {
    const { found, entered } = this;
    return entered === found[INSTANCE] ? index < found[INDEX] : entered < found[INSTANCE];
  }

  /** Makes an item of the entered instance the best one. The caller writes its key and detail. */
  keep(index: number): void {
    this.found[INDEX] = index;
    this.found[INSTANCE] = this.entered;
  }

  /** Shows the probe every item that may count. With `matrices`, the tree is seen under that of the entered instance. */
  run(tree: Tree, matrices?: Float64Array): void {
    const { workspace } = tree;
    const isInRange =
      this.size < KERNEL_RANGE && (!matrices || isWithinKernelRange(tree.bounds, matrices, this.entered));
    if (workspace && isInRange) this.#runKernel(workspace, tree, matrices);
    else (this.#walk ??= new Walk(this)).run(tree, matrices, this.entered);
  }

  /** Searches an instance's mesh in world space, which holds under any matrix. */
  enter({ meshes, meshOf, matrices }: Instances, instance: number): void {
    this.run(meshes[meshOf[instance]], matrices);
  }

  /** Decides the item in that slot, or enters the instance. */
  visit(tree: Tree, slot: number, matrices: Float64Array | undefined): void {
    const { probe } = this;
    const { instances } = tree;
    if (!instances || probe.staysOutside)
      return probe.test(this.item.load(tree, slot, matrices, this.entered));
    const instance = (this.entered = tree.words[tree.ids + slot]);
    if ((instances.masks[instance] & this.mask) === 0) return;
    if (probe.enter) probe.enter(instances, instance);
    else this.enter(instances, instance);
  }

  #runKernel(workspace: Workspace, tree: Tree, matrices: Float64Array | undefined): void {
    const { given, found, probe } = this;
    const kernel = workspace.load(probe.kernel);
    const { exchange } = tree;
    const { width } = probe;
    const flags =
      this.flags | (matrices ? PLACED : 0) | (tree.instances && !probe.staysOutside ? OF_INSTANCES : 0);
    for (let k = 0; matrices && k < 16; k++) exchange[MATRIX + k] = matrices[16 * this.entered + k];
    let pending = 0;
    do {
      // A search of an instance may have used the same exchange in the meantime.
      for (let k = 0; k < width; k++) exchange[GIVEN + k] = given[k];
      for (let k = 0; k < DETAIL; k++) exchange[k] = found[k];
      exchange[ENTERED] = this.entered;
      exchange[VISITS] = 0;
      exchange[PENDING] = pending;
      const slot = kernel(tree.address, flags, 0);
      this.tree.visits += exchange[VISITS];
      if (exchange[INDEX] !== found[INDEX] || exchange[INSTANCE] !== found[INSTANCE])
        for (let k = 0; k < NORMAL; k++) found[k] = exchange[k];
      if (slot === FINISHED) return;
      pending = exchange[PENDING] | 0;
      this.visit(tree, slot, matrices);
    } while (pending > 0 && !this.isOver);
  }
}

/** The tree's object for one kind of query. It is kept, so that a query allocates nothing. */
export function queryOn<Query extends object>(tree: Tree, Kind: new (tree: Tree) => Query): Query {
  let query = tree.queries.get(Kind) as Query | undefined;
  if (!query) tree.queries.set(Kind, (query = new Kind(tree)));
  return query;
}
