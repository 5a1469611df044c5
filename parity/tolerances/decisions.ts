// Tolerances for results that jump at a boundary.

import type { Shape } from '../../src/layout/packed/shape.ts';
import { type Quantity, quantityOf } from './probe.ts';
import { type Allowance, boundsOf, ruleOf, type Tolerance, type Verdict } from './tolerance.ts';
import { checkEqual } from './values.ts';

export interface Boundary<Args extends readonly unknown[]> extends Allowance {
  /** The distance from the boundary, in f64. The scale is that of this number, not of the result. */
  readonly margin: (...args: Args) => number;
}

const F32: Shape = { kind: 'scalar', scalar: 'f32' };
const EXCUSED: Verdict = { accepted: true, error: 0, bound: 0, index: 0, excused: true };

function isInBand<Args extends readonly unknown[]>(
  boundary: Boundary<Args>,
  { signature, sample }: Quantity,
): boolean {
  if (sample.exact) return false;
  const compute = (args: readonly unknown[]): number[] => [boundary.margin(...(args as Args))];
  const margin = quantityOf(signature, sample, F32, compute(sample.args), compute);
  return Number.isFinite(margin.values[0]) && Math.abs(margin.values[0]) <= boundsOf(boundary, margin)[0];
}

function banded<Args extends readonly unknown[]>(
  rule: string,
  boundary: Boundary<Args>,
  mayDiffer: (expected: readonly number[]) => boolean,
): Tolerance<Args> {
  return {
    rule: `${rule} unless |margin| ≤ ${ruleOf(boundary)}`,
    reason: boundary.reason,
    judge(result) {
      const inBand = isInBand(boundary, result);
      const check = (actual: ArrayLike<number>): Verdict => {
        const verdict = checkEqual(result.values, actual);
        return !verdict.accepted && inBand && mayDiffer(result.values) ? EXCUSED : verdict;
      };
      return { inBand, outcome: result.values.join(), check };
    },
  };
}

/** Equal, unless the margin is within rounding of zero. */
export function decision<Args extends readonly unknown[]>(boundary: Boundary<Args>): Tolerance<Args> {
  return banded('equal', boundary, () => true);
}

/** What the reference keeps is always kept. What it drops may be kept within rounding of the boundary. */
export function culling<Args extends readonly unknown[]>(boundary: Boundary<Args>): Tolerance<Args> {
  return banded('nothing visible dropped, and nothing hidden kept', boundary, ([visible]) => visible === 0);
}

/** For floats that jump, as at a fallback or a wrap: `tolerance`, or anything finite next to the jump. */
export function exceptAtJump<Args extends readonly unknown[]>(
  boundary: Boundary<Args>,
  tolerance: Tolerance<Args>,
): Tolerance<Args> {
  return {
    ...tolerance,
    rule: `${tolerance.rule}, unless |margin| ≤ ${ruleOf(boundary)}`,
    reason: `${tolerance.reason} ${boundary.reason}`,
    judge(result) {
      const judge = tolerance.judge(result);
      const inBand = isInBand(boundary, result);
      const check = (actual: ArrayLike<number>): Verdict => {
        const verdict = judge.check(actual);
        return !verdict.accepted && inBand && Array.from(actual).every(Number.isFinite) ? EXCUSED : verdict;
      };
      return { ...judge, inBand: inBand || judge.inBand, check };
    },
  };
}
