import { mustBe } from '../core/describe.ts';
import { place, type Placed, roundUp } from './placement.ts';
import { checkSchema } from './schema.ts';
import { type Schema, type StructSchema, typeName } from './types.ts';
import { uniformFaults } from './uniform.ts';

/**
 * The layout rules of a buffer. `'storage'` and `'std430'` give the same bytes. So does `'uniform'`, which never pads:
 * it refuses a type that some devices would reject in a `var<uniform>`. `'std140'` is the layout of GLSL's uniform
 * blocks.
 *
 * | Case | `'storage'`, `'std430'` | `'uniform'` | `'std140'` |
 * | --- | --- | --- | --- |
 * | Offsets of `f32, mat2x2f, f32` | 0, 8, 24 | 0, 8, 24 | 0, 16, 48 |
 * | Offsets of `f32, struct { f32 }, f32` | 0, 4, 8 | throws | 0, 16, 32 |
 * | Stride of `array<f32, N>` | 4 | throws | 16 |
 */
export type Rules = 'storage' | 'uniform' | 'std140' | 'std430';

/** The memory layout of a type, as `layoutOf` gives it: its size, its alignment and its fields' offsets. */
export interface Layout<Name extends string = string> {
  /** The size in bytes. A runtime-sized array counts as one element, which makes this the least that can be bound. */
  readonly size: number;
  /** The alignment in bytes. */
  readonly align: number;
  /** The byte offset of each field of a struct, by name. */
  readonly offsets: Readonly<Record<Name, number>>;
  /** The bytes from one element of an array, or one column of a matrix, to the next. */
  readonly stride?: number;
}

const portable = /* @__PURE__ */ new WeakSet<Placed>();

export function placeBy(schema: Schema, rules: Rules = 'storage'): Placed {
  checkSchema(schema, 'schema');
  if (rules !== 'storage' && rules !== 'uniform' && rules !== 'std140' && rules !== 'std430')
    throw new TypeError(mustBe('rules', rules, "'storage', 'uniform', 'std140' or 'std430'"));
  const placed = place(schema, rules === 'std140');
  if (rules === 'uniform' && !portable.has(placed)) {
    const causes = uniformFaults(placed).map(({ cause }) => `\n  ${cause}`);
    if (causes.length > 0)
      throw new TypeError(`${typeName(schema)} is not a portable uniform:${causes.join('')}`);
    portable.add(placed);
  }
  return placed;
}

/** The memory layout of a schema: its size, alignment, field offsets and stride, in bytes. */
export function layoutOf<S extends Schema>(
  schema: S,
  rules?: Rules,
): Layout<S extends StructSchema<infer F> ? keyof F & string : never>;
export function layoutOf(schema: Schema, rules?: Rules): Layout {
  const { size, align, stride, members } = placeBy(schema, rules);
  const offsets = Object.fromEntries(members.map(({ name, offset }) => [name, offset]));
  return stride ? { size, align, offsets, stride } : { size, align, offsets };
}

/**
 * The bytes to bind when the schema's runtime-sized array has `count` elements. It is a multiple of 4 and at
 * least the layout's `size`, as WebGPU demands, so `arrayLength` can exceed a very small count.
 */
export function byteLengthOf(schema: Schema, count: number, rules?: Rules): number {
  const placed = placeBy(schema, rules);
  if (!placed.runtimeSized)
    throw new TypeError(`${typeName(schema)} has no runtime-sized array; its size is that of layoutOf`);
  if (!Number.isSafeInteger(count) || count < 0)
    throw new RangeError(mustBe('count', count, 'an integer, 0 or more'));
  return roundUp(Math.max(placed.size, endOfElements(placed, count)), 4);
}

/** Where `count` elements of a runtime-sized array end, from the start of the array or of its struct. */
export function endOfElements(placed: Placed, count: number): number {
  if (placed.element) return count * placed.stride;
  const last = placed.members[placed.members.length - 1];
  return last.offset + count * last.placed.stride;
}
