// Tolerances for results that vary smoothly, or not at all.

import {
  type Allowance,
  boundsOf,
  checkReason,
  evenPrecisions,
  ruleOf,
  type Tolerance,
  type Verdict,
} from './tolerance.ts';

function checkWithin(
  expected: readonly number[],
  bounds: readonly number[],
  actual: ArrayLike<number>,
): Verdict {
  let index = 0;
  let worst = -1;
  for (let i = 0; i < expected.length; i++) {
    const share = Math.abs(actual[i] - expected[i]) / bounds[i];
    // An answer or a bound that is not a number is as wrong as can be.
    const rank = share >= 0 ? share : Infinity;
    if (rank > worst) {
      index = i;
      worst = rank;
    }
  }
  return {
    accepted: worst <= 1,
    error: Math.abs(actual[index] - expected[index]),
    bound: bounds[index],
    index,
  };
}

/** For floating-point results: each scalar is within k × the precision × the scale of the reference. */
export function floats(allowance: Allowance): Tolerance {
  return {
    rule: `error ≤ ${ruleOf(allowance)}`,
    reason: allowance.reason,
    precisionsOf: (type) => evenPrecisions(type, allowance.precision),
    judge(result) {
      const bounds = boundsOf(allowance, result);
      return { inBand: false, check: (actual) => checkWithin(result.values, bounds, actual) };
    },
  };
}

/**
 * For quaternions and other results whose sign the contract leaves free: the smaller of ‖a − b‖ and ‖a + b‖ is within
 * the bound.
 */
export function orientation(allowance: Allowance): Tolerance {
  return {
    rule: `min ‖a ± b‖ ≤ ${ruleOf(allowance)}`,
    reason: allowance.reason,
    precisionsOf: (type) => evenPrecisions(type, allowance.precision),
    signFree: [''],
    judge(result) {
      const bound = Math.max(...boundsOf(allowance, result));
      const check = (actual: ArrayLike<number>): Verdict => {
        const distance = (sign: number): number =>
          Math.hypot(...result.values.map((expected, i) => actual[i] - sign * expected));
        const error = Math.min(distance(1), distance(-1));
        // An infinite reference makes both infinite, and their ratio is then NaN.
        return { accepted: error / bound <= 1, error, bound, index: 0 };
      };
      return { inBand: false, check };
    },
  };
}

/** Compares for equality. A GPU may lose the sign of a zero or the payload of a NaN. */
export function checkEqual(expected: readonly number[], actual: ArrayLike<number>): Verdict {
  const index = expected.findIndex((value, i) => actual[i] !== value && !Object.is(actual[i], value));
  return index < 0
    ? { accepted: true, error: 0, bound: 0, index: 0 }
    : { accepted: false, error: Math.abs(actual[index] - expected[index]), bound: 0, index };
}

/**
 * For integers, hashes, and floats that are only moved or picked: the same value, apart from the sign of zero and the
 * payload of NaN.
 */
export function exact(reason: string): Tolerance {
  checkReason(reason, 'why the result is exact');
  return {
    rule: 'the same bits',
    reason,
    judge: ({ values }) => ({ inBand: false, check: (actual) => checkEqual(values, actual) }),
  };
}
