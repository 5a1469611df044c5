// Finds a tolerance for a function that fails only by rounding.
//
// The size of an error does not tell rounding from a mistake, since a wrong constant may have a small effect. So the WGSL
// also runs in f64, where its rounding all but vanishes and a mistake stays. Unless it then agrees with the reference,
// nothing is suggested.

import { packingOf } from '../../src/arrays/packing.ts';
import { flattenValue } from '../../src/arrays/values.ts';
import type { Side } from '../sides/side.ts';
import { looseBuiltInsOf } from '../sides/worst-case/promises.ts';
import { fields } from '../tolerances/fields.ts';
import { Fit, type Written } from '../tolerances/fit.ts';
import { partOf, type Quantity } from '../tolerances/probe.ts';
import { perVector, terms } from '../tolerances/scales.ts';
import { F32_PRECISION, type Tolerance } from '../tolerances/tolerance.ts';
import { exact, floats, orientation } from '../tolerances/values.ts';
import { Answers } from './answers.ts';
import { casesOf } from './cases.ts';
import { DEFAULT_CASES } from './defaults.ts';
import { checkGates } from './gates.ts';
import { inF64 } from './in-f64.ts';
import { type Mirror, Referee } from './mirror.ts';
import { type Span, spansOf } from './sample.ts';
import type { TrialOptions } from './trial.ts';

/** What WGSL promises of its built-in sine, and more than it allows the inverse functions to stray. */
const TRIGONOMETRY_PRECISION = 2 ** -11;

const EXACT: Written = {
  tolerance: exact('It holds no floats.'),
  code: "tolerances.exact('It holds no floats.')",
};

/** The WGSL's constants are f32s, and the reference's are not, so the two may be one rounding apart even in f64. */
const SAME_FORMULA = { k: 1, scale: perVector(terms), reason: 'Constants are rounded.' };

/** A field of the result, or the whole of one that is no struct. */
interface Part extends Span {
  readonly sameFormula: Tolerance;
  /** Nothing, for a part that holds no floats. */
  readonly fit?: Fit;
}

/** The reference's result for one case, and each side's answer to it. */
interface Answered {
  readonly result: Quantity;
  readonly answers: readonly number[][];
}

function partsOf({ snippet, signature, tolerance }: Mirror): Part[] {
  const precisions = [F32_PRECISION];
  if (looseBuiltInsOf(snippet).length > 0) precisions.push(TRIGONOMETRY_PRECISION);
  return spansOf(signature.result).map((span) => {
    if (!packingOf(span.type).scalars.includes('f32')) return { ...span, sameFormula: EXACT.tolerance };
    const make = tolerance.signFree?.includes(span.name) ? orientation : floats;
    return { ...span, sameFormula: make(SAME_FORMULA), fit: new Fit(make, signature, precisions) };
  });
}

/** The tolerance of the whole result, given that of each part. */
function joined(parts: readonly Part[], each: readonly Written[]): Written {
  if (parts[0].name === '') return each[0];
  return {
    tolerance: fields(Object.fromEntries(parts.map(({ name }, i) => [name, each[i].tolerance]))),
    code: `tolerances.fields({\n${parts.map(({ name }, i) => `  ${name}: ${each[i].code},\n`).join('')}})`,
  };
}

/** Whether `holds` is true of every case of a run. */
async function everyCase(
  mirror: Mirror,
  sides: readonly Side[],
  { seed, cases: count, signal }: TrialOptions,
  holds: (answered: Answered) => boolean,
): Promise<boolean> {
  const referee = new Referee(mirror);
  for (const { batch } of casesOf(mirror, seed, count)) {
    const words = await Promise.all(sides.map((side) => side.run(batch)));
    signal.throwIfAborted();
    const sets = words.flat().map((set) => new Answers(mirror.signature.result, set));
    for (let i = 0; i < batch.count; i++) {
      const result = referee.quantity(referee.sample(batch.inputsAt(i), `#${i}`, 'random'));
      const distinct = sets.filter((set, s) => s === 0 || !set.matches(sets[s - 1], i));
      if (!holds({ result, answers: distinct.map((set) => set.at(i)) })) return false;
    }
  }
  return true;
}

/**
 * The code of a tolerance that passes the gates, and this run's cases on these sides. There is none if the WGSL and the
 * reference differ by more than rounding, or if no scale follows the errors. It throws if the WGSL cannot be compiled.
 */
export async function suggestTolerance(
  mirror: Mirror,
  sides: readonly Side[],
  run: TrialOptions,
): Promise<string | undefined> {
  const parts = partsOf(mirror);
  const wgsl = inF64(mirror.snippet);
  const measure = ({ result, answers }: Answered): boolean => {
    const unrounded = flattenValue(result.type, wgsl(...result.sample.args), mirror.name);
    return parts.every(({ type, start, end, sameFormula, fit }) => {
      const part = partOf(result, type, start);
      if (!sameFormula.judge(part).check(unrounded.slice(start, end)).accepted) return false;
      const actuals = answers.map((answer) => answer.slice(start, end));
      return fit?.add(part, actuals) ?? true;
    });
  };
  // Cases that the run did not have keep a short run, such as a replay, from suggesting too little.
  const fresh = { ...run, seed: ~run.seed >>> 0, cases: DEFAULT_CASES };
  for (const cases of [run, fresh]) if (!(await everyCase(mirror, sides, cases, measure))) return undefined;

  // The gates judge each field alone, so each is chosen while the later ones are exact.
  const chosen = parts.map(() => EXACT);
  for (const [i, { fit }] of parts.entries()) {
    if (!fit) continue;
    const passesGates = (candidate: Written): boolean =>
      checkGates({ ...mirror, tolerance: joined(parts, chosen.with(i, candidate)).tolerance }).length === 0;
    const best = fit.candidates().find(passesGates);
    if (!best) return undefined;
    chosen[i] = best;
  }

  const { tolerance, code } = joined(parts, chosen);
  const accepts = ({ result, answers }: Answered): boolean => {
    const judge = tolerance.judge(result);
    return answers.every((answer) => judge.check(answer).accepted);
  };
  return (await everyCase(mirror, sides, run, accepts)) ? code : undefined;
}
