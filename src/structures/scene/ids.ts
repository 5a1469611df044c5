// Gives out instance ids, and knows which mesh each belongs to.
//
// A cull is fastest when neighbouring ids belong to one mesh, so meshes take ids in runs of 32. Once no run is left,
// a mesh takes single ids from other meshes' runs. So all of a shared capacity can be used, however it is divided.

export const RUN = 32;
/** 1 GiB of instance records. */
export const MAX_IDS = 2 ** 24;

const NONE = -1;

/** The ids of one mesh: those in use, those that were removed, and some that it has yet to give out. */
export class MeshIds {
  /** How many are in use. */
  count = 0;
  /** It rises whenever `chunks` changes. */
  revision = 0;
  /** The range of those that were never used. */
  unused = 0;
  unusedEnd = 0;
  /** The ends of the queue of those that were removed. */
  oldest = NONE;
  newest = NONE;
  private sorted = new Uint32Array(0);
  /** By run, the ids that have come or gone since `chunks` was last read. */
  private readonly toggled = new Map<number, number>();

  /** A chunk for each run in which the mesh has ids, in order. It is two words: the run, and a bit for each such id. */
  get chunks(): Uint32Array {
    if (this.toggled.size > 0) this.mergeToggled();
    return this.sorted;
  }

  toggle(run: number, bits: number): void {
    this.toggled.set(run, (this.toggled.get(run) ?? 0) ^ bits);
    this.revision++;
  }

  private mergeToggled(): void {
    const { sorted, toggled } = this;
    const merged = new Uint32Array(sorted.length + 2 * toggled.size);
    let [from, to] = [0, 0];
    for (const run of Uint32Array.from(toggled.keys()).sort()) {
      for (; from < sorted.length && sorted[from] < run; from += 2) {
        merged[to++] = sorted[from];
        merged[to++] = sorted[from + 1];
      }
      const bits = toggled.get(run)! ^ (sorted[from] === run ? sorted[(from += 2) - 1] : 0);
      if (bits === 0) continue;
      merged[to++] = run;
      merged[to++] = bits;
    }
    merged.set(sorted.subarray(from), to);
    this.sorted = merged.subarray(0, to + sorted.length - from);
    toggled.clear();
  }
}

export class IdPool {
  /** How many ids there are, in use or not. It is a multiple of a run. */
  readonly size: number;
  readonly meshes: MeshIds[] = [];
  /** For each run, a bit for each id that is in use. */
  readonly live: Uint32Array<ArrayBuffer>;
  /** The mesh of each id that has been given out. */
  readonly meshOf: Uint32Array;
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
  /** The meshes that may have ids that were never used. */
  private readonly open = new Set<MeshIds>();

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
        this.open.add(ids);
      }
      const id = (taken[i] = ids.unused < ids.unusedEnd ? ids.unused++ : this.takeOther(ids));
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
    for (; this.claimed < ids.unusedEnd; this.claimed += RUN) ids.toggle(this.claimed / RUN, ~0);
  }

  /** An id for a mesh that has none left that was never used. */
  private takeOther(ids: MeshIds): number {
    if (this.open.size > 0) {
      for (const owner of this.open) {
        if (owner.unused < owner.unusedEnd) return move(owner.unused++, owner, ids);
        this.open.delete(owner);
      }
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
    return owner === ids ? id : move(id, owner, ids);
  }

  private dequeue(ids: MeshIds): number {
    const id = ids.oldest;
    ids.oldest = this.next[id];
    return id;
  }
}

/** Hands an id from one mesh to another. */
function move(id: number, from: MeshIds, to: MeshIds): number {
  from.toggle(id >>> 5, 1 << id);
  to.toggle(id >>> 5, 1 << id);
  return id;
}
