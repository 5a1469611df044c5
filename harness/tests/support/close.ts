import { expect } from 'vitest';

/** Every number in a value, with a boolean as 0 or 1. */
export function numbersIn(value: unknown): number[] {
  if (typeof value !== 'object' || value === null) return [Number(value)];
  return Object.values(value).flatMap(numbersIn);
}

/** Expects each number to be within `tolerance` of its twin: absolute below 1 and relative above. */
export function expectClose(actual: unknown, expected: unknown, tolerance = 1e-6): void {
  const got = numbersIn(actual);
  const wanted = numbersIn(expected);
  const close =
    got.length === wanted.length &&
    wanted.every(
      (value, i) => got[i] === value || Math.abs(got[i] - value) <= tolerance * Math.max(1, Math.abs(value)),
    );
  expect(close, close ? '' : `[${got.join(', ')}] is not within ${tolerance} of [${wanted.join(', ')}]`).toBe(
    true,
  );
}
