// A tree of placed trees. It is a tree of boxes, each of which is around one mesh under one matrix.

import { eachPiece } from '../../../arrays/pieces.ts';
import { mustBe } from '../../../core/describe.ts';
import { checkKeys } from '../../../core/options.ts';
import { BOXES, INDEX_BITS, LANES, UNUSED } from '../offsets.ts';
import { ALL_BITS, type Changes, clock, type Instances, meshTreeOf, type Tree, trees } from '../tree.ts';
import type { Bvh, BvhPlacements, InstanceBvh } from '../types.ts';
import { build, refit, relink } from './build/build.ts';
import { fitLeaf, hasDecayed, pathTo } from './build/fit.ts';
import { type Gather, gatherFrom } from './build/gather.ts';
import { isHidden, transformBox } from './matrices.ts';
import { type Placements, readPlacements } from './placements.ts';

/** Past this share of the instances, fitting all of them is quicker than fitting the nodes above each. */
const MOST_FITTED_SINGLY = 1 / 16;
/** Linking a tree again takes about as long as this many visits for each of its items. */
const VISITS_TO_RELINK = 2;

class InstanceTree implements Instances {
  readonly tree: Tree;
  readonly meshes: readonly Tree[];
  readonly meshOf: Uint32Array;
  readonly masks: Uint32Array;
  readonly matrices: Float64Array;
  wide = false;
  relinkAt = Infinity;
  /** The box around each instance. It is empty for one that is hidden, or whose mask has no bit. */
  readonly #boxes: Float32Array;
  readonly #gather: Gather;
  /** The version of the clock up to which the meshes have been followed. */
  #followed = clock.version;
  /** Each instance's leaf, and each mesh's instances. They are made when they are first needed. */
  #leafOf: Uint32Array | undefined;
  #instancesOf: Set<number>[] | undefined;
  /** The instances that have been fitted singly after the version `#journalStart`, and the version that each led to. */
  #journal: { readonly instance: number; readonly version: number }[] = [];
  #journalStart = 0;
  readonly #box = new Float64Array(6);

  constructor(meshes: readonly Tree[], placements: Placements) {
    this.meshes = meshes;
    this.meshOf = new Uint32Array(placements.count);
    this.masks = new Uint32Array(placements.count).fill(ALL_BITS);
    this.matrices = new Float64Array(16 * placements.count);
    this.#boxes = new Float32Array(BOXES * placements.count);
    this.#gather = gatherFrom(BOXES, this.#boxes, 0, BOXES);
    this.#store(placements);
    this.#bound(undefined);
    this.tree = build(BOXES, placements.count, this.#gather);
    this.tree.instances = this;
    this.#forgetChanges();
  }

  move(placements: Placements): void {
    const refitted = this.#refittedMeshes('refit');
    if (placements.ids) this.#fitMeshes(refitted);
    this.#store(placements);
    this.#fit(placements.ids);
  }

  follow(operation: string): void {
    if (this.#followed === clock.version) return;
    this.#fitMeshes(this.#refittedMeshes(operation));
    this.#followed = clock.version;
  }

  relink(): void {
    relink(this.tree, this.#gather);
    this.#startAfresh();
  }

  changesSince(version: number): Changes | undefined {
    if (version < this.#journalStart) return undefined;
    const first = this.#journal.findLastIndex((entry) => entry.version <= version) + 1;
    const instances = this.#journal.slice(first).map(({ instance }) => instance);
    const leaves = instances.map((instance) => this.#leafOf![instance]);
    return { instances, leaves, nodes: leaves.flatMap((leaf) => pathTo(this.tree, leaf)) };
  }

  /** The indices of the meshes that have changed since the tree did. */
  #refittedMeshes(operation: string): number[] {
    const { meshes, tree } = this;
    const refitted: number[] = [];
    // If the last change to any tree was this one's own, there is nothing to look for.
    for (let mesh = 0; tree.version !== clock.version && mesh < meshes.length; mesh++) {
      if (meshes[mesh].isDestroyed)
        throw new Error(
          `${operation}: bvhs[${mesh}], which this tree of instances places, has been destroyed`,
        );
      if (meshes[mesh].version > tree.version) refitted.push(mesh);
    }
    return refitted;
  }

  #fitMeshes(meshes: readonly number[]): void {
    if (meshes.length === 0) return;
    const instancesOf = (this.#instancesOf ??= this.#findInstances());
    const count = meshes.reduce((sum, mesh) => sum + instancesOf[mesh].size, 0);
    this.#fit(count > this.#mostSingly ? undefined : meshes.flatMap((mesh) => [...instancesOf[mesh]]));
  }

  get #mostSingly(): number {
    return Math.ceil(MOST_FITTED_SINGLY * this.tree.count);
  }

  #findInstances(): Set<number>[] {
    const instancesOf = this.meshes.map(() => new Set<number>());
    this.meshOf.forEach((mesh, instance) => instancesOf[mesh].add(instance));
    return instancesOf;
  }

  #findLeaves(): Uint32Array {
    const { words, ids, count } = this.tree;
    const leafOf = new Uint32Array(count);
    for (let at = ids; at < words.length; at++)
      if (words[at] !== UNUSED) leafOf[words[at] & INDEX_BITS] = (at - ids) / LANES;
    return leafOf;
  }

  #store({ count, ids, meshes, masks, matrices, wide }: Placements): void {
    const { meshOf, matrices: stored } = this;
    for (let i = 0; masks && i < count; i++) this.masks[ids ? ids[i] : i] = masks[i];
    for (let i = 0; meshes && i < count; i++) {
      const instance = ids ? ids[i] : i;
      if (meshOf[instance] === meshes[i]) continue;
      this.#instancesOf?.[meshOf[instance]].delete(instance);
      this.#instancesOf?.[meshes[i]].add(instance);
      meshOf[instance] = meshes[i];
    }
    if (!matrices) return;
    this.wide = wide || (this.wide && ids !== undefined);
    eachPiece([matrices], count, ([{ data, offset, stride }], first, length) => {
      if (!ids && stride === 16) return stored.set(data.subarray(offset, offset + 16 * length), 16 * first);
      for (let i = 0; i < length; i++) {
        const to = 16 * (ids ? ids[first + i] : first + i);
        for (let k = 0; k < 16; k++) stored[to + k] = data[offset + i * stride + k];
      }
    });
  }

