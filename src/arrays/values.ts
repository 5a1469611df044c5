import { mustBe } from '../core/describe.ts';
import { checkKeys } from '../core/options.ts';
import { describeScalar, fieldsOf, type Scalar, type Schema, type StructSchema } from '../layout/types.ts';
import { type ItemArray, packingOf, type WordArray } from './packing.ts';

function isList(value: unknown, length: number): value is ArrayLike<unknown> {
  return (Array.isArray(value) || ArrayBuffer.isView(value)) && (value as unknown[]).length === length;
}

function isScalar(scalar: Scalar, value: unknown): boolean {
  if (typeof value !== 'number') return scalar === 'bool' && typeof value === 'boolean';
  return scalar === 'f32' || value === (scalar === 'i32' ? value | 0 : value >>> 0);
}

/** `value` as a scalar of the given type. A bool becomes 0 or 1. */
export function checkScalar(scalar: Scalar, value: unknown, path: string): number {
  if (isScalar(scalar, value)) return Number(value);
  throw new TypeError(mustBe(path, value, describeScalar(scalar)));
}

/** Throws unless `items` are the scalars of elements of that type. A bool is left for a typed array to convert. */
export function checkScalars(type: Schema, items: ArrayLike<unknown>, path: string): ArrayLike<number> {
  const { scalars, width, arrayType } = packingOf(type);
  // Any number is a float, so floats need a closer look only from the first item that is not one.
  let i = 0;
  if (arrayType === Float32Array) while (i < items.length && typeof items[i] === 'number') i++;
  for (; i < items.length; i++)
    if (!isScalar(scalars[i % width], items[i])) checkScalar(scalars[i % width], items[i], `${path}[${i}]`);
  return items as ArrayLike<number>;
}

/**
 * A struct's fields, with those filled in that may be left out: a ray's range, which is then all that lies ahead.
 * Such a ray may have no other keys, since a misspelt `tMax` would otherwise be unbounded without a word.
 */
export function withDefaults(
  type: StructSchema,
  value: Readonly<Record<string, unknown>>,
  path: string,
): Readonly<Record<string, unknown>> {
  if (type.name !== 'Ray' || (value.tMin !== undefined && value.tMax !== undefined)) return value;
  const names = Object.keys(type.fields);
  // A user may have a struct of that name too.
  if (names.join() !== 'origin,direction,tMin,tMax') return value;
  checkKeys(path, value, names);
  const { origin, direction, tMin = 0, tMax = Infinity } = value;
  return { origin, direction, tMin, tMax };
}

/** Appends the scalars of one value, in the form that the math functions take, to `flat`. */
export function flattenValue(type: Schema, value: unknown, path: string, flat: number[] = []): number[] {
  if (type.kind === 'scalar') {
    flat.push(checkScalar(type.scalar, value, path));
  } else if (type.kind === 'struct') {
    if (typeof value !== 'object' || value === null) {
      throw new TypeError(mustBe(path, value, `a ${type.name}`));
    }
    const fields = withDefaults(type, value as Record<string, unknown>, path);
    for (const { name, type: field } of fieldsOf(type))
      flattenValue(field, fields[name], `${path}.${name}`, flat);
  } else {
    const { scalars, width } = packingOf(type);
    const length = type.kind === 'array' ? type.count : width;
    if (!isList(value, length)) throw new TypeError(mustBe(path, value, `an array of length ${length}`));
    for (let i = 0; i < length; i++) {
      const item = value[i];
      if (type.kind === 'array') flattenValue(type.element, item, `${path}[${i}]`, flat);
      else
        flat.push(isScalar(scalars[i], item) ? Number(item) : checkScalar(scalars[i], item, `${path}[${i}]`));
    }
  }
  return flat;
}

/** Copies plain numbers. `set` is ten times as slow on a list that V8 keeps boxed, as it does one that was spread. */
export function fillFrom<Items extends ItemArray>(items: Items, flat: ArrayLike<number>): Items {
  for (let i = 0; i < flat.length; i++) items[i] = flat[i];
  return items;
}

/** Elements of a type, given as plain numbers, in the typed array that holds them. */
export function packNumbers(type: Schema, flat: ArrayLike<number>): WordArray {
  const { scalars, width, mixed, arrayType } = packingOf(type);
  const words = fillFrom(new arrayType(flat.length), flat);
  if (mixed) {
    const floats = new Float32Array(words.buffer);
    for (let i = 0; i < flat.length; i++) if (scalars[i % width] === 'f32') floats[i] = flat[i];
  }
  return words;
}
