import { packingOf } from '../../src/arrays/packing.ts';
import { describe, mustBe } from '../../src/core/describe.ts';
import { checkKeys } from '../../src/core/options.ts';
import type { Schema } from '../../src/layout/types.ts';
import { F16, F32 } from '../sides/worst-case/formats.ts';
import type { Quantity } from './probe.ts';
import type { Scale } from './scales.ts';

/** How one answer compares with the reference. */
export interface Verdict {
  readonly accepted: boolean;
  /** Of the scalar that is furthest out, relative to its bound. */
  readonly error: number;
  readonly bound: number;
  /** That scalar's index in the result. */
  readonly index: number;
  /** A decision went the other way inside its band, so whatever depends on it says nothing. */
  readonly excused?: boolean;
}

/** A tolerance, applied to one sample. */
export interface Judge {
  /** Whether the sample lies within rounding of a decision's boundary. It may be worked out when first read. */
  readonly inBand: boolean;
  /** Which way its decision went, if there is one. */
  readonly outcome?: string;
  check(actual: ArrayLike<number>): Verdict;
}

/** A rule for how closely a shader's result must agree with its reference. `tolerances` makes them. */
export interface Tolerance<Args extends readonly unknown[] = readonly unknown[]> {
  /** The rule, for reports. */
  readonly rule: string;
  /** Where the error comes from, for reports. */
  readonly reason: string;
  /** The fields (or '' for the whole result) whose sign the contract leaves free. */
  readonly signFree?: readonly string[];
  /** Whether it lets an answer differ near a boundary that the user describes, which no scale can stand in for. */
  readonly hasBoundary?: boolean;
  /** The tolerance of each field, if it has one for each. A kernel's output may be judged a field at a time. */
  readonly byField?: Readonly<Record<string, Tolerance<Args>>>;
  /** The precision of each scalar of a result of that type, if any may be coarser than f32's. */
  precisionsOf?(type: Schema): readonly number[];
  /** Applies the rule to the reference's result for one case. */
  judge(result: Quantity): Judge;
  /** Never set. It ties a margin's parameters to the function's. */
  readonly accepts?: (...args: Args) => void;
}

/** What every inexact tolerance states. */
export interface Allowance {
  /** The bound, in units of the precision × the scale. It is roughly how many roundings to allow, and at most 64. */
  readonly k: number;
  /** The size that the error is relative to: one of `scales`. */
  readonly scale: Scale;
  /**
   * The unit of error: `2 ** -23` by default, `2 ** -10` for f16, and `2 ** -11` for the built-in sine. The largest
   * allowed is `2 ** -7`, for the sine in f16. In a function that uses f16, a bound with a precision also allows a
   * result below 2^-14 to be flushed to zero.
   *
   * The gates scale a result by 1 + 2^-12 to see that it is rejected. With a precision, they use its square root instead,
   * rounded down to a power of two.
   */
  readonly precision?: number;
  /** Where the error comes from. */
  readonly reason: string;
}

export const MAX_K = 64;

export const F32_PRECISION = 2 ** -23;
/** That of the built-in sine in f16, which is the loosest absolute bound that WGSL gives. */
const COARSEST_PRECISION = 2 ** -7;

/** A precision as it is usually written. */
export function formatPower(value: number): string {
  return Number.isInteger(Math.log2(value)) ? `2^${Math.log2(value)}` : String(value);
}

export function checkTolerance(label: string, tolerance: Pick<Tolerance, 'judge'>): void {
  if (typeof tolerance?.judge !== 'function')
    throw new TypeError(mustBe(label, tolerance, 'one of `tolerances`'));
}

export function checkReason(reason: unknown, wanted: string): void {
  if (typeof reason !== 'string' || !reason.trim())
    throw new TypeError(`A tolerance has no reason; it must say ${wanted}`);
}

/** Checks an allowance, which may also have the keys in `more`, and gives it in words. */
export function ruleOf(allowance: Allowance, ...more: string[]): string {
  checkKeys<object>('A tolerance', allowance ?? null, ['k', 'scale', 'precision', 'reason', ...more]);
  const { k, scale, precision = F32_PRECISION, reason } = allowance;
  if (typeof k !== 'number' || !(k > 0 && k <= MAX_K))
    throw new RangeError(`A tolerance has k = ${describe(k)}; it must be above 0 and at most ${MAX_K}`);
  if (typeof scale?.of !== 'function')
    throw new TypeError('A tolerance has no scale; it must name one of `scales`');
  if (typeof precision !== 'number' || !(precision >= F32_PRECISION && precision <= COARSEST_PRECISION))
    throw new RangeError(mustBe("A tolerance's precision", precision, 'from 2 ** -23 to 2 ** -7'));
  checkReason(reason, 'where the error comes from');
  return `${k} × ${formatPower(precision)} × ${scale.name}`;
}

export function boundsOf({ k, scale, precision = F32_PRECISION }: Allowance, quantity: Quantity): number[] {
  // A GPU may flush anything below the smallest normal float to zero.
  const { smallestNormal } = quantity.signature.declared && precision > F32_PRECISION ? F16 : F32;
  return scale.of(quantity).map((size) => k * precision * size + smallestNormal);
}

/** The same precision for each scalar of a type. */
export function evenPrecisions(type: Schema, precision = F32_PRECISION): number[] {
  return Array<number>(packingOf(type).width).fill(precision);
}

/** The error as a share of its bound. Anything rejected is beyond anything accepted. */
export function severity({ accepted, error, bound }: Verdict): number {
  if (accepted) return bound > 0 ? Math.min(error / bound, 1) : 0;
  return error / bound > 1 ? error / bound : Infinity;
}

export function worstOf(verdicts: readonly Verdict[]): Verdict {
  return verdicts.reduce((worst, verdict) => (severity(verdict) > severity(worst) ? verdict : worst));
}
