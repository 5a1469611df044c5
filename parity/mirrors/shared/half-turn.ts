import * as tolerances from '../../tolerances/index.ts';
import * as scales from '../../tolerances/scales.ts';
import type { Tolerance } from '../../tolerances/tolerance.ts';

/** For a blend that goes the short way round. `margin` is the dot product of the rotations that decides which. */
export function exceptAtHalfTurn<Args extends readonly unknown[]>(
  margin: (...args: Args) => number,
  tolerance: Tolerance<Args>,
): Tolerance<Args> {
  return tolerances.exceptAtJump(
    { margin, k: 4, scale: scales.unit, reason: 'Half a turn apart, either way round is as short.' },
    tolerance,
  );
}
