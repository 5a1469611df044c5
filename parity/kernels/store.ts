// A binding in one dispatch, seen as lists of elements, whether it is a buffer or a texture.

import { packingOf } from '../../src/arrays/packing.ts';
import { checkScalar } from '../../src/arrays/values.ts';
import { mustBe } from '../../src/core/describe.ts';
import { checkWhole } from '../../src/core/options.ts';
import { didYouMean } from '../../src/core/spelling.ts';
import { isTypedArray } from '../../src/layout/encode.ts';
import { fieldsOf, type Schema } from '../../src/layout/types.ts';
import { valueOf } from '../runner/sample.ts';

/** Elements, scalar after scalar. One that is missing is poison in an input, and left alone in a result. */
export type Scalars = (number | undefined)[];

/** An array, the texels of a texture, or a lone value. A struct that holds arrays has a part for each field. */
export interface Part {
  /** Such as `visible` or `queue.items`. */
  readonly path: string;
  /** Of one element, with f32 for every float. */
  readonly type: Schema;
  readonly length: number;
  readonly isList: boolean;
  /** Whether it holds half floats, which may be flushed to zero far sooner. */
  readonly hasHalves: boolean;
  nameOf(element: number): string;
  /** The bits of the scalar with that index. */
  bitsOf(bytes: DataView, scalar: number): number;
  write(bytes: DataView, scalars: Scalars): void;
  poison(bytes: DataView, scalar: number, expected: number | undefined): void;
  read(bytes: DataView): number[];
  /** A stored value, without the rounding that its format forces on the way from `expected`. */
  unrounded?(stored: number, expected: number): number;
}

export interface Store {
  readonly byteLength: number;
  readonly parts: readonly Part[];
  /** A texture's format and size. */
  readonly image?: { readonly format: GPUTextureFormat; readonly size: [number, number, number] };
  /** The scalars of each part in a value of the user's. */
  flatten(value: unknown, label: string): Scalars[];
  /** The reverse, in the form of the value that the store was made for. */
  build(parts: readonly Scalars[]): unknown;
}

/** A NaN in f16. */
export const HALF_POISON = 0x7ead;

/** An array in an output that has room for `length` elements, all of which start as poison. */
export function poison(length: number): never[] {
  return Array.from({ length: checkWhole('poison: length', length, 1, 2 ** 24) });
}

/** Throws unless `value` is an object whose keys are all among `fields`. */
export function checkFields(label: string, value: unknown, fields: readonly string[]): void {
  if (typeof value !== 'object' || value === null || Array.isArray(value) || isTypedArray(value))
    throw new TypeError(mustBe(label, value, `{ ${fields.join(', ')} }`));
  const stray = Object.keys(value).find((key) => !fields.includes(key));
  if (stray !== undefined)
    throw new TypeError(
      `${label} has the unknown key ${JSON.stringify(stray)}; its keys are ${fields.join(', ')}.${didYouMean(stray, fields)}`,
    );
}

/** Appends the scalars of one value, any part of which may be missing. */
export function flattenElement(type: Schema, value: unknown, label: string, flat: Scalars): Scalars {
  if (value === undefined) for (let i = packingOf(type).width; i > 0; i--) flat.push(undefined);
  else if (type.kind === 'scalar') flat.push(checkScalar(type.scalar, value, label));
  else if (type.kind === 'struct') {
    checkFields(label, value, Object.keys(type.fields));
    for (const { name, type: field } of fieldsOf(type))
      flattenElement(field, Reflect.get(value as object, name), `${label}.${name}`, flat);
  } else {
    const length = type.kind === 'array' ? type.count : type.rows * type.columns;
    if (!(Array.isArray(value) || isTypedArray(value)) || value.length !== length)
      throw new TypeError(mustBe(label, value, `an array of length ${length}`));
    for (let i = 0; i < length; i++) {
      if (type.kind === 'array') flattenElement(type.element, value[i], `${label}[${i}]`, flat);
      else
        flat.push(value[i] === undefined ? undefined : checkScalar(type.scalar, value[i], `${label}[${i}]`));
    }
  }
  return flat;
}

/** The elements in a list. A typed array holds scalars, vectors or matrices tightly packed. */
export function lengthOf(type: Schema, list: unknown, label: string): number {
  if (list === undefined) return 0;
  if (Array.isArray(list)) return list.length;
  const { width } = packingOf(type);
  if (!('scalar' in type)) throw new TypeError(mustBe(label, list, 'a plain array'));
  if (isTypedArray(list) && list.length % width === 0) return list.length / width;
  throw new TypeError(
    mustBe(label, list, `an array of ${type.name}, or a typed array with ${width} numbers for each`),
  );
}

export function flattenList({ type, length }: Part, list: unknown, label: string): Scalars {
  const given = lengthOf(type, list, label);
  if (given > length)
    throw new RangeError(`${label} has ${given} elements; the binding has room for ${length}`);
  const { scalars, width } = packingOf(type);
  const flat: Scalars = isTypedArray(list)
    ? Array.from(list, (item, i) => checkScalar(scalars[0], item, `${label}[${i}]`))
    : [];
  for (let i = flat.length / width; i < length; i++)
    flattenElement(type, (list as unknown[] | undefined)?.[i], `${label}[${i}]`, flat);
  return flat;
}

/** The value of a part. A typed array stays one, in f64 if it holds floats, so that the reference rounds nothing. */
export function buildPart({ type, length, isList }: Part, flat: Scalars, given: unknown): unknown {
  const { scalars, width } = packingOf(type);
  if (isList && isTypedArray(given))
    return new (scalars[0] === 'f32' ? Float64Array : scalars[0] === 'i32' ? Int32Array : Uint32Array)(
      flat as number[],
    );
  const elements = Array.from({ length }, (_, i) => {
    const row = flat.slice(i * width, (i + 1) * width);
    return row.every((scalar) => scalar === undefined) ? undefined : valueOf(type, row as number[]);
  });
  return isList ? elements : elements[0];
}
