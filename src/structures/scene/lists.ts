/** What one view sees of one of `scene.draws`. */
export interface VisibleList {
  /**
   * The ids to draw, of which there are at most the level's `maxVisible`. They ascend, unless the view has an `order`.
   */
  readonly instances: Uint32Array;
  /** How many are visible. If it is more than the list holds, `maxVisible` was exceeded. */
  readonly visible: number;
}

const EMPTY = /* @__PURE__ */ new Uint32Array(0);

/** A list that keeps its memory from one cull to the next. */
export class GrowingList implements VisibleList {
  instances: Uint32Array = EMPTY;
  visible = 0;
  #room = EMPTY;

  push(id: number): void {
    this.#reserve(1);
    this.#room[this.visible++] = id;
  }

  append(ids: Uint32Array): void {
    this.#reserve(ids.length);
    this.#room.set(ids, this.visible);
    this.visible += ids.length;
  }

  retain(keep: (id: number) => boolean): void {
    const { visible } = this;
    this.visible = 0;
    for (let i = 0; i < visible; i++) if (keep(this.#room[i])) this.#room[this.visible++] = this.#room[i];
  }

  /** Ends a cull: `instances` becomes the first `most` of the ids. */
  close(most: number): void {
    const length = Math.min(most, this.visible);
    if (length !== this.instances.length) this.instances = this.#room.subarray(0, length);
  }

  #reserve(more: number): void {
    if (this.visible + more <= this.#room.length) return;
    const grown = new Uint32Array(2 * (this.visible + more));
    grown.set(this.#room);
    this.#room = grown;
    this.instances = EMPTY;
  }
}
