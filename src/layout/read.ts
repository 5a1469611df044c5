import { describe } from '../core/describe.ts';
import { halfToFloat } from '../math/half.ts';
import { isTypedArray } from './encode.ts';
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
import type { ReadValueOf } from './schema.ts';
import { type ArraySchema, type Schema, typeName } from './types.ts';

function loadScalar({ scalar }: Placed, view: DataView, at: number): number {
  if (scalar === 'f32') return view.getFloat32(at, true);
  if (scalar === 'f16') return halfToFloat(view.getUint16(at, true));
  return scalar === 'i32' ? view.getInt32(at, true) : view.getUint32(at, true);
}

const FLOATS = [NaN, NaN, NaN, NaN];

/** Floats have a store for each kind of array and skip `loadScalar`, or an engine would box every one. */
function loadNumbers(placed: Placed, view: DataView, at: number, out: unknown): unknown {
  const { scalar, rows, width, stride } = placed;
  const numbers = (out ?? (width > rows ? new Float32Array(width) : FLOATS.slice(0, width))) as
    | number[]
    | Float32Array;
  for (let i = 0; i < width; at += stride) {
    for (let row = 0; row < rows; row++, i++) {
      if (scalar !== 'f32') numbers[i] = loadScalar(placed, view, at + row * (scalar === 'f16' ? 2 : 4));
      else if (Array.isArray(numbers)) numbers[i] = view.getFloat32(at + 4 * row, true);
      else numbers[i] = view.getFloat32(at + 4 * row, true);
    }
  }
  return numbers;
}

/** A runtime-sized array takes every whole element before `end`, as `arrayLength` does. */
function load(placed: Placed, view: DataView, at: number, end: number, out: unknown): unknown {
  const { element, members, stride, width } = placed;
  if (width > 0) return width === 1 ? loadScalar(placed, view, at) : loadNumbers(placed, view, at, out);
  if (element) {
    const items = (out ?? []) as unknown[];
    const count = placed.count || Math.floor((end - at) / stride);
    for (let i = 0; i < count; i++, at += stride) {
      if (element.width !== 1) items[i] = load(element, view, at, end, items[i]);
      else if (element.scalar === 'f32') items[i] = view.getFloat32(at, true);
      else items[i] = loadScalar(element, view, at);
    }
    if (items.length > count) items.length = count;
    return items;
  }
  const fields = (out ?? {}) as Record<string, unknown>;
  for (let i = 0; i < members.length; i++) {
    const { name, offset, placed: field } = members[i];
    fields[name] = load(field, view, at + offset, end, field.width === 1 ? undefined : partOf(fields, name));
  }
  return fields;
}

/** A field may be named like something that every object inherits, such as `valueOf`. */
function partOf(fields: Record<string, unknown>, name: string): unknown {
  const part = fields[name];
  return typeof part === 'function' ? undefined : part;
}

/** The rest of an error message if `out` cannot hold the value. Parts that it lacks will be made. */
function checkOut(placed: Placed, out: unknown): string | undefined {
  const { element, members, width, scalar } = placed;
  if (out === undefined || width === 1) return undefined;
  if (element && Array.isArray(out)) {
    for (let i = 0; element.width !== 1 && i < out.length; i++) {
      const fault = checkOut(element, out[i]);
      if (fault !== undefined) return `[${i}]${fault}`;
    }
    return undefined;
  }
  if (members.length > 0 && typeof out === 'object' && out !== null) {
    for (let i = 0; i < members.length; i++) {
      const { name, placed: field } = members[i];
      const fault =
        field.width === 1 ? undefined : checkOut(field, partOf(out as Record<string, unknown>, name));
      if (fault !== undefined) return `.${name}${fault}`;
    }
    return undefined;
  }
  const exact = scalar === 'u32' ? Uint32Array : scalar === 'i32' ? Int32Array : Float32Array;
  const holds = Array.isArray(out) || out instanceof exact || out instanceof Float64Array;
  if (width > 0 && holds && (out as ArrayLike<number>).length === width) return undefined;
  const hint = element && isTypedArray(out) ? '; an array is read into a plain array' : '';
  return ` is ${describe(out)} in out, which cannot hold a ${typeName(placed.schema)}${hint}`;
}

const READ_KEYS = ['offset', 'rules'] as const;

function read(
  schema: Schema,
  source: Bytes,
  path: Path,
  options: ReadOptions | undefined,
  out: unknown,
): unknown {
  const base = offsetIn(options, READ_KEYS);
  const root = placeBy(schema, options?.rules);
  const { view } = viewsOf(source, 'source');
  const { placed, offset } = locate(root, path);
  checkFits(root, path, source, base + offset, placed.runtimeSized ? endOfElements(placed, 0) : placed.size);
  const fault = checkOut(placed, out);
  if (fault !== undefined) throw new TypeError(formatPath(root, path) + fault);
  const start = startOf(source);
  return load(placed, view, start + base + offset, start + source.byteLength, out);
}

/**
 * Reads a whole value. Vectors are plain arrays and matrices are `Float32Array`s without padding. Given an
 * earlier result as `out`, it fills that and makes no object or array.
 */
export function readStruct<S extends Schema>(
  schema: S,
  source: Bytes,
  options?: ReadOptions,
  out?: NoInfer<ReadValueOf<S>>,
): ReadValueOf<S> {
  return read(schema, source, WHOLE, options, out) as ReadValueOf<S>;
}

/** Like `readStruct`, for one field: `'color'`, or a nested one such as `['lights', 2, 'color']`. */
export function readField<S extends Schema, const P extends Path>(
  schema: S,
  source: Bytes,
  path: P & NoInfer<[SchemaAt<S, P>] extends [never] ? never : unknown>,
  options?: ReadOptions,
  out?: NoInfer<ReadValueOf<SchemaAt<S, P>>>,
): ReadValueOf<SchemaAt<S, P>> {
  return read(schema, source, path, options, out) as ReadValueOf<SchemaAt<S, P>>;
}

/** Like `readStruct`, for one element of an array. */
export function readElement<Element extends Schema>(
  schema: ArraySchema<Element>,
  source: Bytes,
  index: number,
  options?: ReadOptions,
  out?: NoInfer<ReadValueOf<Element>>,
): ReadValueOf<Element> {
  return read(schema, source, index, options, out) as ReadValueOf<Element>;
}