  /** Fits the tree to those instances, or to all. */
  #fit(instances: Uint32Array | readonly number[] | undefined): void {
    const { tree } = this;
    this.#bound(instances);
    if (!instances || instances.length > this.#mostSingly) {
      refit(tree, this.#gather);
      return this.#startAfresh();
    }
    if (this.#journal.length + instances.length > this.#mostSingly) this.#forgetChanges();
    const leafOf = (this.#leafOf ??= this.#findLeaves());
    for (const instance of instances) {
      fitLeaf(tree, leafOf[instance], this.#gather);
      this.#journal.push({ instance, version: tree.version });
    }
    // A mesh with no instances changes no box, but the tree's version must still pass the mesh's.
    tree.version = ++clock.version;
    // A relink costs far more than these edits did. So it waits until queries have done as much work.
    this.relinkAt = hasDecayed(tree)
      ? Math.min(this.relinkAt, tree.visits + VISITS_TO_RELINK * tree.count)
      : Infinity;
  }

  /** Forgets all that depended on the tree's links, which may have changed. */
  #startAfresh(): void {
    this.#leafOf = undefined;
    this.relinkAt = Infinity;
    this.#forgetChanges();
  }

  #forgetChanges(): void {
    this.#journal = [];
    this.#journalStart = this.tree.version;
  }

  /** Finds the boxes of those instances, or of all. */
  #bound(instances: ArrayLike<number> | undefined): void {
    const { meshes, meshOf, masks, matrices } = this;
    const boxes = this.#boxes;
    const box = this.#box;
    for (let i = 0; i < (instances ?? meshOf).length; i++) {
      const instance = instances ? instances[i] : i;
      transformBox(meshes[meshOf[instance]].bounds, matrices, instance, box);
      const isShown =
        masks[instance] !== 0 &&
        !isHidden(matrices, instance) &&
        Number.isFinite(box[0] + box[1] + box[2] + box[3] + box[4] + box[5]);
      for (let axis = 0, at = BOXES * instance; axis < 3; axis++, at++) {
        // This is more than rounding to f32 can take back.
        boxes[at] = isShown ? box[axis] - 2 ** -23 * Math.abs(box[axis]) - 2 ** -149 : 1;
        boxes[at + 3] = isShown ? box[axis + 3] + 2 ** -23 * Math.abs(box[axis + 3]) + 2 ** -149 : -1;
      }
    }
  }
}

function meshesOf(bvhs: readonly Bvh[]): Tree[] {
  if (!Array.isArray(bvhs)) throw new TypeError(mustBe('createInstanceBvh: bvhs', bvhs, 'an array of trees'));
  return Array.from(bvhs, (bvh: Bvh, i) => meshTreeOf('createInstanceBvh', bvh, `bvhs[${i}]`));
}

/** It holds nothing but the tree, so that destroying that frees the matrices too. */
function publish(tree: Tree): InstanceBvh {
  const bvh: InstanceBvh = {
    kind: 'instances',
    count: tree.count,
    refit(given): void {
      tree.checkAlive('refit');
      checkKeys('refit: placements', given ?? null, ['ids', 'meshes', 'matrices', 'masks']);
      const instances = tree.instances as InstanceTree;
      instances.move(readPlacements('refit', given, instances.meshes.length, tree.count));
    },
    destroy: () => tree.destroy(),
  };
  trees.set(Object.freeze(bvh), tree);
  return bvh;
}

/**
 * A tree of instances, which places each of the trees of triangles any number of times. Every query takes it, and its
 * answers also have an `instance`. Ties go to the lower instance. A ray is cast in each mesh's own space, so a reflected
 * mesh keeps its front faces, and a hit may differ by f64 rounding from one on transformed triangles.
 */
export function createInstanceBvh(bvhs: readonly Bvh[], placements: BvhPlacements): InstanceBvh {
  const meshes = meshesOf(bvhs);
  checkKeys('createInstanceBvh: placements', placements ?? null, ['meshes', 'matrices', 'masks']);
  return publish(
    new InstanceTree(meshes, readPlacements('createInstanceBvh', placements, meshes.length)).tree,
  );
}
