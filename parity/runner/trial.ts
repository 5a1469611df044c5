// Holds one mirror to its reference, on every side.

import { explainCompileError } from '../../src/operations/map/gpu/diagnose.ts';
import { locationOf } from '../../src/wgsl/origin.ts';
import { Answers } from './answers.ts';
import type { Batch } from './batch.ts';
import { casesOf } from './cases.ts';
import { checkGates } from './gates.ts';
import { isHeldToItself, isOwn, type Mirror, Referee } from './mirror.ts';
import { type Failure, reduce } from './reduce.ts';
import type { Example, MirrorResult, Mismatch } from './results.ts';
import type { Side } from '../sides/side.ts';
import { enableF16 } from '../sides/f16.ts';
import { looseBuiltInsOf } from '../sides/worst-case/promises.ts';
import { Tally } from './tally.ts';
import { formatValue, messageOf, scalarNames } from '../report/text.ts';
import type { Verdict } from '../tolerances/tolerance.ts';

export const SHOWN_MISMATCHES = 3;

const NO_REFERENCE =
  'It has no reference, and is held to its own WGSL in f64. A pass shows that it is stable in f32 on the GPU that ran it, not that its formula is right.';

const NOT_FINITE =
  'the reference is not finite, and WGSL lets a GPU give any value there; guard against this input, or keep it out of the domain';

export interface TrialOptions {
  readonly seed: number;
  readonly cases: number;
  readonly signal: AbortSignal;
}

export interface Trial {
  readonly result: MirrorResult;
  /** The fewest random cases that show its failure. */
  readonly needs: number;
}

/** One side's answers to a batch, and the way to run it again on another. */
interface AnswerSet {
  readonly name: string;
  readonly answers: Answers;
  readonly run: (batch: Batch) => Promise<Uint32Array>;
  readonly blame: (failure: Failure) => string[] | undefined;
}

function exampleOf(
  { signature: { parameters, result } }: Mirror,
  failure: Failure,
  { blame }: AnswerSet,
): Example {
  const { sample, actual, verdict } = failure;
  return {
    input: Object.fromEntries(
      parameters.map(({ name, type }, i) => [name, formatValue(type, sample.inputs[i])]),
    ),
    expected: formatValue(result, sample.expected),
    actual: actual ? formatValue(result, actual) : 'never written',
    at: scalarNames(result, 'result')[verdict.index],
    error: verdict.error,
    bound: verdict.bound,
    ...(!Number.isFinite(sample.expected[verdict.index]) && { note: NOT_FINITE }),
    causes: blame(failure),
  };
}

async function suggestionFor(
  mirror: Mirror,
  sides: readonly Side[],
  options: TrialOptions,
): Promise<string | undefined> {
  if (isOwn(mirror) || mirror.tolerance.hasBoundary) return undefined;
  const { suggestTolerance } = await import('./advice.ts');
  // The failure stands without advice, as when the WGSL does not compile for the CPU or the reference refuses a case.
  return suggestTolerance(mirror, sides, options).catch(() => undefined);
}

export async function tryMirror(
  device: GPUDevice | null,
  mirror: Mirror,
  allSides: readonly Side[],
  options: TrialOptions,
): Promise<Trial> {
  const { seed, cases: count, signal } = options;
  const { name, snippet, signature, tolerance } = mirror;
  const tally = new Tally();
  const problems = new Set<string>();
  const mismatches: Mismatch[] = [];
  const sides = new Set(allSides);
  let needs = count;
  let suggestion: string | undefined;

  const runSide = async (side: Side, batch: Batch): Promise<AnswerSet[]> => {
    try {
      return (await side.run(batch)).map((words, i) => ({
        name: side.names[i],
        answers: new Answers(signature.result, words),
        run: async (other) => (await side.run(other))[i],
        blame({ sample }) {
          const judge = new Referee(mirror).judge(sample);
          return side.blame?.(i, sample.inputs, (actual) => !judge.check(actual).accepted);
        },
      }));
    } catch (error) {
      sides.delete(side);
      const explained =
        device && (await explainCompileError(device, signature.declared ? enableF16(snippet) : snippet));
      problems.add(
        explained ?? `It does not run in ${[...new Set(side.names)].join(' and ')}: ${messageOf(error)}`,
      );
      return [];
    }
  };

  try {
    for (const cases of casesOf(mirror, seed, count)) {
      const sets = (await Promise.all([...sides].map((side) => runSide(side, cases.batch)))).flat();
      signal.throwIfAborted();
      if (sets.length === 0) break;
      const names = sets.map((set) => set.name);
      const verdicts: Verdict[] = [];
      for (let i = 0; i < cases.batch.count; i++) {
        const held = cases.at(i);
        let failed: number | undefined;
        for (let s = 0; s < sets.length; s++) {
          const { answers } = sets[s];
          verdicts[s] =
            s > 0 && answers.matches(sets[s - 1].answers, i) ? verdicts[s - 1] : answers.verdict(i, held);
          if (!verdicts[s].accepted) failed ??= s;
        }
        const { sample } = held;
        tally.add(sample.label, names, verdicts);
        if (failed === undefined || mismatches.length === SHOWN_MISMATCHES) continue;

        const { answers, run } = sets[failed];
        const actual = answers.unwritten(i, held) < 0 ? answers.at(i) : undefined;
        const failure = { sample, actual, verdict: verdicts[failed] };
        const isFirst = mismatches.length === 0;
        const simplest = isFirst && actual ? await reduce(mirror, failure, run) : failure;
        if (isFirst) needs = held.reachedBy;
        const example = exampleOf(mirror, failure, sets[failed]);
        const reduced = simplest === failure ? undefined : exampleOf(mirror, simplest, sets[failed]);
        mismatches.push({
          side: names[failed],
          label: sample.label,
          ...example,
          // An input that has left the domain may fail for another reason, which would mislead.
          reduced: reduced?.causes?.[0] === example.causes?.[0] ? reduced : undefined,
        });
      }
    }
    if (mismatches.some(({ causes }) => !causes))
      for (const advice of looseBuiltInsOf(snippet)) problems.add(advice);
    for (const problem of checkGates(mirror)) problems.add(problem);
    if (mismatches.length + problems.size > 0 && sides.size === allSides.length)
      suggestion = await suggestionFor(mirror, allSides, options);
  } catch (error) {
    problems.add(messageOf(error));
  }

  const result: MirrorResult = {
    name,
    passed: mismatches.length + problems.size === 0,
    rule: tolerance.rule,
    reason: tolerance.reason,
    ...(isHeldToItself(mirror) && { caveat: NO_REFERENCE }),
    definedAt: locationOf(snippet),
    ...tally.summary(),
    mismatches,
    problems: [...problems],
    ...(suggestion && { suggestion }),
  };
  return { result, needs };
}
