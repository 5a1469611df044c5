// Holds SIMD kernels to their plain loops.

import { mirrors } from 'twinmath/parity';
import { expect } from 'vitest';
import { mapOnCpu } from '../../../src/operations/map/cpu/call.ts';
import * as loops from '../../../src/operations/map/cpu/loops.generated.ts';

/** What `bulk` gives for that function where Wasm cannot run. */
export function plain(name: string, ...args: unknown[]): unknown {
  const { signature } = mirrors.find((mirror) => mirror.name === name)!;
  return mapOnCpu(signature, args, undefined, Reflect.get(loops, name));
}

/** Fails at the first item that differs by more than `tolerance`. NaN equals NaN, and −0 is not 0. */
export function expectSame(
  actual: ArrayLike<number>,
  expected: ArrayLike<number>,
  label = '',
  tolerance = 0,
): void {
  expect(actual.length, label).toBe(expected.length);
  for (let at = 0; at < expected.length; at++)
    if (!Object.is(actual[at], expected[at]) && !(Math.abs(actual[at] - expected[at]) < tolerance))
      expect(actual[at], `${label} at ${at}`).toBe(expected[at]);
}
