import { packingOf, type Shape, type Signature } from '../../src/layout/packed/shape.ts';
import { F32_MAX } from '../../src/math/index.ts';
import { type Sample, valueOf } from '../sample.ts';

/** A quantity computed in f64 from one sample: its result, part of it, or the margin of a decision. */
export interface Quantity {
  readonly signature: Signature;
  readonly sample: Sample;
  readonly shape: Shape;
  readonly values: readonly number[];
  /** For each value, the sum over the float inputs x of |x × ∂value/∂x|. */
  sensitivity(): readonly number[];
}

const STEP = 2 ** -26;

function measureSensitivity(
  { parameters }: Signature,
  sample: Sample,
  values: readonly number[],
  compute: (args: readonly unknown[]) => number[],
): number[] {
  const sums = values.map(() => 0);
  const largest = Math.max(...values.map(Math.abs).filter((value) => value < F32_MAX), 0);
  parameters.forEach(({ shape }, i) => {
    const { scalars } = packingOf(shape);
    const args = [...sample.args];
    const flat = [...sample.inputs[i]];
    sample.inputs[i].forEach((input, k) => {
      if (scalars[k] !== 'f32' || input === 0 || Math.abs(input) >= F32_MAX) return;
      const changesAt = (step: number): number[] => {
        flat[k] = input * (1 + step);
        args[i] = valueOf(shape, flat);
        flat[k] = input;
        return compute(args).map((value, j) => Math.abs(value - values[j]) || 0);
      };
      const up = changesAt(STEP);
      // A step across a jump measures the jump, not the slope. The other side is then the smaller.
      const down = up.some((change) => change > largest * 2 ** -20) ? changesAt(-STEP) : up;
      up.forEach((change, j) => (sums[j] += Math.min(change, down[j]) / STEP));
    });
  });
  return sums;
}

export function quantityOf(
  signature: Signature,
  sample: Sample,
  shape: Shape,
  values: readonly number[],
  compute: (args: readonly unknown[]) => number[],
): Quantity {
  let sums: number[] | undefined;
  return {
    signature,
    sample,
    shape,
    values,
    sensitivity: () => (sums ??= measureSensitivity(signature, sample, values, compute)),
  };
}

/** The part of a quantity that has `shape` and starts at scalar `start`. */
export function partOf(whole: Quantity, shape: Shape, start: number): Quantity {
  const end = start + packingOf(shape).width;
  return {
    ...whole,
    shape,
    values: whole.values.slice(start, end),
    sensitivity: () => whole.sensitivity().slice(start, end),
  };
}
