// Measures the k that each of the usual scales would need, for the errors that a function makes.

import { packingOf } from '../../src/arrays/packing.ts';
import type { Signature } from '../../src/layout/types.ts';
import type { Quantity } from './probe.ts';
import * as scales from './scales.ts';
import { type Allowance, F32_PRECISION, MAX_K, severity, type Tolerance } from './tolerance.ts';
import { orientation } from './values.ts';

/** A tolerance, with the code that makes it. */
export interface Written {
  readonly tolerance: Tolerance;
  readonly code: string;
}

interface WrittenScale {
  readonly scale: scales.Scale;
  readonly code: string;
  /** How much harder it is to read than a plain scale, in octaves of the bound that it must save. */
  readonly complexity: number;
}

/** A scale and a precision that have covered every error so far. */
interface Candidate extends WrittenScale {
  readonly precision: number;
  /** With the largest k. */
  readonly widest: Tolerance;
  /** The largest error, as a share of that tolerance's bound. */
  worst: number;
  /** The sum of the logarithms of the scale, which is least for the scale that is usually smallest. */
  looseness: number;
}

/** A k is at least this many times what the errors needed, for other seeds and other GPUs. */
const HEADROOM = 2;
/** No smaller k is suggested, since WGSL lets one division be 2.5 ULP off. */
const LEAST_K = 4;
/** Keeps the logarithm of a scale of 0 finite. */
const NEGLIGIBLE = 2 ** -46;
const REASON = 'Fitted to the rounding errors that parity measured.';

const named = (name: 'unit' | 'result' | 'terms'): WrittenScale => ({
  scale: scales[name],
  code: `scales.${name}`,
  complexity: 0,
});

const inputs = (...names: string[]): WrittenScale => ({
  scale: scales.inputs(...names),
  code: `scales.inputs('${names.join("', '")}')`,
  complexity: 0.5,
});

const perVector = ({ scale, code, complexity }: WrittenScale): WrittenScale => ({
  scale: scales.perVector(scale),
  code: `scales.perVector(${code})`,
  complexity: complexity + 0.5,
});

const larger = (a: WrittenScale, b: WrittenScale): WrittenScale => ({
  scale: scales.larger(a.scale, b.scale),
  code: `scales.larger(${a.code}, ${b.code})`,
  complexity: a.complexity + b.complexity + 1,
});

/** Simplest first, which settles a tie. */
function scalesFor({ parameters }: Signature): WrittenScale[] {
  const names = parameters
    .filter(({ type }) => packingOf(type).scalars.includes('f32'))
    .map(({ name }) => name);
  const relative = [named('result'), named('terms')];
  relative.push(...relative.map(perVector));
  const absolute = [named('unit'), ...(names.length > 0 ? [inputs(...names)] : [])];
  return [...absolute, ...relative, ...relative.flatMap((a) => absolute.map((b) => larger(a, b)))];
}

export class Fit {
  private readonly make: (allowance: Allowance) => Tolerance;
  private live: Candidate[];
  private count = 0;

  /** `make` is `floats` or `orientation`. */
  constructor(
    make: (allowance: Allowance) => Tolerance,
    signature: Signature,
    precisions: readonly number[],
  ) {
    this.make = make;
    this.live = precisions.flatMap((precision) =>
      scalesFor(signature).map((written) => {
        const widest = make({ k: MAX_K, scale: written.scale, precision, reason: REASON });
        return { ...written, precision, widest, worst: 0, looseness: 0 };
      }),
    );
  }

  /** Takes in the answers to one case, and gives whether any scale still covers the errors. */
  add(quantity: Quantity, answers: readonly (readonly number[])[]): boolean {
    this.count += quantity.values.length;
    for (const candidate of this.live) {
      const judge = candidate.widest.judge(quantity);
      for (const answer of answers)
        candidate.worst = Math.max(candidate.worst, severity(judge.check(answer)));
      for (const size of candidate.scale.of(quantity)) candidate.looseness += Math.log2(size + NEGLIGIBLE);
    }
    this.live = this.live.filter(({ worst }) => worst * HEADROOM <= 1);
    return this.live.length > 0;
  }

  /** The tolerances that cover every error, best first. */
  candidates(): Written[] {
    const maker = this.make === orientation ? 'orientation' : 'floats';
    return this.live
      .map(({ scale, code, complexity, precision, worst, looseness }) => {
        const k = Math.max(LEAST_K, 2 ** Math.ceil(Math.log2(HEADROOM * worst * MAX_K)));
        const unit = precision > F32_PRECISION ? `precision: 2 ** ${Math.log2(precision)}, ` : '';
        return {
          tolerance: this.make({ k, scale, precision, reason: REASON }),
          code: `tolerances.${maker}({ k: ${k}, scale: ${code}, ${unit}reason: '${REASON}' })`,
          // The logarithm of the usual bound, with k counted twice: a scale that needs a large k follows the errors
          // badly, so a case that was not tried is likely to need more. A compound scale must be tighter to be chosen.
          cost: looseness / this.count + Math.log2(k * k * precision) + complexity,
        };
      })
      .sort((a, b) => a.cost - b.cost);
  }
}
