import type { MirrorResult, Spread } from './results.ts';
import { severity, type Verdict } from '../tolerances/tolerance.ts';

/** Half an octave each, from 2^-10 of the bound up to the bound. */
const BINS = 20;

/** Sums up one mirror's verdicts, in memory that does not grow with their number. */
export class Tally {
  private readonly sides = new Map<string, { name: string; worst: number; mismatchCount: number }>();
  private readonly spread = {
    exact: 0,
    bins: Array<number>(BINS).fill(0),
    excused: 0,
    rejected: 0,
  } satisfies Spread;
  private cases = 0;
  private worst = 0;
  private worstCase: MirrorResult['worstCase'];

  /** Counts one case, with a verdict for each side. */
  add(label: string, names: readonly string[], verdicts: readonly Verdict[]): void {
    let worst = 0;
    let rejected = false;
    let excused = false;
    let counted: string | undefined;
    for (let s = 0; s < names.length; s++) {
      const verdict = verdicts[s];
      let side = this.sides.get(names[s]);
      if (!side) this.sides.set(names[s], (side = { name: names[s], worst: 0, mismatchCount: 0 }));
      if (!verdict.accepted) {
        // A side with several answers to a case gives them one after another, and the case counts once.
        if (counted !== side.name) side.mismatchCount++;
        counted = side.name;
        rejected = true;
        continue;
      }
      const share = severity(verdict);
      excused ||= verdict.excused === true;
      worst = Math.max(worst, share);
      side.worst = Math.max(side.worst, share);
      if (share > this.worst) {
        this.worst = share;
        this.worstCase = { side: side.name, label, error: verdict.error, bound: verdict.bound };
      }
    }
    this.cases++;
    if (rejected) this.spread.rejected++;
    else if (excused) this.spread.excused++;
    else if (worst === 0) this.spread.exact++;
    else this.spread.bins[Math.max(0, BINS - 1 + Math.ceil(2 * Math.log2(worst)))]++;
  }

  summary(): Pick<MirrorResult, 'cases' | 'worst' | 'worstCase' | 'sides' | 'spread' | 'mismatchCount'> {
    const { cases, worst, worstCase, spread } = this;
    return {
      cases,
      worst,
      worstCase,
      sides: [...this.sides.values()],
      spread,
      mismatchCount: spread.rejected,
    };
  }
}
