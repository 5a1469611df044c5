// Gives out instance ids, and knows which mesh each belongs to.
//
// The GPU's cull reads least when neighbouring ids belong to one mesh, so meshes take ids in whole runs. Once no run is
// left, a mesh takes single ids from other meshes' runs. So all of a shared capacity can be used, however it is divided.

import { ID_BITS, RUN } from './offsets.ts';

/** 1 GiB of instance records. */
export const MAX_IDS = 2 ** ID_BITS;

const NONE = -1;

/** The ids of one mesh: those in use, those that were removed, and some that it has yet to give out. */
class MeshIds {
  /** How many are in use. */
  count = 0;
  /** The range of those that were never used. */
  unused = 0;
  unusedEnd = 0;
  /** The ends of the queue of those that were removed. */
  oldest = NONE;
  newest = NONE;
}

export class IdPool {
  /** How many ids there are, in use or not. It is a multiple of a run. */
  readonly size: number;
  readonly meshes: MeshIds[] = [];
  /** For each run, a bit for each id that is in use. */
  readonly live: Uint32Array<ArrayBuffer>;
  /** The mesh of each id that has been given out. */
  readonly meshOf: Uint32Array;
  /** No id past this many runs has been given out. */
  runsInUse = 0;
  /** The meshes' ids are below this. */
  private claimed = 0;
  /** The shared capacity, or 0 if each mesh has its own. */
  private readonly shared: number;
  /** For each removed id, the next in its mesh's queue. */
  private readonly next: Int32Array;
  /** The removed ids of all meshes in order, as a doubly linked list whose sentinel is at index `shared`. */
  private readonly later: Uint32Array;
  private readonly earlier: Uint32Array;
  /** For each removed id, what `removals` was just after. */
  private readonly removedAt: Uint32Array;
  private removals = 0;
  /** From `firstOpen` on, the meshes that may have ids that were never used. */
  private readonly open: MeshIds[] = [];
  private firstOpen = 0;

  constructor(idCount: number, shared = 0) {
    this.size = idCount;
    this.live = new Uint32Array(idCount / RUN);
    this.meshOf = new Uint32Array(idCount);
    this.next = new Int32Array(idCount);
    this.shared = shared;
    [this.later, this.earlier, this.removedAt] = [0, 1, 2].map(() => new Uint32Array(shared + 1));
    this.later[shared] = this.earlier[shared] = shared;
  }

  /** Adds a mesh, and sets that many ids aside for it. */
  addMesh(reserved: number): void {
    const ids = new MeshIds();
    this.meshes.push(ids);
    this.claim(ids, reserved);
  }

  /** Visits the ids that are in use, in ascending order. */
  forEachLive(visit: (id: number) => void): void {
    const { live, runsInUse } = this;
    for (let run = 0; run < runsInUse; run++)
      for (let bits = live[run] | 0; bits !== 0; bits &= bits - 1)
        visit(run * RUN + 31 - Math.clz32(bits & -bits));
  }

  isLive(id: number): boolean {
    return ((this.live[id >>> 5] >> id) & 1) === 1;
  }

  /** Puts an id in use or out of it, and nothing else. */
  flip(id: number): void {
    this.live[id >>> 5] ^= 1 << id;
  }

  /** Fills `taken` with ids for a mesh. The caller has checked that there is room. */
  take(mesh: number, taken: Uint32Array): void {
    const ids = this.meshes[mesh];
    for (let i = 0; i < taken.length; i++) {
      if (ids.unused === ids.unusedEnd && this.claimed < this.shared) {
        this.claim(ids, Math.min(RUN * Math.ceil((taken.length - i) / RUN), this.shared - this.claimed));
        this.open.push(ids);
      }
      const id = (taken[i] = ids.unused < ids.unusedEnd ? ids.unused++ : this.takeOther(ids));
      if (id >>> 5 >= this.runsInUse) this.runsInUse = (id >>> 5) + 1;
      this.meshOf[id] = mesh;
      this.flip(id);
    }
    ids.count += taken.length;
  }

  /** Puts an id out of use, and queues it for reuse. Gives how many its mesh has left in use. */
  release(id: number): number {
    const ids = this.meshes[this.meshOf[id]];
    this.flip(id);
    this.next[id] = NONE;
    if (ids.oldest === NONE) ids.oldest = id;
    else this.next[ids.newest] = id;
    ids.newest = id;
    const { shared, later, earlier } = this;
    if (shared > 0) {
      this.removedAt[id] = ++this.removals;
      earlier[id] = earlier[shared];
      later[id] = shared;
      later[earlier[id]] = earlier[shared] = id;
    }
    return --ids.count;
  }

  private claim(ids: MeshIds, count: number): void {
    ids.unused = this.claimed;
    ids.unusedEnd = this.claimed + count;
    this.claimed += RUN * Math.ceil(count / RUN);
  }

  /** An id for a mesh that has none left that was never used. */
  private takeOther(ids: MeshIds): number {
    for (; this.firstOpen < this.open.length; this.firstOpen++) {
      const owner = this.open[this.firstOpen];
      if (owner.unused < owner.unusedEnd) return owner.unused++;
    }
    if (this.shared === 0) return this.dequeue(ids);
    const { later, earlier, removedAt, removals } = this;
    // Reusing one of its own ids keeps a mesh's ids together. So that is preferred, if its oldest has waited at least
    // half as long as the oldest of any mesh.
    const oldest = later[this.shared];
    const takesOwn =
      ids.oldest !== NONE &&
      2 * ((removals - removedAt[ids.oldest]) >>> 0) >= (removals - removedAt[oldest]) >>> 0;
    const owner = takesOwn ? ids : this.meshes[this.meshOf[oldest]];
    const id = this.dequeue(owner);
    later[earlier[id]] = later[id];
    earlier[later[id]] = earlier[id];
    return id;
  }

  private dequeue(ids: MeshIds): number {
    const id = ids.oldest;
    ids.oldest = this.next[id];
    return id;
  }
}
