// Where each list is in a view's output.
//
// A draw's list is bound at an offset that the CPU must know, so it needs room for all of its mesh's instances. Where
// meshes share a capacity, that room is allotted by how many each has, and again when one outgrows its part.

import { ALIGNMENT_WORDS, alignWords } from '../../../compute/bindings.ts';
import type { SceneStore } from '../scene.ts';

/** The lists have room for this many times a shared capacity, so a mesh can grow by half before it needs more. */
const HEADROOM = 1.5;
/** The draws of this many empty meshes cost less than a change of layout. */
const FEW_MESHES = 16;

function mostLevelsOf({ meshes }: SceneStore): number {
  return meshes.reduce((most, { levelCount }) => Math.max(most, levelCount), 1);
}

/** The words of one view's lists. They depend on the meshes alone, so an output lasts until a mesh is added. */
export function listWordsOf(store: SceneStore): number {
  const { shared, draws } = store;
  const most = draws.reduce((sum, { maxVisible }) => sum + alignWords(maxVisible), 0);
  if (!shared) return most;
  const allotted = alignWords(mostLevelsOf(store) * HEADROOM * shared) + ALIGNMENT_WORDS * draws.length;
  return Math.max(ALIGNMENT_WORDS, Math.min(most, allotted));
}

/**
 * For each mesh, how many instances its lists can hold. An empty one has none, so that it adds no draws to a render
 * bundle. But those that have emptied are likely to fill again, so they keep some until they outnumber the others.
 */
function allotRoom({ shared, meshes, ids, count, occupied }: SceneStore, last: readonly number[]): number[] {
  if (!shared) return meshes.map(({ capacity }) => capacity);
  const emptied = last.filter((mesh) => ids.meshes[mesh].count === 0);
  const kept = emptied.length <= Math.max(occupied.length, FEW_MESHES) ? emptied : [];
  const spare = HEADROOM * (shared - count);
  // Half of what is spare goes by size, for meshes that grow, and half evenly, for those that have just begun.
  const even = spare / 2 / (occupied.length + kept.length);
  const each = HEADROOM + spare / 2 / Math.max(1, count);
  const room = meshes.map(() => 0);
  // A list's padding is room too.
  for (const mesh of [...occupied, ...kept])
    room[mesh] = Math.min(
      meshes[mesh].capacity,
      alignWords(Math.max(1, Math.floor(each * ids.meshes[mesh].count + even))),
    );
  return room;
}

export class SceneLayout {
  readonly version: number;
  readonly listWords: number;
  /** The most levels that any mesh has. */
  readonly levels: number;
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
  /** What the scene's `additions` was when it last fitted. */
  private additions: number;

  constructor(store: SceneStore, last?: SceneLayout) {
    const { meshes, draws } = store;
    this.additions = store.additions;
    this.version = (last?.version ?? 0) + 1;
    this.listWords = listWordsOf(store);
    this.levels = mostLevelsOf(store);
    this.room = allotRoom(store, last?.listed ?? []);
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
