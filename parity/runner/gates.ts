// Checks that a registration is able to fail. The gates draw their own cases from a fixed seed, so that
// their verdict belongs to the registration, whatever a run's seed and number of cases.

import { packingOf } from '../../src/arrays/packing.ts';
import type { Scalar } from '../../src/layout/types.ts';
import { F32_MAX } from '../../src/math/index.ts';
import { type Case, casesOf } from './cases.ts';
import type { Mirror } from './mirror.ts';
import { scalarsInto, spansOf } from './sample.ts';
import { evenPrecisions, formatPower } from '../tolerances/tolerance.ts';

export const GATE_SEED = 1;
/** Wrong answers are tried on this many cases. */
const SPOILED_CASES = 256;
/** Shares of the domain are counted over this many, unless the first few leave no doubt. */
const COUNTED_CASES = 4096;
const MAX_BAND_SHARE = 0.01;
/** The outcomes of a decision other than the commonest must have this share of the cases between them. */
const MIN_RARE_SHARE = 0.01;
/**
 * The share of cases in which a gross error must be rejected. Inputs too ill-conditioned for any bound to
 * reject one belong in a registration's `edges`, which are run but not counted here.
 */
export const MUST_REJECT = 3 / 4;

interface WrongAnswer {
  readonly name: string;
  /** Of the cases where it differs from the right answer, the share in which it must be rejected. */
  readonly mustReject: number;
  /** `other` is the right answer to another case. */
  spoil(right: readonly number[], other: readonly number[]): readonly number[];
}

function asScalar(value: number, scalar: Scalar): number {
  if (scalar === 'f32') return value;
  return scalar === 'i32' ? Math.round(value) | 0 : Math.round(value) >>> 0;
}

/** An error that spoils half the digits of a precision: 2^-12 for f32, and 2^-5 for f16. */
function nudgeOf(precision: number): number {
  return 2 ** Math.floor(Math.log2(precision) / 2);
}

function wrongAnswers(
  scalars: readonly Scalar[],
  nudges: readonly number[],
  signFree: boolean,
): WrongAnswer[] {
  const each = (
    name: string,
    mustReject: number,
    change: (value: number, scalar: Scalar, i: number) => number,
  ) => ({
    name,
    mustReject,
    spoil: (right: readonly number[]) => right.map((value, i) => change(value, scalars[i], i)),
  });
  const answers: WrongAnswer[] = [
    each('zeroed', MUST_REJECT, () => 0),
    each(`scaled by 1 + ${formatPower(Math.max(...nudges))}`, 0.5, (value, scalar, i) =>
      asScalar(value * (1 + nudges[i]), scalar),
    ),
    each('off by one', MUST_REJECT, (value, scalar) =>
      /^[ui]32/.test(scalar) ? asScalar(value + 1, scalar) : value,
    ),
    each('made NaN', 0.95, (value, scalar) => (scalar === 'f32' ? NaN : value)),
    { name: 'taken from another case', mustReject: MUST_REJECT, spoil: (_, other) => other },
  ];
  if (!signFree)
    answers.push(
      each('negated', MUST_REJECT, (value, scalar) =>
        scalar === 'bool' ? 1 - value : asScalar(-value, scalar),
      ),
    );
  if (scalars.length === 1) return answers;
  answers.push({ name: 'swapped', mustReject: 0.5, spoil: ([a, b, ...rest]) => [b, a, ...rest] });
  // A bound that suits the largest scalar, such as a translation, can leave the others unchecked.
  scalars.forEach((scalar, i) => {
    if (scalar !== 'f32') return;
    const spoil = (right: readonly number[]): number[] =>
      right.with(i, Math.abs(right[i]) < F32_MAX ? right[i] * (1 + nudges[i]) : right[i]);
    answers.push({
      name: `with scalar ${i} scaled by 1 + ${formatPower(nudges[i])}`,
      mustReject: 0.25,
      spoil,
    });
  });
  return answers;
}

