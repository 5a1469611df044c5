// The checks that every options object, and every count in one, goes through.

import { mustBe } from './describe.ts';
import { nearestSpelling } from './spelling.ts';

/** Whether it is an object that is read by its keys, and not an array or a GPUBuffer. A struct may have a `length`. */
export function isForm(value: unknown): value is Readonly<Record<string, unknown>> {
  return (
    typeof value === 'object' &&
    !!value &&
    (!('length' in value) || value.constructor === Object) &&
    !('mapAsync' in value)
  );
}

/**
 * Throws unless `options` is an object with no keys but `known`. A misspelt key would otherwise leave its
 * default in force without a word. `undefined` passes, since it stands for all the defaults.
 */
export function checkKeys<Options extends object>(
  label: string,
  options: Options | undefined,
  known: readonly KeyOf<Options>[],
): void {
  if (options === undefined) return;
  if (!isForm(options)) throw new TypeError(mustBe(label, options, `{ ${known.join(', ')} }`));
  for (const key in options) {
    if (!(known as readonly string[]).includes(key)) {
      const nearest = nearestSpelling(key, known);
      throw new TypeError(
        `${label} has the unknown key ${JSON.stringify(key)}; ${nearest ? `the nearest is "${nearest}",` : 'it must be one'} of ${known.join(', ')}`,
      );
    }
  }
}

/** A key of any member of a union. If the type names no keys, any string. */
type KeyOf<Options> =
  object extends Required<Options> ? string : Options extends unknown ? keyof Options & string : never;

/** Gives `value` if it is a whole number from `least` to `most`, and throws if it is not. */
export function checkWhole(label: string, value: unknown, least = 0, most = 2 ** 32 - 1): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= least && value <= most) return value;
  throw new RangeError(mustBe(label, value, `a whole number from ${least} to ${most}`));
}

/** Gives an option that is on or off, and throws if it is neither. It is off if it is left out. */
export function checkFlag(label: string, flag: unknown = false): boolean {
  if (typeof flag === 'boolean') return flag;
  throw new TypeError(mustBe(label, flag, 'a boolean'));
}

/** Whether it is an object of names and values, and not a list, a Map or the like. */
export function isRecord(value: unknown): boolean {
  return Object.prototype.toString.call(value) === '[object Object]';
}
