// The tolerance for packers, whose rounding error may carry a value across the boundary between two codes.

import { packingOf } from '../../src/arrays/packing.ts';
import { checkKeys } from '../../src/core/options.ts';
import { primitiveOf, type Schema } from '../../src/layout/types.ts';
import { quantityOf } from './probe.ts';
import { type Allowance, boundsOf, ruleOf, type Tolerance, type Verdict, worstOf } from './tolerance.ts';

/** A run of bits that holds the integer nearest to `steps` × a value, in two's complement if it is negative. */
interface QuantisedField {
  /** How many bits it takes. A field may not run from one word into the next. */
  readonly bits: number;
  /** 255 for an 8-bit unorm, 127 for an 8-bit snorm. */
  readonly steps: number;
}

export interface Quantiser<Args extends readonly unknown[]> extends Allowance {
  /** From the lowest bit of the first word up. Any bits after them must be the same. */
  readonly fields: readonly QuantisedField[];
  /**
   * Each field's value in f64, clamped but not rounded. The scale is that of these numbers. It gets the function's
   * arguments, or for a kernel the bindings and the index of the reference's element.
   */
  readonly unrounded: (...args: Args) => ArrayLike<number>;
}

interface PlacedField extends QuantisedField {
  readonly word: number;
  readonly shift: number;
}

/** In steps. A wider allowance could hide a packer that rounds wrongly, so it counts as a decision band. */
const WIDEST_ALLOWANCE = 1 / 8;

function place(fields: readonly QuantisedField[]): PlacedField[] {
  if (!(fields?.length > 0))
    throw new TypeError('A quantised tolerance has no fields; it must list the bits and steps of each');
  let end = 0;
  return fields.map((field, i) => {
    checkKeys(`Quantised field ${i}`, field, ['bits', 'steps']);
    const { bits, steps } = field;
    const word = end >> 5;
    const shift = end & 31;
    if (!Number.isInteger(bits) || bits < 1 || shift + bits > 32)
      throw new RangeError(
        `Quantised field ${i} has ${bits} bits; it must have 1 to ${32 - shift}, to end inside its word`,
      );
    if (!(steps > 0 && steps < Infinity))
      throw new RangeError(`Quantised field ${i} has ${steps} steps; it must be a positive number`);
    end += bits;
    return { bits, steps, word, shift };
  });
}

const wrap = (code: number, { bits }: PlacedField): number => (code >>> 0) % 2 ** bits;
const codeIn = (words: ArrayLike<number>, field: PlacedField): number =>
  wrap(words[field.word] >>> field.shift, field);

/**
 * For packed formats, such as unorm and snorm: each field has the same code, or the next one where the value is
 * within rounding of the boundary between them. A report gives the error in steps of the code, as how far the value lies
 * from the boundary that it crossed.
 */
export function quantised<Args extends readonly unknown[]>(quantiser: Quantiser<Args>): Tolerance<Args> {
  const rule = `the same code, or one off within ${ruleOf(quantiser, 'fields', 'unrounded')} of a boundary`;
  const fields = place(quantiser.fields);
  if (typeof quantiser.unrounded !== 'function')
    throw new TypeError("A quantised tolerance has no unrounded function; it must give each field's value");
  const type: Schema = primitiveOf('f32', fields.length);
  const compute = (args: readonly unknown[]): number[] => Array.from(quantiser.unrounded(...(args as Args)));
  return {
    rule,
    reason: quantiser.reason,
    hasBoundary: true,
    judge({ signature, sample, type: resultType, values: expected }) {
      const { scalars, width } = packingOf(resultType);
      if (scalars.includes('f32') || fields.some(({ word }) => word >= width))
        throw new TypeError(
          `${signature.name} does not return integers that hold its ${fields.length} quantised fields`,
        );
      const values = compute(sample.args);
      if (values.length !== fields.length)
        throw new RangeError(
          `${signature.name}'s unrounded gives ${values.length} values; it must give ${fields.length}, one for each field`,
        );
      const allowances = boundsOf(quantiser, quantityOf(signature, sample, type, values, compute)).map(
        (bound, i) => (sample.exact ? 0 : bound * fields[i].steps),
      );

      const check = (actual: ArrayLike<number>): Verdict => {
        const differing = expected.map((word, i) => word ^ actual[i]);
        const verdicts = fields.map((field, i): Verdict => {
          const codes = [codeIn(expected, field), codeIn(actual, field)];
          differing[field.word] ^= (codes[0] ^ codes[1]) << field.shift;
          const bound = allowances[i];
          if (codes[0] === codes[1]) return { accepted: true, error: 0, bound, index: field.word };
          const level = values[i] * field.steps;
          const below = Math.floor(level);
          const neighbours = codes.includes(wrap(below, field)) && codes.includes(wrap(below + 1, field));
          // For neighbours, how many steps the value must have moved to cross the boundary.
          const error = neighbours ? Math.abs(level - below - 0.5) : Math.abs(codes[0] - codes[1]);
          return { accepted: neighbours && !sample.exact && error <= bound, error, bound, index: field.word };
        });
        const index = differing.findIndex((bits) => bits !== 0);
        if (index < 0) return worstOf(verdicts);
        return { accepted: false, error: Math.abs(actual[index] - expected[index]), bound: 0, index };
      };
      return { inBand: allowances.some((allowance) => allowance > WIDEST_ALLOWANCE), check };
    },
  };
}
