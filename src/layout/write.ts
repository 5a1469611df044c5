import { mustBe } from '../core/describe.ts';
import type { ReadonlyVec3 } from '../math/types.ts';
import { encode, isTypedArray } from './encode.ts';
import {
  type Bytes,
  checkFits,
  locate,
  offsetIn,
  type Path,
  type ReadOptions,
  type SchemaAt,
  formatPath,
  startOf,
  viewsOf,
  WHOLE,
} from './locate.ts';
import { endOfElements, placeBy } from './offsets.ts';
import type { Placed } from './placement.ts';
import { MAX_BYTES, type ValueOf } from './schema.ts';
import { releaseScratch, takeScratch } from './scratch.ts';
import type { ArraySchema, Schema } from './types.ts';

/** Where a value goes in its buffer, its layout rules, and the origin for camera-relative matrices. */
export interface WriteOptions extends ReadOptions {
  /**
   * The point to subtract from each `worldMat4x4f`, before it is narrowed to f32. Writing one without an origin throws,
   * so pass `[0, 0, 0]` to subtract nothing.
   */
  readonly origin?: ReadonlyVec3;
}

const WRITE_KEYS = ['offset', 'rules', 'origin'] as const;

/** The elements that a value gives to its runtime-sized array. A faulty value is left for `encode` to refuse. */
function countIn({ element, members }: Placed, value: unknown): number {
  if (element && element.width > 0 && isTypedArray(value)) return Math.floor(value.length / element.width);
  if (element) return Array.isArray(value) ? value.length : 0;
  const last = members[members.length - 1];
  return countIn(last.placed, (value as Record<string, unknown> | undefined)?.[last.name]);
}

function checkOrigin(root: Placed, origin: ReadonlyVec3): void {
  if (origin?.length !== 3 || !Number.isFinite(origin[0] + origin[1] + origin[2]))
    throw new TypeError(mustBe('origin', origin, '3 finite numbers'));
  if (!root.world) {
    throw new TypeError(
      `${formatPath(root, WHOLE)} has nothing to subtract an origin from; declare the matrices that it should move as worldMat4x4f`,
    );
  }
}

function write(schema: Schema, target: Bytes, path: Path, value: unknown, options?: WriteOptions): void {
  const base = offsetIn(options, WRITE_KEYS);
  const root = placeBy(schema, options?.rules);
  const views = viewsOf(target, 'target');
  const { placed, offset } = locate(root, path);
  const origin = options?.origin;
  if (origin !== undefined) checkOrigin(root, origin);
  else if (placed.world) {
    throw new TypeError(
      `${formatPath(root, path)} holds a worldMat4x4f, which needs the option origin; give [0, 0, 0] to subtract nothing`,
    );
  }
  const size = placed.runtimeSized ? endOfElements(placed, countIn(placed, value)) : placed.size;
  checkFits(root, path, target, base + offset, size);
  if (size > MAX_BYTES)
    throw new RangeError(`${formatPath(root, path)} takes ${size} bytes; the limit is 2^31 − 1`);
  const scratch = takeScratch(size);
  try {
    if (!placed.dense) scratch.halves.fill(0, 0, size >> 1);
    const fault = encode(placed, scratch, 0, value, origin);
    if (fault !== undefined) throw new TypeError(formatPath(root, path) + fault);
    scratch.copyTo(views, startOf(target) + base + offset, size);
  } finally {
    releaseScratch();
  }
}

/**
 * Writes a whole value into the bytes of a uniform or storage buffer: a struct, an array or any other schema. Its
 * padding becomes zero, and no object or array is made. If anything is wrong it throws, with the path of the field,
 * before a byte changes.
 *
 * Floats round to the nearest value, and overflow to infinity. Nothing outside the value's own bytes changes. No code
 * is generated, so it works under a content security policy without `unsafe-eval`. One write may take 2^31 − 1 bytes,
 * and up to 16 MiB of scratch memory is kept between writes.
 *
 * An array of structs is fastest when their fields are 32-bit scalars, and float vectors and matrices without padding.
 * Give the fields in the schema's order, as plain arrays or `Float32Array`s, and reuse your options. V8 boxes each
 * scalar field that is not a small integer, at 16 bytes each, but no part of an array.
 */
export function writeStruct<S extends Schema>(
  schema: S,
  target: Bytes,
  value: NoInfer<ValueOf<S>>,
  options?: WriteOptions,
): void {
  write(schema, target, WHOLE, value, options);
}

/** Like `writeStruct`, for one field: `'color'`, or a nested one such as `['lights', 2, 'color']`. */
export function writeField<S extends Schema, const P extends Path>(
  schema: S,
  target: Bytes,
  path: P,
  value: NoInfer<ValueOf<SchemaAt<S, P>>>,
  options?: WriteOptions,
): void {
  write(schema, target, path, value, options);
}

/** Like `writeStruct`, for one element of an array. */
export function writeElement<Element extends Schema>(
  schema: ArraySchema<Element>,
  target: Bytes,
  index: number,
  value: NoInfer<ValueOf<Element>>,
  options?: WriteOptions,
): void {
  write(schema, target, index, value, options);
}
