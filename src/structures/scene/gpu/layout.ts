// Where each list is in a view's output.
//
// A draw's list is bound at an offset that the CPU must know, so it needs room for all of its mesh's instances. Where
// meshes share a capacity, that room is allotted by how many each has, and again when one outgrows its part.

import { ALIGNMENT_WORDS, alignWords } from '../../../compute/bindings.ts';
import type { SceneStore } from '../scene.ts';

/** The lists have room for this many times a shared capacity, so a mesh can grow by half before it needs more. */
const HEADROOM = 1.5;

/** The words of one view's lists. They depend on the meshes alone, so an output lasts until a mesh is added. */
export function listWordsOf({ shared, meshes, draws }: SceneStore): number {
  const most = draws.reduce((sum, { maxVisible }) => sum + alignWords(maxVisible), 0);
  if (!shared) return most;
  const levels = meshes.reduce((greatest, { levelCount }) => Math.max(greatest, levelCount), 0);
  const allotted = alignWords(levels * HEADROOM * shared) + ALIGNMENT_WORDS * draws.length;
  return Math.max(ALIGNMENT_WORDS, Math.min(most, allotted));
}

/** For each mesh, how many instances its lists can hold. Those that are empty, and were last time, get none. */
function allotRoom({ shared, meshes, ids, count }: SceneStore, hadInstances: readonly boolean[]): number[] {
  if (!shared) return meshes.map(({ capacity }) => capacity);
  const active = ids.meshes.map((own, mesh) => own.count > 0 || hadInstances[mesh]);
  const spare = HEADROOM * (shared - count);
  // Half of what is spare goes by size, for meshes that grow, and half evenly, for those that have just begun.
  const even = spare / 2 / active.filter(Boolean).length;
  const each = HEADROOM + spare / 2 / Math.max(1, count);
  return meshes.map(({ capacity }, mesh) =>
    active[mesh] ? Math.min(capacity, Math.floor(each * ids.meshes[mesh].count + even)) : 0,
  );
}

export class SceneLayout {
  readonly version: number;
  readonly listWords: number;
  /** For each draw: the word at which its list starts in a view's lists, and how many ids it can hold. */
  readonly listStarts: number[] = [];
  readonly listLengths: number[] = [];
  /** How many ids all the lists of a view can hold together. */
  listRoom = 0;
  /** How many lists have any room. */
  listCount = 0;
  /** The meshes whose lists have any room, in order. */
  readonly listed: number[] = [];
  private readonly room: readonly number[];
  private readonly hadInstances: readonly boolean[];
  /** What the scene's `additions` was when it last fitted. */
  private additions: number;

  constructor(store: SceneStore, last?: SceneLayout) {
    const { meshes, draws, ids } = store;
    this.additions = store.additions;
    this.version = (last?.version ?? 0) + 1;
    this.listWords = listWordsOf(store);
    this.room = allotRoom(store, last?.hadInstances ?? []);
    this.hadInstances = ids.meshes.map(({ count }) => count > 0);
    let start = 0;
    this.room.forEach((room, mesh) => {
      const { firstDraw, levelCount } = meshes[mesh];
      for (let draw = firstDraw; draw < firstDraw + levelCount; draw++) {
        const length = Math.min(room, draws[draw].maxVisible);
        this.listStarts.push(start);
        this.listLengths.push(length);
        this.listRoom += length;
        if (length > 0) this.listCount++;
        start += alignWords(length);
      }
      if (room > 0) this.listed.push(mesh);
    });
  }

  /** Whether there is room for every mesh and instance that the scene now has. */
  holds(store: SceneStore): boolean {
    const { shared, additions, meshes, ids } = store;
    if (!shared || additions === this.additions) return true;
    const fits = (mesh: number): boolean => ids.meshes[mesh].count <= this.room[mesh];
    if (meshes.length !== this.room.length || !store.occupied.every(fits)) return false;
    this.additions = additions;
    return true;
  }
}
