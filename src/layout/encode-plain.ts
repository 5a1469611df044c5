// The fast path of a write, for 32-bit scalars and for float vectors and matrices without padding. Nothing
// here reports a fault: it gives up, and `encode` deals with the value.
//
// Each function sees one kind of array, since an engine slows an access down for every kind that it has
// met, and is unrolled, since the loops would cost a fifth of a whole write.

import type { Member, Placed } from './placement.ts';
import type { Scratch } from './scratch.ts';

function fromPlainArray(floats: Float32Array, at: number, values: unknown[], width: number): boolean {
  if (values.length !== width) return false;
  if (width > 4) {
    for (let i = 0; i < width; i++) {
      const value = values[i];
      if (typeof value !== 'number') return false;
      floats[at + i] = value;
    }
    return true;
  }
  const x = values[0];
  const y = values[1];
  if (typeof x !== 'number' || typeof y !== 'number') return false;
  floats[at] = x;
  floats[at + 1] = y;
  if (width === 2) return true;
  const z = values[2];
  if (typeof z !== 'number') return false;
  floats[at + 2] = z;
  if (width === 3) return true;
  const w = values[3];
  if (typeof w !== 'number') return false;
  floats[at + 3] = w;
  return true;
}

function fromFloat32Array(floats: Float32Array, at: number, values: Float32Array, width: number): boolean {
  if (values.length !== width) return false;
  if (width !== 16) {
    for (let i = 0; i < width; i++) floats[at + i] = values[i];
    return true;
  }
  floats[at] = values[0];
  floats[at + 1] = values[1];
  floats[at + 2] = values[2];
  floats[at + 3] = values[3];
  floats[at + 4] = values[4];
  floats[at + 5] = values[5];
  floats[at + 6] = values[6];
  floats[at + 7] = values[7];
  floats[at + 8] = values[8];
  floats[at + 9] = values[9];
  floats[at + 10] = values[10];
  floats[at + 11] = values[11];
  floats[at + 12] = values[12];
  floats[at + 13] = values[13];
  floats[at + 14] = values[14];
  floats[at + 15] = values[15];
  return true;
}

/** False if the field is not written. `at` counts floats. */
export function encodePlainFloats(floats: Float32Array, at: number, field: unknown, width: number): boolean {
  if (Array.isArray(field)) return fromPlainArray(floats, at, field, width);
  return field instanceof Float32Array && fromFloat32Array(floats, at, field, width);
}

/**
 * Writes the structs of an array that starts at byte `start`, from index `i` on, and returns the index at which
 * it gave up. Every member must be plain. An engine reads a field by its position in `for…in`, where reading it
 * by a name that varies would take a search.
 */
export function encodePlainStructs(
  struct: Placed,
  scratch: Scratch,
  start: number,
  values: unknown[],
  i: number,
): number {
  const { floats, words } = scratch;
  const first = struct.members[0];
  const step = struct.size >> 2;
  for (let base = (start >> 2) + i * step; i < values.length; i++, base = (base + step) | 0) {
    const fields = values[i] as Record<string, unknown>;
    let member: Member | undefined = first;
    for (const name in fields) {
      if (member === undefined || member.name !== name) return i;
      const field = fields[name];
      const at = (base + (member.offset >> 2)) | 0;
      if (member.plainFloats > 0) {
        if (!encodePlainFloats(floats, at, field, member.plainFloats)) return i;
      } else if (typeof field !== 'number') return i;
      else if (member.placed.scalar === 'f32') floats[at] = field;
      else if (field === (member.placed.scalar === 'u32' ? field >>> 0 : field | 0)) words[at] = field;
      else return i;
      member = member.next;
    }
    if (member !== undefined) return i;
  }
  return i;
}
