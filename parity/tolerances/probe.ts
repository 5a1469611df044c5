import { packingOf } from '../../src/arrays/packing.ts';
import { fieldsOf, type Schema, type Signature } from '../../src/layout/types.ts';
import { F32_MAX } from '../../src/math/index.ts';
import type { Sample } from '../runner/sample.ts';
import type { WideSignature } from '../sides/f16.ts';

/** A quantity computed in f64 from one sample: its result, part of it, or the margin of a decision. */
export interface Quantity {
  readonly signature: WideSignature;
  readonly sample: Sample;
  readonly type: Schema;
  readonly values: readonly number[];
  /** For each value, the sum over the float inputs x of |x × ∂value/∂x|. */
  sensitivity(): readonly number[];
}

const STEP = 2 ** -26;

type Holder = Record<string | number, unknown>;

/** Calls `visit` with the place of each float in `holder[key]`. */
function eachFloat(
  type: Schema,
  holder: Holder,
  key: string | number,
  visit: (holder: Holder, key: string | number) => void,
): void {
  if ('scalar' in type && type.scalar !== 'f32') return;
  if (type.kind === 'scalar') return visit(holder, key);
  const value = holder[key] as Holder;
  if (type.kind === 'struct')
    for (const field of fieldsOf(type)) eachFloat(field.type, value, field.name, visit);
  else if (type.kind === 'array')
    for (let i = 0; i < type.count; i++) eachFloat(type.element, value, i, visit);
  else for (let i = 0, { width } = packingOf(type); i < width; i++) visit(value, i);
}

function measureSensitivity(
  { parameters }: Signature,
  sample: Sample,
  values: readonly number[],
  compute: (args: readonly unknown[]) => readonly number[],
): number[] {
  const sums = values.map(() => -0);
  const changes = sums.slice();
  let largest = 0;
  for (const value of values) if (Math.abs(value) < F32_MAX) largest = Math.max(largest, Math.abs(value));
  // Each input is moved in place, and put back.
  const args = sample.args as unknown[];
  const probe = (holder: Holder, key: string | number): void => {
    const input = holder[key] as number;
    if (input === 0 || Math.abs(input) >= F32_MAX) return;
    holder[key] = input * (1 + STEP);
    const up = compute(args);
    let steep = false;
    for (let j = 0; j < sums.length; j++) {
      changes[j] = Math.abs(up[j] - values[j]) || 0;
      steep ||= changes[j] > largest * 2 ** -20;
    }
    // A step across a jump measures the jump, not the slope. The other side is then the smaller.
    if (steep) {
      holder[key] = input * (1 - STEP);
      const down = compute(args);
      for (let j = 0; j < sums.length; j++)
        changes[j] = Math.min(changes[j], Math.abs(down[j] - values[j]) || 0);
    }
    holder[key] = input;
    for (let j = 0; j < sums.length; j++) sums[j] += changes[j] / STEP;
  };
  for (let i = 0; i < parameters.length; i++)
    eachFloat(parameters[i].type, args as unknown as Holder, i, probe);
  return sums;
}

/** `compute` gives the quantity for other arguments. It may reuse the array that it returns. */
export function quantityOf(
  signature: Signature,
  sample: Sample,
  type: Schema,
  values: readonly number[],
  compute: (args: readonly unknown[]) => readonly number[],
): Quantity {
  let sums: number[] | undefined;
  return {
    signature,
    sample,
    type,
    values,
    sensitivity: () =>
      (sums ??= sample.measure?.(values, compute) ?? measureSensitivity(signature, sample, values, compute)),
  };
}

/** The part of a quantity that has `type` and starts at scalar `start`. */
export function partOf(whole: Quantity, type: Schema, start: number): Quantity {
  const end = start + packingOf(type).width;
  return {
    signature: whole.signature,
    sample: whole.sample,
    type,
    values: whole.values.slice(start, end),
    sensitivity: () => whole.sensitivity().slice(start, end),
  };
}
