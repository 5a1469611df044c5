// Where each part of a schema lies. Everything else in this folder reads these trees.

import { MAX_BYTES } from './schema.ts';
import { type Scalar, type Schema, type StructSchema, typeName, typeOfField } from './types.ts';

/**
 * A schema with its measurements in bytes. Every kind has every property, so that the writers see one shape
 * of object. A runtime-sized array is measured with one element.
 */
export interface Placed {
  readonly schema: Schema;
  readonly size: number;
  readonly align: number;
  /** From one element of an array, or one column of a matrix, to the next. */
  readonly stride: number;
  readonly scalar: Scalar | undefined;
  readonly rows: number;
  /** The scalars in a primitive, and 0 in an array or a struct. */
  readonly width: number;
  readonly element: Placed | undefined;
  /** The elements of a fixed array, and otherwise 0. */
  readonly count: number;
  readonly members: readonly Member[];
  readonly runtimeSized: boolean;
  /** Whether it is or contains a `worldMat4x4f`. */
  readonly world: boolean;
  /** Whether no byte of it is padding. */
  readonly dense: boolean;
  /** Whether it is a struct of nothing but 32-bit scalars and members with `plainFloats`. */
  readonly plain: boolean;
}

export interface Member {
  readonly name: string;
  readonly offset: number;
  readonly placed: Placed;
  /** The floats in a vector or matrix that is written just as it is given, and otherwise 0. */
  readonly plainFloats: number;
  next: Member | undefined;
}

export function roundUp(size: number, align: number): number {
  return Math.ceil(size / align) * align;
}

function placed(schema: Schema, size: number, align: number, parts: Partial<Placed>): Placed {
  if (size > MAX_BYTES)
    throw new RangeError(`${typeName(schema)} takes ${size} bytes; the limit is 2^31 − 1`);
  return {
    schema,
    size: size | 0,
    align: align | 0,
    stride: (parts.stride ?? 0) | 0,
    scalar: parts.scalar,
    rows: parts.rows ?? 0,
    width: parts.width ?? 0,
    element: parts.element,
    count: (parts.count ?? 0) | 0,
    members: parts.members ?? [],
    runtimeSized: parts.runtimeSized ?? false,
    world: parts.world ?? false,
    dense: parts.dense!,
    plain: parts.plain ?? false,
  };
}

function placeStruct(schema: StructSchema, std140: boolean): Placed {
  let end = 0;
  let structAlign = std140 ? 16 : 1;
  const members = Object.entries(schema.fields).map(([name, field]): Member => {
    const type = typeOfField(field);
    const inner = place(type, std140);
    const { size = inner.size, align = inner.align } = field.kind === 'attributed' ? field : {};
    const needs = `${typeName(type)}${std140 ? ' in std140' : ''} needs`;
    if (size < inner.size)
      throw new RangeError(`${schema.name}.${name} has size ${size}, but ${needs} ${inner.size}`);
    if (align < inner.align)
      throw new RangeError(`${schema.name}.${name} has alignment ${align}, but ${needs} ${inner.align}`);
    const offset = roundUp(end, align);
    end = offset + size;
    structAlign = Math.max(structAlign, align);
    const plain = inner.scalar === 'f32' && inner.width > 1 && inner.dense && !inner.world;
    return { name, offset: offset | 0, placed: inner, plainFloats: plain ? inner.width : 0, next: undefined };
  });
  members.forEach((member, i) => (member.next = members[i + 1]));
  const size = roundUp(end, structAlign);
  return placed(schema, size, structAlign, {
    members,
    plain: members.every(
      ({ plainFloats, placed: { width, size } }) => plainFloats > 0 || (width === 1 && size === 4),
    ),
    dense: size === members.reduce((sum, member) => sum + (member.placed.dense ? member.placed.size : 0), 0),
    runtimeSized: members.at(-1)!.placed.runtimeSized,
    world: members.some((member) => member.placed.world),
  });
}

function measure(schema: Schema, std140: boolean): Placed {
  if (schema.kind === 'struct') return placeStruct(schema, std140);
  // std140 differs in one way: it aligns structs, array elements and matrix columns to 16 bytes or more.
  const least = std140 ? 16 : 1;
  if (schema.kind === 'array') {
    const { count } = schema;
    const element = place(schema.element, std140);
    const align = Math.max(element.align, least);
    const stride = roundUp(element.size, align);
    const dense = element.dense && stride === element.size;
    const parts = { stride, element, count, runtimeSized: count === 0, world: element.world, dense };
    return placed(schema, stride * (count || 1), align, parts);
  }
  const { scalar, rows, columns, world } = schema;
  const bytes = scalar === 'f16' ? 2 : 4;
  const align = Math.max(bytes * (rows === 3 ? 4 : rows), columns > 1 ? least : 1);
  const dense = columns === 1 || align === rows * bytes;
  const parts = { stride: columns > 1 ? align : 0, scalar, rows, width: rows * columns, world, dense };
  return placed(schema, columns > 1 ? columns * align : rows * bytes, align, parts);
}

const byWgsl = /* @__PURE__ */ new WeakMap<Schema, Placed>();
const byStd140 = /* @__PURE__ */ new WeakMap<Schema, Placed>();

/** By WGSL's rules, which std430 shares, or by std140's. */
export function place(schema: Schema, std140 = false): Placed {
  const cache = std140 ? byStd140 : byWgsl;
  let result = cache.get(schema);
  if (!result) cache.set(schema, (result = measure(schema, std140)));
  return result;
}

/** What is left of a type once its arrays are taken off. */
export function innermost(type: Placed): Placed {
  return type.element ? innermost(type.element) : type;
}
