// One input to a function, rounded to f32, and what the reference makes of it.

import { packingOf, type Shape, type Signature } from '../src/layout/packed/shape.ts';
import { flattenValue } from '../src/layout/packed/values.ts';
import { F32_MAX } from '../src/math/index.ts';

export interface Sample<Args extends readonly unknown[] = readonly unknown[]> {
  /** The name of an edge case, or the number of a random one. */
  readonly label: string;
  readonly random: boolean;
  /** Whether its arithmetic is exact, so that a decision gets no band. */
  readonly exact: boolean;
  readonly args: Args;
  /** The scalars of each argument. */
  readonly inputs: readonly (readonly number[])[];
  readonly expected: readonly number[];
}

/** Builds a value from its scalars. Matrices are f64, so that the reference rounds nothing. */
export function valueOf(shape: Shape, flat: ArrayLike<number>): unknown {
  let at = 0;
  const build = (part: Shape): unknown => {
    if (part.kind === 'scalar') return part.scalar === 'bool' ? flat[at++] !== 0 : flat[at++];
    if (part.kind === 'struct')
      return Object.fromEntries(part.fields.map((field) => [field.name, build(field.shape)]));
    if (part.kind === 'array') return Array.from({ length: part.count }, () => build(part.element));
    if (part.kind === 'matrix') return new Float64Array(part.columns * part.rows).map(() => flat[at++]);
    // Filled in over a double, so that the library sees one kind of plain array.
    const vector: (number | boolean)[] = [-0];
    for (let i = 0; i < part.size; i++) vector[i] = part.scalar === 'bool' ? flat[at++] !== 0 : flat[at++];
    return vector;
  };
  return build(shape);
}

/** The scalars of each argument as both sides get them: in f32, with infinity as F32_MAX. */
export function roundInputs({ name, parameters }: Signature, args: readonly unknown[]): number[][] {
  if (args.length !== parameters.length)
    throw new RangeError(`${name} takes ${parameters.length} arguments, but a case has ${args.length}`);
  return parameters.map(({ name: parameter, shape }, i) => {
    const { scalars } = packingOf(shape);
    const flat = flattenValue(shape, args[i], `${name}: ${parameter}`);
    return flat.map((value, k) =>
      scalars[k] === 'f32' ? Math.fround(Math.min(Math.max(value, -F32_MAX), F32_MAX)) : value,
    );
  });
}
