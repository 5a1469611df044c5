// Where each list is in a view's output, and where each mesh's chunks are in the table that the kernels walk.
//
// A draw's list is bound at an offset that the CPU must know, so it needs room for all of its mesh's instances. Where
// meshes share a capacity, that room is allotted by how many each has, and again when one outgrows its part.

import { ALIGNMENT_WORDS, alignWords } from '../../../compute/bindings.ts';
import { RUN } from '../ids.ts';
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
  /** The index of each mesh's first chunk, and then the number of them all. Some at each mesh's end are spare. */
  readonly chunkStarts = [0];
  /** The meshes whose lists have any room, in order. */
  readonly listed: number[] = [];
  private readonly room: readonly number[];
  private readonly hadInstances: readonly boolean[];

  constructor(store: SceneStore, last?: SceneLayout) {
    const { shared, meshes, draws, ids } = store;
    this.version = (last?.version ?? 0) + 1;
    this.listWords = listWordsOf(store);
    this.room = allotRoom(store, last?.hadInstances ?? []);
    this.hadInstances = ids.meshes.map(({ count }) => count > 0);
    let start = 0;
    this.room.forEach((room, mesh) => {
      const { firstDraw, levelCount, capacity } = meshes[mesh];
      for (let draw = firstDraw; draw < firstDraw + levelCount; draw++) {
        const length = Math.min(room, draws[draw].maxVisible);
        this.listStarts.push(start);
        this.listLengths.push(length);
        start += alignWords(length);
      }
      if (room > 0) this.listed.push(mesh);
      const held = ids.meshes[mesh].chunks.length / 2;
      const wanted = shared ? Math.max(HEADROOM * held + 1, Math.min(HEADROOM * room, capacity) / RUN) : held;
      const chunks = room > 0 ? Math.ceil(Math.min(wanted, ids.live.length)) : 0;
      this.chunkStarts.push(this.chunkStarts[mesh] + chunks);
    });
  }

  /** Whether there is room for every mesh and instance that the scene now has. */
  holds({ meshes, ids, occupied }: SceneStore): boolean {
    const { room, chunkStarts } = this;
    const fits = (mesh: number): boolean =>
      ids.meshes[mesh].chunks.length / 2 <= chunkStarts[mesh + 1] - chunkStarts[mesh];
    return (
      meshes.length === room.length &&
      occupied.every((mesh) => ids.meshes[mesh].count <= room[mesh]) &&
      this.listed.every(fits)
    );
  }
}
