// Each mesh's ids in ascending order, which is the order of its lists, cut into chunks of up to 32.
//
// An invocation of the cull takes a chunk, so its time follows their number. A chunk is usually a whole run. Where meshes
// have taken each other's ids it lists ids from many runs, so there are never many more chunks than runs. A mesh's chunks
// are the leaves of a B-tree: an edit changes one or two, and a full one splits.

import type { Changes } from '../changes.ts';
import type { IdPool } from '../ids.ts';
import {
  ADDED_OR_REMOVED,
  CHUNK_BITS,
  CHUNK_IDS,
  CHUNK_MESH,
  CHUNK_RUN,
  CHUNK_WORDS,
  RUN,
  SCATTERED,
} from '../offsets.ts';

/** A mesh's last chunk takes no id of another run once it has this many, so that whole runs stay whole. */
const FILLED = 24;
/** Filled chunks need a third more than there are runs. The rest are for those that split. */
const CHUNKS_PER_RUN = 1.5;

export class Chunks {
  readonly capacity: number;
  /** `CHUNK_WORDS` for each chunk, in the order in which they were made. */
  readonly words: Int32Array<ArrayBuffer>;
  count = 0;
  /** The chunks of each mesh, in the order of their ids. */
  readonly byMesh: number[][];
  /** Whether `byMesh` has changed. Whoever acts on that clears it. */
  reordered = true;
  readonly #ids: IdPool;
  readonly #sizes: Uint8Array;
  /** Each chunk takes its mesh's ids from this one up to that of the next chunk. */
  readonly #least: Uint32Array;
  /** For each id, its chunk plus 1, or 0. A removed id stays in its chunk until another mesh takes it. */
  readonly #places: Uint32Array;
  /** The chunks that have changed, as a list and as a flag for each. */
  #changed: number[] = [];
  readonly #hasChanged: Uint8Array;

  /** It lists the ids that are in use, and has room for that many meshes. */
  constructor(ids: IdPool, meshRoom: number) {
    this.capacity = Math.ceil(CHUNKS_PER_RUN * ids.live.length) + Math.min(meshRoom, ids.size);
    this.words = new Int32Array(CHUNK_WORDS * this.capacity);
    this.byMesh = Array.from({ length: meshRoom }, () => []);
    this.#ids = ids;
    this.#sizes = new Uint8Array(this.capacity);
    this.#hasChanged = new Uint8Array(this.capacity);
    this.#least = new Uint32Array(this.capacity);
    this.#places = new Uint32Array(ids.size);
    ids.forEachLive((id) => this.#insert(id));
  }

  /** Lists each id that was added under its mesh. */
  follow({ ids, parts, count }: Changes): void {
    for (let i = 0; i < count; i++) {
      const id = ids[i];
      if (!(parts[id] & ADDED_OR_REMOVED) || !this.#ids.isLive(id)) continue;
      const chunk = this.#places[id] - 1;
      if (chunk >= 0 && this.words[CHUNK_WORDS * chunk + CHUNK_MESH] === this.#ids.meshOf[id]) continue;
      if (this.count === this.capacity) return this.#rebuild();
      if (chunk >= 0) this.#remove(id, chunk);
      this.#insert(id);
    }
  }

  /** The chunks whose words have changed since the last call. */
  takeChanged(): number[] {
    const changed = this.#changed;
    this.#changed = [];
    for (const chunk of changed) {
      this.#hasChanged[chunk] = 0;
      this.#describe(chunk);
    }
    return changed;
  }

  /** Packs the chunks again, and drops the removed ids. Many splits must come between two calls. */
  #rebuild(): void {
    this.count = 0;
    for (const own of this.byMesh) own.length = 0;
    this.#places.fill(0);
    this.#ids.forEachLive((id) => this.#insert(id));
  }

  #insert(id: number): void {
    const { words } = this;
    const mesh = this.#ids.meshOf[id];
    const own = this.byMesh[mesh];
    if (own.length === 0) own.push(this.#create(mesh, 0));
    const index = this.#search(own, id);
    let chunk = own[index];
    const size = this.#sizes[chunk];
    const last = words[CHUNK_WORDS * chunk + CHUNK_IDS + size - 1];
    if (
      size >= FILLED &&
      index === own.length - 1 &&
      id > last &&
      (size === RUN || id >>> 5 !== last >>> 5)
    ) {
      own.push((chunk = this.#create(mesh, id)));
    } else if (size === RUN) {
      const upper = this.#split(mesh, chunk);
      own.splice(index + 1, 0, upper);
      if (id >= this.#least[upper]) chunk = upper;
    }
    const start = CHUNK_WORDS * chunk + CHUNK_IDS;
    let at = start + this.#sizes[chunk]++;
    for (; at > start && words[at - 1] > id; at--) words[at] = words[at - 1];
    words[at] = id;
    this.#places[id] = chunk + 1;
    this.#touch(chunk);
  }

  #remove(id: number, chunk: number): void {
    const { words } = this;
    const start = CHUNK_WORDS * chunk + CHUNK_IDS;
    const end = start + --this.#sizes[chunk];
    for (let at = start; at < end; at++) if (words[at] >= id) words[at] = words[at + 1];
    this.#touch(chunk);
  }

  /** The index of the one among a mesh's chunks that takes an id. */
  #search(own: readonly number[], id: number): number {
    let low = 0;
    let high = own.length - 1;
    if (this.#least[own[high]] <= id) return high;
    while (high - low > 1) {
      const middle = (low + high) >>> 1;
      if (this.#least[own[middle]] <= id) low = middle;
      else high = middle;
    }
    return low;
  }

  #create(mesh: number, least: number): number {
    const chunk = this.count++;
    this.words[CHUNK_WORDS * chunk + CHUNK_MESH] = mesh;
    this.#sizes[chunk] = 0;
    this.#least[chunk] = least;
    this.reordered = true;
    return chunk;
  }

  /** Moves the upper half of a full chunk to a new one, and gives that. */
  #split(mesh: number, chunk: number): number {
    const { words } = this;
    const half = RUN / 2;
    const from = CHUNK_WORDS * chunk + CHUNK_IDS + half;
    const upper = this.#create(mesh, words[from]);
    words.copyWithin(CHUNK_WORDS * upper + CHUNK_IDS, from, from + half);
    for (let at = from; at < from + half; at++) this.#places[words[at]] = upper + 1;
    this.#sizes[chunk] = this.#sizes[upper] = half;
    this.#touch(chunk);
    this.#touch(upper);
    return upper;
  }

  #touch(chunk: number): void {
    if (!this.#hasChanged[chunk]) this.#changed.push(chunk);
    this.#hasChanged[chunk] = 1;
  }

  /** Writes a chunk's run and bits. */
  #describe(chunk: number): void {
    const { words } = this;
    const at = CHUNK_WORDS * chunk;
    const size = this.#sizes[chunk];
    const start = at + CHUNK_IDS;
    const run = words[start] >>> 5;
    const scattered = size > 0 && words[start + size - 1] >>> 5 !== run;
    let bits = 0;
    if (scattered) bits = -1 >>> (RUN - size);
    else for (let i = start; i < start + size; i++) bits |= 1 << words[i];
    words[at + CHUNK_RUN] = scattered ? SCATTERED : run;
    words[at + CHUNK_BITS] = bits;
  }
}
