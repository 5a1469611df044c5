// Checks a value and stages its bytes, in one pass. No code is generated, so a content security policy that
// forbids `eval` changes nothing.

import { describe } from '../core/describe.ts';
import { floatToHalf } from '../math/half.ts';
import { packMat4IntoF32 } from '../math/large-world.ts';
import type { ReadonlyVec3 } from '../math/types.ts';
import { encodePlainFloats, encodePlainStructs } from './encode-plain.ts';
import { listFields, memberNamed } from './locate.ts';
import type { Placed } from './placement.ts';
import type { Scratch } from './scratch.ts';
import { describeScalar, type Scalar, typeName } from './types.ts';

/** The rest of an error message, after the path of the value. The path grows as the functions return. */
type Fault = string | undefined;
type Origin = ReadonlyVec3 | undefined;

export function isTypedArray(value: unknown): value is ArrayLike<number> {
  return ArrayBuffer.isView(value) && 'length' in value;
}

function faultOf(value: unknown, wanted: string): string {
  return ` is ${value === undefined ? 'missing' : describe(value)}; it must be ${wanted}`;
}

/** False if the type cannot hold the value. */
function encodeScalar(scalar: Scalar | undefined, scratch: Scratch, at: number, value: unknown): boolean {
  if (typeof value !== 'number') return false;
  if (scalar === 'f32') scratch.floats[at >> 2] = value;
  else if (scalar === 'f16') scratch.halves[at >> 1] = floatToHalf(value);
  else if (value === (scalar === 'u32' ? value >>> 0 : value | 0)) scratch.words[at >> 2] = value;
  else return false;
  return true;
}

/** One primitive, from `first` in a tightly packed list. */
function encodeNumbers(
  placed: Placed,
  scratch: Scratch,
  at: number,
  values: ArrayLike<unknown>,
  first: number,
  origin: Origin,
): Fault {
  const { scalar, rows, width, stride } = placed;
  const matrix = width === 16 && scalar === 'f32';
  if (matrix && values instanceof Float64Array) {
    packMat4IntoF32(scratch.floats, values, at >> 2, first, placed.world ? origin : undefined);
    return undefined;
  }
  const bytes = scalar === 'f16' ? 2 : 4;
  for (let i = first, column = at; i < first + width; column += stride) {
    for (let row = 0; row < rows; row++, i++)
      if (!encodeScalar(scalar, scratch, column + bytes * row, values[i]))
        return `[${i}]${faultOf(values[i], describeScalar(scalar))}`;
  }
  if (origin && placed.world) packMat4IntoF32(scratch.floats, values as number[], at >> 2, first, origin);
  return undefined;
}

function encodeArray(placed: Placed, scratch: Scratch, at: number, value: unknown, origin: Origin): Fault {
  const { count, stride } = placed;
  const element = placed.element!;
  const { width } = element;
  if ((width === 1 && Array.isArray(value)) || (width > 0 && isTypedArray(value))) {
    if (count > 0 ? value.length !== count * width : value.length % width !== 0)
      return faultOf(
        value,
        `${count > 0 ? count * width : `a multiple of ${width}`} numbers, tightly packed`,
      );
    for (let i = 0; i < value.length; i += width, at += stride) {
      const fault = encodeNumbers(element, scratch, at, value, i, origin);
      if (fault !== undefined) return fault;
    }
    return undefined;
  }
  if (!Array.isArray(value) || (count > 0 && value.length !== count))
    return faultOf(value, count > 0 ? `an array of length ${count}` : 'an array');
  for (let i = 0; i < value.length; i++) {
    if (element.plain && (i = encodePlainStructs(element, scratch, at, value, i)) === value.length) break;
    const fault = encode(element, scratch, at + i * stride, value[i], origin);
    if (fault !== undefined) return `[${i}]${fault}`;
  }
  return undefined;
}

function encodeStruct(
  placed: Placed,
  scratch: Scratch,
  start: number,
  value: unknown,
  origin: Origin,
): Fault {
  if (typeof value !== 'object' || value === null) return faultOf(value, `an object; ${listFields(placed)}`);
  const fields = value as Record<string, unknown>;
  const { members } = placed;
  let seen = 0;
  for (const name in fields) {
    const field = fields[name];
    const member =
      seen < members.length && members[seen].name === name ? members[seen] : memberNamed(placed, name);
    if (member === undefined) return `.${name} is not a field; ${listFields(placed)}`;
    seen++;
    const { plainFloats, placed: type } = member;
    const at = start + member.offset;
    if (plainFloats > 0 && encodePlainFloats(scratch.floats, at >> 2, field, plainFloats)) continue;
    if (type.width === 1 && encodeScalar(type.scalar, scratch, at, field)) continue;
    const fault = encode(type, scratch, at, field, origin);
    if (fault !== undefined) return `.${name}${fault}`;
  }
  // Any other fields are missing, or are getters of a class.
  for (let i = 0; seen < members.length && i < members.length; i++) {
    const { name, offset, placed: type } = members[i];
    const fault = encode(type, scratch, start + offset, fields[name], origin);
    if (fault !== undefined) return `.${name}${fault}`;
  }
  return undefined;
}

export function encode(placed: Placed, scratch: Scratch, at: number, value: unknown, origin: Origin): Fault {
  const { scalar, width } = placed;
  if (placed.element) return encodeArray(placed, scratch, at, value, origin);
  if (width === 0) return encodeStruct(placed, scratch, at, value, origin);
  if (width === 1)
    return encodeScalar(scalar, scratch, at, value) ? undefined : faultOf(value, describeScalar(scalar));
  if ((Array.isArray(value) || isTypedArray(value)) && value.length === width)
    return encodeNumbers(placed, scratch, at, value, 0, origin);
  return faultOf(value, `${width} numbers, for a ${typeName(placed.schema)}`);
}
