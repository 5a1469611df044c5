// What the registrations of determinants and inverses share, at every size of matrix.

import { type Boundary, decision, exceptAtJump } from '../../tolerances/decisions.ts';
import * as scales from '../../tolerances/scales.ts';
import type { Tolerance } from '../../tolerances/tolerance.ts';
import { floats } from '../../tolerances/values.ts';

/** Each way to pick one row for every column, with its sign. */
function permutations(rows: number[]): { rows: number[]; sign: number }[] {
  if (rows.length === 0) return [{ rows, sign: 1 }];
  return rows.flatMap((row, i) =>
    permutations(rows.toSpliced(i, 1)).map((rest) => ({
      rows: [row, ...rest.rows],
      sign: i % 2 ? -rest.sign : rest.sign,
    })),
  );
}

/** Sums `term` over Leibniz's formula for the determinant of a matrix's upper left block. */
function leibniz(size: number, term: (value: number) => number): (m: ArrayLike<number>) => number {
  const picks = permutations([0, 1, 2, 3].slice(0, size));
  return (m) => {
    const stride = Math.sqrt(m.length);
    let sum = 0;
    for (const { rows, sign } of picks)
      sum += term(rows.reduce((product, row, column) => product * m[column * stride + row], sign));
    return sum;
  };
}

export function determinant(size: number): Tolerance {
  const terms = leibniz(size, Math.abs);
  return floats({
    k: 2 * size,
    scale: { name: 'the terms of the determinant', of: ({ sample }) => [terms(sample.inputs[0])] },
    reason: 'Products of one entry from each column, summed by minors.',
  });
}

function singularity(size: number): Boundary<[ArrayLike<number>]> {
  const volume = leibniz(size, (value) => value);
  return {
    k: 8,
    scale: scales.terms,
    // A determinant that is exactly zero must be found on both sides, so it gets no band.
    margin: (m) => volume(m) || Infinity,
    reason: 'The mirror gives up on a matrix that rounding alone could make singular.',
  };
}

export function invertibility(size: number): Tolerance<[ArrayLike<number>]> {
  return decision(singularity(size));
}

/**
 * The terms of an inverse hold its condition number. A singular matrix has none: its answer is a fallback,
 * and any change to an entry would find an inverse so large that every answer passed.
 */
function termsUnlessSingular(size: number): scales.Scale {
  const volume = leibniz(size, (value) => value);
  return {
    name: scales.terms.name,
    of: (quantity) => (volume(quantity.sample.inputs[0]) === 0 ? scales.result : scales.terms).of(quantity),
  };
}

export function inverse(size: number): Tolerance<[ArrayLike<number>]> {
  return exceptAtJump(
    singularity(size),
    floats({
      k: 8,
      scale: scales.perVector(termsUnlessSingular(size)),
      reason:
        'Cofactors, or elimination, which mixes the entries of a column. The scale holds the condition number.',
    }),
  );
}

/** For plain cofactors, on matrices that are well clear of singular or else exactly so. */
export function uncheckedInverse(size: number): Tolerance<[ArrayLike<number>]> {
  return floats({
    k: 8,
    scale: scales.perVector(termsUnlessSingular(size)),
    reason: 'Cofactors over the determinant. The scale holds the condition number.',
  });
}
