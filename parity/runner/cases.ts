import { packingOf } from '../../src/arrays/packing.ts';
import { Batch, rowLayoutOf } from './batch.ts';
import { type Mirror, Referee } from './mirror.ts';
import { Random } from './random.ts';
import { messageOf } from '../report/text.ts';
import type { CaseKind, Sample } from './sample.ts';
import type { Judge } from '../tolerances/tolerance.ts';

const BATCH_CASES = 8192;
const BATCH_WORDS = 1 << 20;

export interface Case {
  readonly sample: Sample;
  readonly judge: Judge;
  /** The fewest random cases that a run needs to reach this one. */
  readonly reachedBy: number;
}

/** Inputs for the sides. A case's reference and judge are made on demand, so that few are alive at once. */
export interface Cases {
  readonly batch: Batch;
  at(index: number): Case;
}

/** Runs `work`, and names the case in any error that it throws. */
export function inCase<Result>(label: string, work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    throw new Error(`In case "${label}": ${messageOf(cause)}`, { cause });
  }
}

/** The named cases, then `count` random ones. A longer run starts with the cases of a shorter one. */
export function* casesOf(mirror: Mirror, seed: number, count: number, most = BATCH_CASES): Generator<Cases> {
  const { name, signature, domain, edges = domain } = mirror;
  const listed = (kind: CaseKind, cases: Mirror['cases'] = {}): [string, unknown[], CaseKind][] =>
    Object.entries(cases).map(([label, args]) => [label, args, kind]);
  const named = [...listed('named', mirror.cases), ...listed('exact', mirror.exactCases)];
  const labelOf = (n: number): string => (n < named.length ? named[n][0] : `random #${n - named.length}`);
  const random = new Random(seed, name);
  const draw = (nth: number): unknown[] => (nth % 8 === 7 ? edges : domain)(random);
  const referee = new Referee(mirror);
  const words = rowLayoutOf(signature.parameters).rowWidth + packingOf(signature.result).width;
  const step = Math.min(most, Math.ceil(BATCH_WORDS / words));
  const total = named.length + count;

  for (let first = 0; first < total; first += step) {
    const batch = new Batch(signature, Math.min(step, total - first));
    for (let i = 0, n = first; i < batch.count; i++, n++)
      inCase(labelOf(n), () => batch.set(i, n < named.length ? named[n][1] : draw(n - named.length)));
    const at = (index: number): Case => {
      const n = first + index;
      const sample = referee.sample(
        batch.inputsAt(index),
        labelOf(n),
        n < named.length ? named[n][2] : 'random',
      );
      return { sample, judge: referee.judge(sample), reachedBy: Math.max(1, n - named.length + 1) };
    };
    yield { batch, at: (index) => inCase(labelOf(first + index), () => at(index)) };
  }
}
