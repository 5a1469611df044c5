// Typed arrays, and plain numbers, as streams.

import { mustBe } from '../core/describe.ts';
import { checkWhole, isForm } from '../core/options.ts';
import { type Schema, typeName } from '../layout/types.ts';
import { copyElements, type Places } from './copy.ts';
import { type ItemArray, packingOf } from './packing.ts';
import { countElements, isRagged, type Strided } from './strides.ts';
import { checkScalars, fillFrom, flattenValue, packNumbers } from './values.ts';

export interface ArrayStream extends Strided, Places {}

/** Whether it is in a Float64Array. */
export function isDoubles({ unit }: Strided): boolean {
  return unit === 2;
}

/** Whether it is in a Uint16Array. */
export function isShorts({ unit }: Strided): boolean {
  return unit === 0.5;
}

/** The name of a typed array's class. Unlike `instanceof`, it also knows an array from another realm. */
export function tagOf(value: unknown): string | undefined {
  return ArrayBuffer.isView(value) ? (value as ItemArray)[Symbol.toStringTag] : undefined;
}

/** A detached array looks empty, but its methods throw. */
export function checkAttached(items: ItemArray, label: string): void {
  try {
    if (items.length === 0) items.at(0);
  } catch {
    throw new TypeError(`${label} is detached: its buffer was transferred or unmapped`);
  }
}

/** All of an array that the library made. It overlaps nothing, so its buffer, which V8 makes on demand, is not asked for. */
export function ownStream(type: Schema, data: ItemArray, label = ''): ArrayStream {
  const { width } = packingOf(type);
  const count = Math.floor(data.length / width);
  return {
    label,
    type,
    data,
    offset: 0,
    memory: data,
    start: 0,
    unit: data.BYTES_PER_ELEMENT / 4,
    stride: width,
    width,
    count,
  };
}

type OtherArray = 'Float64Array' | 'Uint16Array' | 'Uint8Array';

export interface StreamRules {
  readonly written: boolean;
  /** The kinds of array that it may be, besides the one that its type needs. */
  readonly also?: readonly OtherArray[];
  /** Whether plain numbers keep all their digits. */
  readonly precise: boolean;
}

function packPlain(type: Schema, value: unknown, label: string, { precise }: StreamRules): ItemArray {
  const flat =
    Array.isArray(value) && (type.kind !== 'array' || typeof value[0] !== 'object')
      ? checkScalars(type, value, label)
      : flattenValue(type, value, label);
  return precise && packingOf(type).scalars.includes('f32')
    ? fillFrom(new Float64Array(flat.length), flat)
    : packNumbers(type, flat);
}

/** Throws unless `value`, which is not of the kind that its type needs, is of another that the rules allow. */
function checkOtherKind(value: unknown, label: string, needed: string, { also = [] }: StreamRules): void {
  const tag = tagOf(value);
  if (also.includes(tag as OtherArray)) return;
  const advice =
    tag === 'Float64Array' && needed === 'Float32Array' ? '. Subtract a nearby origin, then narrow it' : '';
  throw new TypeError(mustBe(label, value, `a ${[needed, ...also].join(' or a ')}${advice}`));
}

/** `value` is a typed array, an `Interleaved` view or, for an input, plain numbers. */
export function arrayStream(type: Schema, value: unknown, label: string, rules: StreamRules): ArrayStream {
  const { width, arrayType } = packingOf(type);
  const { written } = rules;
  const view = isForm(value) ? value : undefined;
  const given = view ? view.data : value;
  const tag = tagOf(given);
  const plain = !tag && !written && (!view || Array.isArray(given));
  if (!plain && tag !== arrayType.name) checkOtherKind(given ?? value, label, arrayType.name, rules);
  const data = plain ? packPlain(type, given, label, rules) : (given as ItemArray);
  checkAttached(data, label);
  const stride = view?.stride === undefined ? width : checkWhole(`${label}.stride`, view.stride, width);
  const offset =
    view?.offset === undefined ? 0 : checkWhole(`${label}.offset`, view.offset, 0, data.length || undefined);
  const length = Math.max(0, data.length - offset);
  if (!written && isRagged(length, stride, width)) {
    throw new RangeError(
      `${label} has length ${length}; it must be a multiple of ${stride}, the stride of a ${typeName(type)}`,
    );
  }
  const count = countElements(length, stride, width);
  const unit = data.BYTES_PER_ELEMENT / 4;
  return {
    label,
    type,
    data,
    offset,
    memory: plain ? data : data.buffer,
    start: data.byteOffset / 4 + offset * unit,
    unit,
    stride: count === 1 && !written ? 0 : stride,
    width,
    count,
  };
}

/** Copies `count` elements, from element `first` on, into `packed` with no gaps. */
export function gather(stream: ArrayStream, first: number, count: number, packed: ItemArray): void {
  const { data, offset, stride, width } = stream;
  const source = { data, offset: offset + first * stride, stride };
  copyElements(source, { data: packed, offset: 0, stride: width }, width, count);
}

/** The reverse of {@link gather}. What lies between the stream's elements is left alone. */
export function scatter(stream: ArrayStream, first: number, count: number, packed: ItemArray): void {
  const { data, offset, stride, width } = stream;
  const target = { data, offset: offset + first * stride, stride };
  copyElements({ data: packed, offset: 0, stride: width }, target, width, count);
}

/** The elements for a function: a stream for each parameter, and one for each field of its result. */
export interface Batch<In = ArrayStream> {
  readonly count: number;
  readonly inputs: readonly In[];
  readonly outputs: readonly ArrayStream[];
}
