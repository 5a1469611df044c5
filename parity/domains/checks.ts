// A domain that draws NaN, or the same value every time by mistake, would let a wrong mirror pass.

import { describe, mustBe } from '../../src/core/describe.ts';
import { Random } from '../runner/random.ts';

function refuse(name: string, low: unknown, high: unknown, wanted: string): never {
  throw new RangeError(`${name}: the range is ${describe(low)} to ${describe(high)}; it must ${wanted}`);
}

export function checkRange(name: string, low: number, high: number): void {
  // A function that makes a domain gets a Random if it is used as one.
  if ((low as unknown) instanceof Random)
    throw new TypeError(`${name} makes a domain, so it must be called, as in ${name}(low, high)`);
  if (!(Number.isFinite(low) && Number.isFinite(high) && low <= high && high - low < Infinity))
    refuse(name, low, high, 'be two finite numbers, the lower first');
}

export function checkIntegers(name: string, low: number, high: number): void {
  checkRange(name, low, high);
  if (!Number.isInteger(low) || !Number.isInteger(high)) refuse(name, low, high, 'be two whole numbers');
}

export function checkMagnitudes(name: string, low: number, high: number): void {
  checkRange(name, low, high);
  if (!(low > 0 && high / low < Infinity))
    refuse(
      name,
      low,
      high,
      'lie above 0, since it is one of magnitudes. For an even spread, use domains.between',
    );
}

/** Throws unless there are `least` or more, and each is a function. */
export function checkDraws(name: string, draws: readonly unknown[], least: number): void {
  for (let i = 0; i < Math.max(least, draws.length); i++)
    if (typeof draws[i] !== 'function')
      throw new TypeError(mustBe(`${name}: argument ${i + 1}`, draws[i], 'a function that draws a value'));
}
