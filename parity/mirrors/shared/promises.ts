// What a doc comment promises beyond closeness, such as a range or an exact end, which a bound cannot check.

import type { Sample } from '../../runner/sample.ts';
import type { Tolerance } from '../../tolerances/tolerance.ts';

/** `tolerance`, and also `promise`. `excess` gives how far each scalar of an answer is from keeping it, or 0. */
export function promising<Args extends readonly unknown[]>(
  promise: string,
  excess: (value: number, index: number, sample: Sample) => number,
  tolerance: Tolerance<Args>,
): Tolerance<Args> {
  return {
    ...tolerance,
    rule: `${tolerance.rule}, and ${promise}`,
    judge(result) {
      const judge = tolerance.judge(result);
      return {
        // A band is costly to find, so it is asked for only when it is needed.
        get inBand() {
          return judge.inBand;
        },
        outcome: judge.outcome,
        check(actual) {
          const errors = Array.from(actual, (value, i) => excess(value, i, result.sample));
          const index = errors.findIndex((error) => error > 0);
          return index < 0 ? judge.check(actual) : { accepted: false, error: errors[index], bound: 0, index };
        },
      };
    },
  };
}

/** `tolerance`, but with no error at all in a registration's `exactCases`. */
export function exactInExactCases<Args extends readonly unknown[]>(
  tolerance: Tolerance<Args>,
): Tolerance<Args> {
  return promising(
    'none in the exact cases',
    (value, i, { exact, expected }) => (exact ? Math.abs(value - expected[i]) : 0),
    tolerance,
  );
}
