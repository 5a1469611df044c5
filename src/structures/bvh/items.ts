// The items that a tree is made of.

import { ArrayCall } from '../../arrays/call.ts';
import { readInput } from '../../arrays/forms.ts';
import type { ArrayArgument } from '../../arrays/pieces.ts';
import { Aabb } from '../../arrays/signatures.generated.ts';
import type { ArrayInput, IndexedTriangles } from '../../arrays/types.ts';
import { checkKeys } from '../../core/options.ts';
import { u32, vec3f, vec4f } from '../../layout/primitives.ts';
import type { Schema } from '../../layout/types.ts';
import type { ReadonlyAabb } from '../../math/types.ts';
import { TRIANGLE } from '../../operations/raycast/description.ts';
import { BOXES, SPHERES, TRIANGLES } from './offsets.ts';

export type Kind = typeof SPHERES | typeof BOXES | typeof TRIANGLES;

/** A build of this many stays within the 2 GiB that kernels can address. */
export const MOST_ITEMS = 2 ** 24;

/**
 * Triangles, boxes (6 floats each) or spheres (4 floats each), in any form of a `bulk` argument. Indices may have 8, 16 or
 * 32 bits. If there are none, or they are `null`, each three vertices are a triangle.
 */
export type BvhItems =
  | IndexedTriangles<Float32Array>
  | { readonly aabbs: ArrayInput<Float32Array, ReadonlyAabb> }
  | { readonly spheres: ArrayInput<Float32Array> };

export interface Items {
  readonly kind: Kind;
  readonly count: number;
  readonly input: ArrayArgument;
  /** How many of the input's elements make an item. */
  readonly elements: number;
  /** Throws if an index is out of range. It is left to the gathering, which may have a quicker way to know. */
  checkIndices(): void;
}

export const ITEM_KEYS = ['positions', 'indices', 'aabbs', 'spheres'] as const;

export function checkCount(operation: string, count: number): void {
  if (count > MOST_ITEMS)
    throw new RangeError(`${operation}: there are ${count} items; a tree holds at most ${MOST_ITEMS}`);
}

export function readItems(operation: string, source: BvhItems): Items {
  checkKeys(`${operation}: items`, source ?? null, ITEM_KEYS);
  const { positions, indices, aabbs, spheres } = source as Record<string, unknown>;
  function read(kind: Kind, name: string, type: Schema, value: unknown, elements = 1): Items {
    // A tree holds f32, as the GPU does, so it takes the same arrays.
    const call = new ArrayCall(
      'gpu',
      { name: operation, parameters: [{ name, type }], result: u32 },
      [value],
      undefined,
    );
    const input = readInput(call, type, value, `${operation}: ${name}`);
    if (input.count % elements !== 0)
      throw new RangeError(
        `${input.label} has ${input.count} vertices; without indices, it must have three for each triangle`,
      );
    checkCount(operation, input.count / elements);
    return { kind, count: input.count / elements, input, elements, checkIndices: () => void call.input(0) };
  }
  const found: Items[] = [];
  if (aabbs !== undefined) found.push(read(BOXES, 'aabbs', Aabb, aabbs));
  if (spheres !== undefined) found.push(read(SPHERES, 'spheres', vec4f, spheres));
  if (indices !== undefined && indices !== null)
    found.push(read(TRIANGLES, 'items', TRIANGLE, { positions, indices }));
  else if (positions !== undefined) found.push(read(TRIANGLES, 'positions', vec3f, positions, 3));
  if (found.length === 1) return found[0];
  throw new TypeError(
    `${operation}: items has the keys { ${Object.keys(source).join(', ')} }; it must have one of positions, aabbs and spheres`,
  );
}
