// What the registrations of the `Equals` functions share.

import * as tolerances from '../../tolerances/index.ts';
import * as scales from '../../tolerances/scales.ts';
import type { Tolerance } from '../../tolerances/tolerance.ts';

/** The largest difference between two lists of numbers: absolute below 1 and relative above. */
export function largestGap(a: Iterable<number>, b: ArrayLike<number>): number {
  return Math.max(...Array.from(a, (x, i) => Math.abs(x - b[i]) / Math.max(1, Math.abs(x), Math.abs(b[i]))));
}

/** For a function that compares the `gap` between two values with a tolerance. */
export function equality<Value>(gap: (a: Value, b: Value) => number): Tolerance<[Value, Value, number?]> {
  return tolerances.decision({
    margin: (a, b, tolerance = 0) => gap(a, b) - tolerance,
    k: 2,
    scale: scales.inputs('tolerance'),
    reason: 'The difference and the allowed difference each round once.',
  });
}
