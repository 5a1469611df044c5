// What one CPU pyramid remembers of one scene's instances, from phase to phase.

import type { Changes } from '../../changes.ts';
import { type Found, retain } from '../../found.ts';
import { ADDED_OR_REMOVED } from '../../offsets.ts';
import type { SceneStore } from '../../scene.ts';

const has = (bits: Int32Array, id: number): boolean => (bits[id >>> 5] & (1 << id)) !== 0;

export class History {
  /** A bit for each id that the last late phase found visible. */
  readonly #visible: Int32Array;
  /** A bit for each id that an early phase has drawn since. */
  readonly #drawn: Int32Array;
  /** The ids that were added or removed since the last phase. */
  readonly #replaced: Changes;

  constructor(store: SceneStore) {
    this.#visible = new Int32Array(store.ids.live.length);
    this.#drawn = new Int32Array(store.ids.live.length);
    this.#replaced = store.watch(ADDED_OR_REMOVED);
  }

  /** Keeps what was visible last time. */
  early(found: Found): void {
    this.#forgetReplaced();
    const [visible, drawn] = [this.#visible, this.#drawn.fill(0)];
    retain(found, (id) => {
      drawn[id >>> 5] |= visible[id >>> 5] & (1 << id);
      return has(visible, id);
    });
  }

  /** Keeps what shows, unless the early phase has drawn it. */
  late(found: Found, shows: (id: number) => boolean): void {
    this.#forgetReplaced();
    const [visible, drawn] = [this.#visible.fill(0), this.#drawn];
    retain(found, (id) => {
      if (!shows(id)) return false;
      visible[id >>> 5] |= 1 << id;
      return !has(drawn, id);
    });
    drawn.fill(0);
  }

  /** A new instance inherits nothing from the last one with its id. */
  #forgetReplaced(): void {
    const { ids, count } = this.#replaced;
    for (let i = 0; i < count; i++) {
      this.#visible[ids[i] >>> 5] &= ~(1 << ids[i]);
      this.#drawn[ids[i] >>> 5] &= ~(1 << ids[i]);
    }
    this.#replaced.clear();
  }
}
