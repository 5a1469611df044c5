// Makes and checks the schemas of arrays and structs.

import { describe, mustBe } from '../core/describe.ts';
import {
  type ArraySchema,
  type Attributed,
  type Fields,
  type Primitive,
  type Schema,
  type StructSchema,
  typeName,
} from './types.ts';

/** How deep structs and arrays may nest. WGSL promises only 15 levels on every device. */
const MAX_NESTING = 64;
/** How many fields a struct may have. WGSL promises only 1,023 on every device. */
const MAX_FIELDS = 16_383;
/** The largest type, in bytes. */
export const MAX_BYTES = 2 ** 31 - 1;

/**
 * The TypeScript type of the value that a writer takes for a schema. An array of scalars, vectors or matrices may
 * also be one tightly packed typed array.
 */
export type ValueOf<S> =
  S extends Attributed<infer Type>
    ? ValueOf<Type>
    : S extends Primitive<infer Read>
      ? Read extends number
        ? number
        : ArrayLike<number>
      : S extends ArraySchema<infer Element>
        ? | readonly ValueOf<Element>[]
          | (Element extends Primitive ? ArrayBufferView & ArrayLike<number> : never)
        : S extends StructSchema<infer F>
          ? string extends keyof F
            ? object
            : { readonly [Name in keyof F]: ValueOf<F[Name]> }
          : never;

/** The TypeScript type of the value that a reader returns for a schema. */
export type ReadValueOf<S> =
  S extends Attributed<infer Type>
    ? ReadValueOf<Type>
    : S extends Primitive<infer Read>
      ? Read
      : S extends ArraySchema<infer Element>
        ? ReadValueOf<Element>[]
        : S extends StructSchema<infer F>
          ? string extends keyof F
            ? Record<string, unknown>
            : { -readonly [Name in keyof F]: ReadValueOf<F[Name]> }
          : never;

/** Whether it is a runtime-sized array, or a struct that ends in one. */
export function isRuntimeSized(schema: Schema): boolean {
  return schema.kind === 'struct' ? schema.runtimeSized : schema.kind === 'array' && schema.count === 0;
}

export function checkSchema(schema: Schema, what: string): void {
  const kind: string = schema?.kind;
  if (['scalar', 'vector', 'matrix', 'array', 'struct'].includes(kind)) return;
  throw new TypeError(
    kind === 'attributed'
      ? `${what} has a size or an alignment, which only a struct's field can have`
      : mustBe(what, schema, 'a schema, such as f32, array(…) or struct(…)'),
  );
}

function checkCount(count: number, what: string): void {
  if (!Number.isInteger(count) || count < 1 || count > MAX_BYTES)
    throw new RangeError(mustBe(what, count, 'an integer from 1 to 2^31 − 1'));
}

function checkName(name: string, what: string): void {
  if (typeof name !== 'string' || !/^(?!__|_$)[_\p{XID_Start}]\p{XID_Continue}*$/u.test(name))
    throw new TypeError(mustBe(what, name, 'a WGSL identifier'));
}

function depthAround(types: readonly Schema[], what: string): number {
  const depth = 1 + Math.max(...types.map((type) => ('scalar' in type ? 0 : type.depth)));
  if (depth > MAX_NESTING)
    throw new RangeError(`${what} nests deeper than the limit of ${MAX_NESTING} levels`);
  return depth;
}

/**
 * The schema of a WGSL array of `count` elements. Without a count it is runtime-sized, and has as many as the buffer
 * holds.
 */
export function array<Element extends Schema>(element: Element, count?: number): ArraySchema<Element> {
  checkSchema(element, "an array's element");
  if (count !== undefined) checkCount(count, "an array's count");
  if (isRuntimeSized(element))
    throw new TypeError(`${typeName(element)} has no fixed size, so it cannot be an array's element`);
  return Object.freeze({
    kind: 'array',
    element,
    count: count ?? 0,
    depth: depthAround([element], 'an array'),
  });
}

/**
 * The schema of a WGSL struct, for a uniform or storage buffer. Its fields lie in the order given, with the padding
 * that WGSL demands.
 *
 * It may have 16,383 fields and take 2^31 − 1 bytes, and structs and arrays may nest 64 deep. WGSL promises only 1,023
 * fields and 15 levels on every device.
 */
export function struct<F extends Fields>(name: string, fields: F): StructSchema<F> {
  checkName(name, "a struct's name");
  if (typeof fields !== 'object' || fields === null)
    throw new TypeError(`the fields of ${name} are ${describe(fields)}; they must be an object of schemas`);
  const entries = Object.entries(fields);
  if (entries.length === 0 || entries.length > MAX_FIELDS)
    throw new RangeError(`${name} has ${entries.length} fields; it must have from 1 to ${MAX_FIELDS}`);
  const types = entries.map(([key, field], i) => {
    checkName(key, `a field name of ${name}`);
    const type = field?.kind === 'attributed' ? field.type : field;
    checkSchema(type, `${name}.${key}`);
    if (isRuntimeSized(type) && (type.kind === 'struct' || i < entries.length - 1)) {
      throw new TypeError(
        `${name}.${key} has no fixed size; only the last field of the outermost struct may be a runtime-sized array`,
      );
    }
    return type;
  });
  const depth = depthAround(types, name);
  const runtimeSized = isRuntimeSized(types[types.length - 1]);
  return Object.freeze({ kind: 'struct', name, fields: Object.freeze({ ...fields }), runtimeSized, depth });
}

function attributed<Type extends Schema>(field: Type | Attributed<Type>): Attributed<Type> {
  if (field?.kind === 'attributed') return field;
  checkSchema(field, 'the field');
  return { kind: 'attributed', type: field };
}

/** A field that takes up `bytes`, like WGSL's `@size`. */
export function sized<Type extends Schema>(bytes: number, field: Type | Attributed<Type>): Attributed<Type> {
  checkCount(bytes, 'a size');
  const inner = attributed(field);
  if (isRuntimeSized(inner.type)) throw new TypeError(`${typeName(inner.type)} cannot be given a fixed size`);
  return Object.freeze({ ...inner, size: bytes });
}

/** A field that starts at a multiple of `bytes`, like WGSL's `@align`. */
export function aligned<Type extends Schema>(
  bytes: number,
  field: Type | Attributed<Type>,
): Attributed<Type> {
  checkCount(bytes, 'an alignment');
  if (bytes & (bytes - 1)) throw new RangeError(`an alignment is ${bytes}; it must be a power of two`);
  return Object.freeze({ ...attributed(field), align: bytes });
}
