// The first pass of a write: it finds any fault in a value before a byte changes.

import { listFields, memberNamed } from './locate.ts';
import { describe } from './packed/values.ts';
import type { Placed } from './placement.ts';
import type { Scalar } from './primitives.ts';
import { typeName } from './schema.ts';

/** The rest of an error message, after the path of the value. The path grows as the checks return. */
type Fault = string | undefined;

function mustBe(value: unknown, wanted: string): string {
  return ` is ${value === undefined ? 'missing' : describe(value)}; it must be ${wanted}`;
}

function isScalar(scalar: Scalar | undefined, value: unknown): boolean {
  if (typeof value !== 'number') return false;
  return scalar === 'u32' ? value === value >>> 0 : scalar !== 'i32' || value === (value | 0);
}

function scalarFault(scalar: Scalar | undefined, value: unknown): string {
  if (scalar === 'u32') return mustBe(value, 'an integer from 0 to 2^32 − 1');
  return mustBe(value, scalar === 'i32' ? 'an integer from −2^31 to 2^31 − 1' : 'a number');
}

function checkNumbers(scalar: Scalar | undefined, values: ArrayLike<unknown>): Fault {
  for (let i = 0; i < values.length; i++)
    if (!isScalar(scalar, values[i])) return `[${i}]${scalarFault(scalar, values[i])}`;
  return undefined;
}

export function isTypedArray(value: unknown): value is ArrayLike<number> {
  return ArrayBuffer.isView(value) && 'length' in value;
}

function checkPrimitive(placed: Placed, value: unknown): Fault {
  const { scalar, width } = placed;
  if (width === 1) return isScalar(scalar, value) ? undefined : scalarFault(scalar, value);
  if ((Array.isArray(value) || isTypedArray(value)) && value.length === width)
    return checkNumbers(scalar, value);
  return mustBe(value, `${width} numbers, for a ${typeName(placed.schema)}`);
}

function checkArray(placed: Placed, value: unknown): Fault {
  const { count } = placed;
  const element = placed.element!;
  if (element.width > 0 && isTypedArray(value)) {
    const { width } = element;
    if (count > 0 ? value.length === count * width : value.length % width === 0)
      return checkNumbers(element.scalar, value);
    return mustBe(value, `${count > 0 ? count * width : `a multiple of ${width}`} numbers, tightly packed`);
  }
  if (!Array.isArray(value) || (count > 0 && value.length !== count))
    return mustBe(value, count > 0 ? `an array of length ${count}` : 'an array');
  for (let i = 0; i < value.length; i++) {
    const fault = element.members.length > 0 ? checkStruct(element, value[i]) : check(element, value[i]);
    if (fault !== undefined) return `[${i}]${fault}`;
  }
  return undefined;
}

/** Engines read an object's fields far faster in `for…in` than by name, so that is how both passes walk. */
function checkStruct(placed: Placed, value: unknown): Fault {
  if (typeof value !== 'object' || value === null) return mustBe(value, `an object; ${listFields(placed)}`);
  const fields = value as Record<string, unknown>;
  const { members } = placed;
  let seen = 0;
  for (const name in fields) {
    const member =
      seen < members.length && members[seen].name === name ? members[seen] : memberNamed(placed, name);
    if (member === undefined) return `.${name} is not a field; ${listFields(placed)}`;
    seen++;
    const field = fields[name];
    const { scalar, width } = member.placed;
    // The usual fields are settled here, without a call.
    if (width === 1) {
      if (isScalar(scalar, field)) continue;
    } else if (scalar === 'f32') {
      if (Array.isArray(field)) {
        let i = 0;
        if (field.length === width) while (i < width && typeof field[i] === 'number') i++;
        if (i === width) continue;
      } else if (field instanceof Float32Array && field.length === width) continue;
    }
    const fault = check(member.placed, field);
    if (fault !== undefined) return `.${name}${fault}`;
  }
  // The rest are missing, or are getters of a class.
  for (let i = 0; seen < members.length && i < members.length; i++) {
    const fault = check(members[i].placed, fields[members[i].name]);
    if (fault !== undefined) return `.${members[i].name}${fault}`;
  }
  return undefined;
}

export function check(placed: Placed, value: unknown): Fault {
  if (placed.width > 0) return checkPrimitive(placed, value);
  return placed.element ? checkArray(placed, value) : checkStruct(placed, value);
}
