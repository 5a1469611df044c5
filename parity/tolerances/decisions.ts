// Tolerances for results that jump at a boundary.

import { mustBe } from '../../src/core/describe.ts';
import { primitiveOf, type Schema } from '../../src/layout/types.ts';
import { type Quantity, quantityOf } from './probe.ts';
import {
  type Allowance,
  boundsOf,
  checkTolerance,
  type Judge,
  ruleOf,
  type Tolerance,
  type Verdict,
} from './tolerance.ts';
import { checkEqual } from './values.ts';

export interface Boundary<Args extends readonly unknown[]> extends Allowance {
  /**
   * The distance from the boundary, in f64. The scale is that of this number, not of the result. It gets the function's
   * arguments, or for a kernel the bindings and the index of the reference's element.
   */
  readonly margin: (...args: Args) => number;
}

const F32: Schema = primitiveOf('f32');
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

/** A margin is costly, and few cases need theirs: only those that disagree, and those that the gates look at. */
class BandedJudge<Args extends readonly unknown[]> implements Judge {
  private readonly boundary: Boundary<Args>;
  private readonly result: Quantity;
  private readonly strict: Judge;
  private readonly mayDiffer: (actual: ArrayLike<number>) => boolean;
  private isNear: boolean | undefined;

  constructor(
    boundary: Boundary<Args>,
    result: Quantity,
    strict: Judge,
    mayDiffer: (actual: ArrayLike<number>) => boolean,
  ) {
    this.boundary = boundary;
    this.result = result;
    this.strict = strict;
    this.mayDiffer = mayDiffer;
  }

  private get near(): boolean {
    return (this.isNear ??= isInBand(this.boundary, this.result));
  }

  get inBand(): boolean {
    return this.near || this.strict.inBand;
  }

  get outcome(): string | undefined {
    return this.strict.outcome;
  }

  check(actual: ArrayLike<number>): Verdict {
    const verdict = this.strict.check(actual);
    return !verdict.accepted && this.mayDiffer(actual) && this.near ? EXCUSED : verdict;
  }
}

const allFinite = (actual: ArrayLike<number>): boolean => Array.from(actual).every(Number.isFinite);

/** Checks a boundary, and gives it in words. */
function exceptionOf<Args extends readonly unknown[]>(boundary: Boundary<Args>): string {
  const rule = ruleOf(boundary, 'margin');
  if (typeof boundary.margin !== 'function')
    throw new TypeError(mustBe("A tolerance's margin", boundary.margin, 'a function of the arguments'));
  return `unless |margin| ≤ ${rule}`;
}

function banded<Args extends readonly unknown[]>(
  rule: string,
  boundary: Boundary<Args>,
  mayDiffer: (expected: readonly number[]) => boolean,
): Tolerance<Args> {
  return {
    rule: `${rule} ${exceptionOf(boundary)}`,
    reason: boundary.reason,
    hasBoundary: true,
    judge(result) {
      const { values } = result;
      const strict: Judge = {
        inBand: false,
        outcome: values.join(),
        check: (actual) => checkEqual(values, actual),
      };
      return new BandedJudge(boundary, result, strict, (actual) => mayDiffer(values) && allFinite(actual));
    },
  };
}

/** For a boolean or another discrete result: it equals the reference, unless the margin is within rounding of zero. */
export function decision<Args extends readonly unknown[]>(boundary: Boundary<Args>): Tolerance<Args> {
  return banded('equal', boundary, () => true);
}

/**
 * For a conservative visibility test: what the reference keeps is always kept, and what it drops may be kept within
 * rounding of the boundary.
 */
export function culling<Args extends readonly unknown[]>(boundary: Boundary<Args>): Tolerance<Args> {
  return banded('nothing visible dropped, and nothing hidden kept', boundary, ([visible]) => visible === 0);
}

/** For floats that jump, as at a fallback or a wrap: `tolerance`, or anything finite next to the jump. */
export function exceptAtJump<Args extends readonly unknown[]>(
  boundary: Boundary<Args>,
  tolerance: Tolerance<Args>,
): Tolerance<Args> {
  checkTolerance('exceptAtJump: tolerance', tolerance);
  return {
    ...tolerance,
    rule: `${tolerance.rule}, ${exceptionOf(boundary)}`,
    reason: `${tolerance.reason} ${boundary.reason}`,
    hasBoundary: true,
    judge: (result) => new BandedJudge(boundary, result, tolerance.judge(result), allFinite),
  };
}
