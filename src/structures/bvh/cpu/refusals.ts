// What to say of one shape or vector that could not be copied. These run only on the way to an error.

import { mustBe } from '../../../core/describe.ts';
import { copyNumbers, OTHER } from './single.ts';

export const BOX_FIELDS = ['min', 'max'] as const;
export const CAPSULE_FIELDS = ['a', 'b', 'radius'] as const;

function isVector(value: unknown): value is Iterable<number> {
  return copyNumbers(value, 3, new Float64Array(3), 0) !== OTHER;
}

/** As `mustBe`, but it shows a vector's numbers, since the fault is then in one of them. */
export function vectorMustBe(label: string, value: unknown, wanted: string): string {
  return isVector(value)
    ? `${label} is [${[...value].join(', ')}]; it must be ${wanted}`
    : mustBe(label, value, wanted);
}

/** If the shape has the first of these fields, throws for a field of the wrong kind, such as a three.js vector. */
export function checkFields(label: string, shape: unknown, names: readonly string[]): void {
  if (typeof shape !== 'object' || shape === null || !(names[0] in shape)) return;
  for (const name of names) {
    const value = (shape as Record<string, unknown>)[name];
    const [isRight, wanted] =
      name === 'radius'
        ? [typeof value === 'number', 'a number']
        : [isVector(value), 'an array of 3 numbers'];
    if (!isRight) throw new TypeError(mustBe(`${label}.${name}`, value, wanted));
  }
}
