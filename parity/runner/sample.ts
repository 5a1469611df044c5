// One input to a function, rounded to f32, and what the reference makes of it.

import { packingOf, type Shape } from '../../src/arrays/packing.ts';

export type CaseKind = 'random' | 'named' | 'exact';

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
export function valueOf(shape: Shape, flat: ArrayLike<number>, at = 0): unknown {
  switch (shape.kind) {
    case 'scalar':
      return shape.scalar === 'bool' ? flat[at] !== 0 : flat[at];
    case 'vector': {
      if (shape.scalar === 'bool') return Array.from({ length: shape.size }, (_, i) => flat[at + i] !== 0);
      // Filled in over doubles, so that the library sees one kind of plain array.
      const vector = shape.size === 2 ? [-0, -0] : shape.size === 3 ? [-0, -0, -0] : [-0, -0, -0, -0];
      for (let i = 0; i < shape.size; i++) vector[i] = flat[at + i];
      return vector;
    }
    case 'matrix': {
      const matrix = new Float64Array(shape.columns * shape.rows);
      for (let i = 0; i < matrix.length; i++) matrix[i] = flat[at + i];
      return matrix;
    }
    case 'array': {
      const { width } = packingOf(shape.element);
      const items: unknown[] = [];
      for (let i = 0; i < shape.count; i++) items.push(valueOf(shape.element, flat, at + i * width));
      return items;
    }
    case 'struct': {
      const struct: Record<string, unknown> = {};
      for (const field of shape.fields) {
        struct[field.name] = valueOf(field.shape, flat, at);
        at += packingOf(field.shape).width;
      }
      return struct;
    }
  }
}

/** The reverse of {@link valueOf}, for a value that is known to have the shape. Gives the index after it. */
export function scalarsInto(flat: number[], shape: Shape, value: unknown, at = 0): number {
  if (shape.kind === 'scalar') flat[at++] = Number(value);
  else if (shape.kind === 'struct') {
    for (const field of shape.fields)
      at = scalarsInto(flat, field.shape, (value as Record<string, unknown>)[field.name], at);
  } else if (shape.kind === 'array') {
    for (const item of value as unknown[]) at = scalarsInto(flat, shape.element, item, at);
  } else {
    const items = value as ArrayLike<number>;
    for (let i = 0; i < items.length; i++) flat[at++] = +items[i];
  }
  return at;
}
