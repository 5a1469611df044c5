// Turns a failing input into one that is easy to work through by hand.

import { packingOf } from '../../src/arrays/packing.ts';
import type { Scalar } from '../../src/layout/types.ts';
import { Answers } from './answers.ts';
import { Batch } from './batch.ts';
import { type Mirror, Referee } from './mirror.ts';
import { type Sample, valueOf } from './sample.ts';
import { severity, type Verdict } from '../tolerances/tolerance.ts';

export interface Failure {
  readonly sample: Sample;
  /** Nothing, if the side never wrote its answer. */
  readonly actual?: readonly number[];
  readonly verdict: Verdict;
}

/** The most simplifications to try, since each is a round trip to the GPU. */
const MAX_STEPS = 160;

/** Values that are simpler than `value`, simplest first. */
function simplerThan(value: number, scalar: Scalar): number[] {
  const ladder =
    scalar === 'f32'
      ? [
          0,
          1,
          -1,
          0.5,
          2,
          0.25,
          ...[1, 2, 3, 4, 5, 6].map((digits) => Math.fround(Number(value.toPrecision(digits)))),
        ]
      : [0, 1, ...[2, 4, 8, 16, 24].map((bits) => value % 2 ** bits)];
  const own = ladder.indexOf(value);
  return [...new Set(own < 0 ? ladder : ladder.slice(0, own))];
}

const allFinite = (values: readonly number[] = []): boolean => values.every(Number.isFinite);

/** A simpler input may leave the domain. This keeps it from trading the fault for an overflow or a rounding error. */
function isAlike(next: Failure, first: Failure): boolean {
  return (
    !next.verdict.accepted &&
    allFinite(next.sample.expected) &&
    allFinite(next.actual) === allFinite(first.actual) &&
    severity(next.verdict) >= Math.min(severity(first.verdict), 16) / 2
  );
}

/** Simplifies each scalar in turn, for as long as the case still fails where `run` runs it. */
export async function reduce(
  mirror: Mirror,
  first: Failure,
  run: (batch: Batch) => Promise<Uint32Array>,
): Promise<Failure> {
  const { signature } = mirror;
  const referee = new Referee(mirror);
  const places = signature.parameters.flatMap(({ type }, i) =>
    packingOf(type).scalars.map((scalar, k) => ({ scalar, i, k })),
  );
  let best = first;
  for (let step = 0, idle = 0; step < MAX_STEPS && idle < places.length; step++) {
    const { scalar, i, k } = places[step % places.length];
    const { inputs } = best.sample;
    const tries = simplerThan(inputs[i][k], scalar).map((value) => inputs.with(i, inputs[i].with(k, value)));
    idle++;
    if (tries.length === 0) continue;
    const batch = new Batch(signature, tries.length);
    tries.forEach((next, n) =>
      batch.set(
        n,
        signature.parameters.map(({ type }, p) => valueOf(type, next[p])),
      ),
    );
    const answers = new Answers(signature.result, await run(batch));
    for (let n = 0; n < tries.length; n++) {
      let next: Failure;
      try {
        const sample = referee.sample(batch.inputsAt(n), first.sample.label, 'named');
        next = {
          sample,
          actual: answers.at(n),
          verdict: answers.verdict(n, { sample, judge: referee.judge(sample) }),
        };
      } catch {
        // A reference may refuse what is outside its domain.
        continue;
      }
      if (!isAlike(next, first)) continue;
      best = next;
      idle = 0;
      break;
    }
  }
  return best;
}
