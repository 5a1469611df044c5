// three.js announces few changes, so they are found by comparing with what was there the last time.

import type { BufferAttribute, InterleavedBufferAttribute } from 'three';

export type Attribute = BufferAttribute | InterleavedBufferAttribute;

export const MATRIX = 16;

/** A list of values that is noted in the same order each time. */
export class Stamp {
  /** It stays set until whoever acts on the change clears it. */
  hasChanged = true;
  readonly #values: unknown[] = [];
  #at = 0;

  restart(): void {
    this.#at = 0;
  }

  note(value: unknown): void {
    const at = this.#at++;
    if (at < this.#values.length && Object.is(this.#values[at], value)) return;
    this.#values[at] = value;
    this.hasChanged = true;
  }

  /** As for the renderer, new numbers in the same array count once `needsUpdate` is set. */
  noteAttribute(attribute: Attribute | null | undefined): void {
    this.note(attribute);
    if (!attribute) return;
    const holder = (attribute as InterleavedBufferAttribute).data ?? attribute;
    this.note(holder.array);
    this.note(holder.version);
    this.note(holder.count);
  }
}

/** Copies a matrix's elements to that place, and gives whether they differ from what was there. */
export function copyIfChanged(elements: readonly number[], to: Float64Array, at: number): boolean {
  for (let k = 0; k < MATRIX; k++) {
    if (elements[k] === to[at + k] || Object.is(elements[k], to[at + k])) continue;
    for (; k < MATRIX; k++) to[at + k] = elements[k];
    return true;
  }
  return false;
}