export function same(a: readonly number[], b: readonly number[]): boolean {
  return a.every((value, i) => value === b[i] || Object.is(value, b[i]));
}

function acceptedWrongAnswers(
  { signature, tolerance }: Pick<Mirror, 'signature' | 'tolerance'>,
  cases: readonly Case[],
): string[] {
  const nudges = (tolerance.precisionsOf?.(signature.result) ?? evenPrecisions(signature.result)).map(
    nudgeOf,
  );
  return spansOf(signature.result).flatMap((field) => {
    const { start, end } = field;
    const { scalars, width } = packingOf(field.type);
    const rights = cases.map(({ sample }) => sample.expected.slice(start, end));
    const problems = wrongAnswers(
      scalars,
      nudges.slice(start, end),
      !!tolerance.signFree?.includes(field.name),
    ).flatMap((answer) => {
      let tried = 0;
      let accepted = 0;
      cases.forEach(({ sample, judge }, i) => {
        const wrong = answer.spoil(rights[i], rights[(i + 1) % cases.length]);
        if (same(wrong, rights[i])) return;
        tried++;
        if (judge.check(sample.expected.toSpliced(start, width, ...wrong)).accepted) accepted++;
      });
      return tried - accepted >= tried * answer.mustReject
        ? []
        : `The tolerance is too wide: it accepts ${field.name || 'the result'} ${answer.name} in ${accepted} of ${tried} cases.`;
    });
    return problems.slice(0, 3);
  });
}

function changedArguments({ signature }: Pick<Mirror, 'signature'>, cases: readonly Case[]): string[] {
  return signature.parameters.flatMap(({ name, type }, i) => {
    const flat: number[] = [];
    const changed = cases.some(
      ({ sample }) => scalarsInto(flat, type, sample.args[i]) && !same(flat, sample.inputs[i]),
    );
    return changed ? `The reference changes its argument ${name}; it must work on a copy.` : [];
  });
}

function* randomCases(mirror: Mirror): Generator<Case> {
  for (const cases of casesOf(
    { ...mirror, edges: undefined, cases: {}, exactCases: {} },
    GATE_SEED,
    COUNTED_CASES,
    SPOILED_CASES,
  ))
    for (let i = 0; i < cases.batch.count; i++) yield cases.at(i);
}

/** What is wrong with a tolerance, on cases of which any first few are a fair sample. */
export function checkCases(mirror: Pick<Mirror, 'signature' | 'tolerance'>, cases: Iterable<Case>): string[] {
  const few: Case[] = [];
  const outcomes = new Map<string | undefined, number>();
  let count = 0;
  let inBand = 0;
  let varies = mirror.signature.parameters.length === 0;
  const rare = (): number => (outcomes.has(undefined) ? count : count - Math.max(...outcomes.values()));
  for (const next of cases) {
    const { outcome } = next.judge;
    if (count++ < SPOILED_CASES) few.push(next);
    if (next.judge.inBand) inBand++;
    outcomes.set(outcome, (outcomes.get(outcome) ?? 0) + 1);
    varies ||= !same(next.sample.expected, few[0].sample.expected);
    const settled = count >= 2 * SPOILED_CASES && inBand <= (count * MAX_BAND_SHARE) / 4;
    if (settled && varies && rare() >= 4 * count * MIN_RARE_SHARE) break;
  }

  const changed = changedArguments(mirror, few);
  if (changed.length > 0) return changed;
  const problems = acceptedWrongAnswers(mirror, few);
  if (inBand > count * MAX_BAND_SHARE)
    problems.push(`${inBand} of ${count} random cases fall in a decision band; at most 1% may.`);
  if (rare() < count * MIN_RARE_SHARE) {
    problems.push(
      `${count - rare()} of ${count} random cases have the same outcome; at least 1% must fall on the other side of the boundary.`,
    );
  } else if (!varies) problems.push('Every random case has the same result; the domain must reach others.');
  return problems;
}

/** What is wrong with a registration. */
export function checkGates(mirror: Mirror): string[] {
  return checkCases(mirror, randomCases(mirror));
}
