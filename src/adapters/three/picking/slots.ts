// The tree of instances. A slot is one of its instances: a mesh, or one instance of an instanced or batched mesh.

import { createInstanceBvh } from '../../../structures/bvh/cpu/instances.ts';
import { isHidden } from '../../../structures/bvh/cpu/matrices.ts';
import { treeOf, trees } from '../../../structures/bvh/tree.ts';
import type { BvhPlacements, InstanceBvh } from '../../../structures/bvh/types.ts';
import { copyIfChanged, MATRIX } from './changes.ts';
import type { TreePool } from './pool.ts';
import type { Shape } from './shape.ts';

/** A new tree has this many spare slots, and a share of those in use. */
const SPARE_SLOTS = 64;
const SPARE_SHARE = 1 / 4;
/** The slots are numbered afresh once fewer than one in this many are in use. */
const MOST_SPARSE = 8;
/** An inverse or a product in f32 may leave this much in the last row of an affine matrix. */
const AFFINE_TOLERANCE = 1e-6;

function refuse(method: string, instead: string): never {
  throw new TypeError(`${method}: this tree belongs to createObjectBvh; call its ${instead}() instead`);
}

export class Slots<Owner> {
  /** What users query. It stays the same object when the tree behind it is built again. */
  readonly bvh: InstanceBvh;
  /** How many times the tree has been built. */
  generation = 0;
  /** For each slot: whose it is, which of that owner's instances, its shape, its layers and its world matrix. */
  owners: (Owner | undefined)[] = [];
  ids: number[] = [];
  shapes: (Shape | undefined)[] = [];
  masks: number[] = [];
  matrices = new Float64Array(MATRIX * SPARE_SLOTS);
  /** The slots whose matrices have perspective. The tree cannot hold those. */
  readonly projective = new Set<number>();
  #free: number[] = [];
  #changed: number[] = [];
  #isChanged: boolean[] = [];
  /** The shapes that have been loaded since the tree was last told. */
  readonly #loaded = new Set<Shape>();
  #tree: InstanceBvh | undefined;
  #isRenumbered = false;

  constructor() {
    const count = (): number => this.#tree!.count;
    this.bvh = Object.freeze({
      kind: 'instances',
      get count(): number {
        return count();
      },
      refit: () => refuse('refit', 'update'),
      destroy: () => refuse('destroy', 'dispose'),
    });
  }

  get isSparse(): boolean {
    return this.owners.length > MOST_SPARSE * (this.owners.length - this.#free.length + SPARE_SLOTS);
  }

  /** Forgets every slot, so that their owners can take lower ones. */
  clear(): void {
    this.owners = [];
    this.ids = [];
    this.shapes = [];
    this.masks = [];
    this.matrices = new Float64Array(MATRIX * SPARE_SLOTS);
    this.projective.clear();
    this.#free = [];
    this.#changed = [];
    this.#isChanged = [];
    this.#isRenumbered = true;
  }

  take(owner: Owner, id: number): number {
    const slot = this.#free.pop() ?? this.owners.length;
    if (MATRIX * slot === this.matrices.length) {
      const full = this.matrices;
      (this.matrices = new Float64Array(2 * full.length)).set(full);
    }
    this.owners[slot] = owner;
    this.ids[slot] = id;
    this.#set(slot, undefined, 0);
    return slot;
  }

  release(slot: number): void {
    this.owners[slot] = undefined;
    this.#set(slot, undefined, 0);
    this.#free.push(slot);
  }

  show(slot: number, shape: Shape, mask: number): void {
    if (this.shapes[slot] !== shape || this.masks[slot] !== mask) this.#set(slot, shape, mask);
  }

  move(slot: number, elements: readonly number[]): void {
    if (copyIfChanged(elements, this.matrices, MATRIX * slot)) this.#touch(slot);
  }

  /** Notes that a shape may have another tree or origin. */
  reshape(shape: Shape): void {
    this.#loaded.add(shape);
  }

  #set(slot: number, shape: Shape | undefined, mask: number): void {
    this.shapes[slot] = shape;
    this.masks[slot] = mask;
    this.#touch(slot);
  }

  #touch(slot: number): void {
    if (this.#isChanged[slot]) return;
    this.#isChanged[slot] = true;
    this.#changed.push(slot);
  }

  /** Gives the tree all that has changed. */
  commit(pool: TreePool): void {
    const tree = this.#tree;
    if (!tree || this.#isRenumbered || pool.isOutdated || this.owners.length > tree.count) this.#build(pool);
    else this.#refit(tree);
    for (const slot of this.#changed) this.#isChanged[slot] = false;
    this.#changed.length = 0;
    if (this.#loaded.size > 0) this.#loaded.clear();
  }

  #build(pool: TreePool): void {
    const used = this.owners.length;
    const count = used + SPARE_SLOTS + Math.ceil(SPARE_SHARE * used);
    // Spare trees of this size take about as long to make as this tree. A scene that never changes has no use for them.
    const meshes = pool.list(this.#tree ? 2 * count : 0);
    const tree = createInstanceBvh(meshes, this.#placementsOf([...this.owners.keys()], count));
    this.#tree?.destroy();
    this.#tree = tree;
    trees.set(this.bvh, treeOf('createObjectBvh', tree));
    this.#isRenumbered = false;
    this.generation++;
  }

  #refit(tree: InstanceBvh): void {
    const { shapes } = this;
    const loaded = this.#loaded;
    for (let slot = 0, last, isLoaded = false; loaded.size > 0 && slot < shapes.length; slot++) {
      if (shapes[slot] !== last) isLoaded = loaded.has((last = shapes[slot])!);
      if (isLoaded) this.#touch(slot);
    }
    const changed = this.#changed;
    if (changed.length > 0)
      tree.refit({ ids: Uint32Array.from(changed), ...this.#placementsOf(changed, changed.length) });
  }

  /** Those slots as the tree takes them, and then hidden ones up to `count`. It keeps `projective` up to date. */
  #placementsOf(slots: readonly number[], count: number): BvhPlacements {
    const meshes = new Uint32Array(count);
    const masks = new Uint32Array(count);
    const matrices = new Float64Array(MATRIX * count);
    const m = this.matrices;
    for (let i = 0; i < slots.length; i++) {
      const slot = slots[i];
      const shape = this.shapes[slot];
      const from = MATRIX * slot;
      if (this.projective.size > 0) this.projective.delete(slot);
      if (!shape?.tree) continue;
      const perspective =
        Math.abs(m[from + 3]) + Math.abs(m[from + 7]) + Math.abs(m[from + 11]) + Math.abs(m[from + 15] - 1);
      if (!(perspective <= AFFINE_TOLERANCE)) {
        if (!isHidden(m, slot)) this.projective.add(slot);
        continue;
      }
      meshes[i] = shape.tree.index;
      masks[i] = this.masks[slot];
      const { 0: x, 1: y, 2: z } = shape.origin;
      for (let at = from, to = MATRIX * i; at < from + 3; at++, to++) {
        matrices[to] = m[at];
        matrices[to + 4] = m[at + 4];
        matrices[to + 8] = m[at + 8];
        matrices[to + 12] = m[at] * x + m[at + 4] * y + m[at + 8] * z + m[at + 12];
      }
      matrices[MATRIX * i + 15] = 1;
    }
    return { meshes, masks, matrices };
  }

  destroy(): void {
    this.#tree?.destroy();
    this.clear();
  }
}
