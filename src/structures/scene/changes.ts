// The edits of a scene that one of its watchers, such as a culler, has yet to act on.

import { DATA_CHANGED, POSITION_CHANGED, ROTATION_CHANGED, SCALE_CHANGED } from './offsets.ts';

/** The bits of the parts that are given. */
export function partsChanged(position: unknown, rotation: unknown, scale: unknown, data: unknown): number {
  return (
    (position === undefined ? 0 : POSITION_CHANGED) |
    (rotation === undefined ? 0 : ROTATION_CHANGED) |
    (scale === undefined ? 0 : SCALE_CHANGED) |
    (data === undefined ? 0 : DATA_CHANGED)
  );
}

export class Changes {
  /** For each id, the parts that have changed. */
  readonly parts: Uint8Array;
  /** The first `count` are the ids that have any, each once. */
  readonly ids: Uint32Array<ArrayBuffer>;
  count = 0;
  /** The parts whose changes are noted. */
  private readonly watched: number;

  constructor(idCount: number, watched: number) {
    this.watched = watched;
    this.parts = new Uint8Array(idCount);
    this.ids = new Uint32Array(idCount);
  }

  note(ids: Uint32Array, parts: number): void {
    if ((parts & this.watched) === 0) return;
    for (let i = 0; i < ids.length; i++) {
      const id = ids[i];
      if (this.parts[id] === 0) this.ids[this.count++] = id;
      this.parts[id] |= parts;
    }
  }

  clear(): void {
    const { parts, ids, count } = this;
    for (let i = 0; i < count; i++) parts[ids[i]] = 0;
    this.count = 0;
  }
}
