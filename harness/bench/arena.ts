import type { Arena } from 'twinmath/bulk';

/** A copy of the floats in the arena. */
export function copyInto(arena: Arena, floats: Float32Array): Float32Array {
  const copy = arena.float32(floats.length);
  copy.set(floats);
  return copy;
}
