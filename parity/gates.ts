// Checks that a registration is able to fail.

import { resultFields } from '../src/layout/packed/arrays.ts';
import { packingOf, type ScalarName } from '../src/layout/packed/shape.ts';
import type { Mirror } from './mirror.ts';
import type { Sample } from './sample.ts';
import type { Judge } from './tolerances/tolerance.ts';

/** At most this share of the random cases may fall in a decision band. */
const MAX_BAND_SHARE = 0.01;
/** A wrong answer must be rejected in at least this share of the cases where it differs from the right one. */
const MIN_REJECTED_SHARE = 0.5;
const WRONG_ANSWER_SAMPLES = 256;

type Spoil = (
  values: readonly number[],
  scalars: readonly ScalarName[],
  other: readonly number[],
) => readonly number[];

function asScalar(value: number, scalar: ScalarName): number {
  if (scalar === 'f32') return value;
  return scalar === 'i32' ? Math.round(value) | 0 : Math.round(value) >>> 0;
}

const WRONG_ANSWERS: Readonly<Record<string, Spoil>> = {
  zeroed: (values) => values.map(() => 0),
  // A lone scalar is swapped with that of another case.
  swapped: (values, _, other) => (values.length > 1 ? [values[1], values[0], ...values.slice(2)] : other),
  negated: (values, scalars) =>
    values.map((value, i) => (scalars[i] === 'bool' ? 1 - value : asScalar(-value, scalars[i]))),
  'scaled by 1 + 2^-12': (values, scalars) =>
    values.map((value, i) => asScalar(value * (1 + 2 ** -12), scalars[i])),
};

function acceptedWrongAnswers(
  mirror: Mirror,
  samples: readonly Sample[],
  judges: readonly Judge[],
): string[] {
  const problems: string[] = [];
  let end = 0;
  for (const field of resultFields(mirror.signature.result)) {
    const { scalars, width } = packingOf(field.shape);
    const start = end;
    end += width;
    for (const [name, spoil] of Object.entries(WRONG_ANSWERS)) {
      if (name === 'negated' && mirror.tolerance.signFree?.includes(field.name)) continue;
      let tried = 0;
      let rejected = 0;
      samples.forEach(({ expected }, i) => {
        const right = expected.slice(start, end);
        const wrong = spoil(right, scalars, samples[(i + 1) % samples.length].expected.slice(start, end));
        if (wrong.every((value, k) => value === right[k] || Object.is(value, right[k]))) return;
        tried++;
        if (!judges[i].check(expected.toSpliced(start, width, ...wrong)).accepted) rejected++;
      });
      if (rejected < tried * MIN_REJECTED_SHARE) {
        problems.push(
          `The tolerance is too wide: it accepts ${field.name || 'the result'} ${name} in ${tried - rejected} of ${tried} cases.`,
        );
      }
    }
  }
  return problems;
}

/** What is wrong with a registration, judging by its random samples. */
export function checkGates(mirror: Mirror, samples: readonly Sample[], judges: readonly Judge[]): string[] {
  const problems = acceptedWrongAnswers(mirror, samples.slice(0, WRONG_ANSWER_SAMPLES), judges);
  const inBand = judges.filter((judge) => judge.inBand).length;
  if (inBand > judges.length * MAX_BAND_SHARE) {
    problems.push(`${inBand} of ${judges.length} random cases fall in a decision band; at most 1% may.`);
  }
  const outcomes = new Set(judges.map(({ outcome }) => outcome));
  if (outcomes.size === 1 && !outcomes.has(undefined)) {
    problems.push(
      `Every random case has the outcome ${[...outcomes].join()}; the domain must reach both sides of the boundary.`,
    );
  }
  return problems;
}
