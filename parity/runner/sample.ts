// One input to a function, rounded to f32, and what the reference makes of it.

import { packingOf, resultFields } from '../../src/arrays/packing.ts';
import { type Field, fieldsOf, type Schema } from '../../src/layout/types.ts';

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
  /** The size of a binding, for an element of a kernel's output, which has bindings in place of parameters. */
  readonly sizeOf?: (name: string) => number;
  /** How such an element measures a quantity's sensitivity, since it has too many inputs to move one by one. */
  readonly measure?: (
    values: readonly number[],
    compute: (args: readonly unknown[]) => readonly number[],
  ) => number[];
}

/** A field, with the range that its scalars take among those of the whole value. */
export interface Span extends Field {
  readonly start: number;
  readonly end: number;
}

/** The fields of a struct. Any other type is one field with no name. */
export function spansOf(whole: Schema): Span[] {
  let end = 0;
  return resultFields(whole).map(({ name, type }) => ({
    name,
    type,
    start: end,
    end: (end += packingOf(type).width),
  }));
}

/** Builds a value from its scalars. Matrices are f64, so that the reference rounds nothing. */
export function valueOf(type: Schema, flat: ArrayLike<number>, at = 0): unknown {
  switch (type.kind) {
    case 'scalar':
      return type.scalar === 'bool' ? flat[at] !== 0 : flat[at];
    case 'vector': {
      if (type.scalar === 'bool') return Array.from({ length: type.rows }, (_, i) => flat[at + i] !== 0);
      // Filled in over doubles, so that the library sees one kind of plain array.
      const vector = type.rows === 2 ? [-0, -0] : type.rows === 3 ? [-0, -0, -0] : [-0, -0, -0, -0];
      for (let i = 0; i < type.rows; i++) vector[i] = flat[at + i];
      return vector;
    }
    case 'matrix': {
      const matrix = new Float64Array(type.columns * type.rows);
      for (let i = 0; i < matrix.length; i++) matrix[i] = flat[at + i];
      return matrix;
    }
    case 'array': {
      const { width } = packingOf(type.element);
      const items: unknown[] = [];
      for (let i = 0; i < type.count; i++) items.push(valueOf(type.element, flat, at + i * width));
      return items;
    }
    case 'struct': {
      const struct: Record<string, unknown> = {};
      for (const field of fieldsOf(type)) {
        struct[field.name] = valueOf(field.type, flat, at);
        at += packingOf(field.type).width;
      }
      return struct;
    }
  }
}

/** The reverse of {@link valueOf}, for a value that is known to have the type. Gives the index after it. */
export function scalarsInto(flat: number[], type: Schema, value: unknown, at = 0): number {
  if (type.kind === 'scalar') flat[at++] = Number(value);
  else if (type.kind === 'struct') {
    for (const field of fieldsOf(type))
      at = scalarsInto(flat, field.type, (value as Record<string, unknown>)[field.name], at);
  } else if (type.kind === 'array') {
    for (const item of value as unknown[]) at = scalarsInto(flat, type.element, item, at);
  } else {
    const items = value as ArrayLike<number>;
    for (let i = 0; i < items.length; i++) flat[at++] = +items[i];
  }
  return at;
}
