// Values and errors as reports show them.

import type { Shape } from '../../src/arrays/packing.ts';

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The shortest decimal that rounds to the same f32. */
function formatF32(value: number): string {
  for (let digits = 1; digits < 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
  return String(Number(value.toPrecision(9)));
}

/** A value as JavaScript source, given its scalars. Large u32s are in hexadecimal, where their fields show. */
export function formatValue(shape: Shape, flat: ArrayLike<number>): string {
  let at = 0;
  const list = (count: number, item: Shape): string =>
    `[${Array.from({ length: count }, () => format(item)).join(', ')}]`;
  const format = (part: Shape): string => {
    if (part.kind === 'struct')
      return `{ ${part.fields.map((field) => `${field.name}: ${format(field.shape)}`).join(', ')} }`;
    if (part.kind === 'array') return list(part.count, part.element);
    if (part.kind === 'matrix') return list(part.columns * part.rows, { kind: 'scalar', scalar: 'f32' });
    if (part.kind === 'vector') return list(part.size, { kind: 'scalar', scalar: part.scalar });
    const value = flat[at++];
    if (part.scalar === 'bool') return String(value !== 0);
    if (part.scalar === 'f32') return Object.is(value, -0) ? '-0' : formatF32(value);
    return part.scalar === 'u32' && value > 0xffff
      ? `0x${value.toString(16).padStart(8, '0')}`
      : String(value);
  };
  return format(shape);
}

/** The path to each scalar of a value, such as `result.min[2]`. */
export function scalarNames(shape: Shape, path: string): string[] {
  if (shape.kind === 'scalar') return [path];
  if (shape.kind === 'struct')
    return shape.fields.flatMap((field) => scalarNames(field.shape, `${path}.${field.name}`));
  const length =
    shape.kind === 'array' ? shape.count : shape.kind === 'vector' ? shape.size : shape.columns * shape.rows;
  const items = Array.from({ length }, (_, i) => `${path}[${i}]`);
  return shape.kind === 'array' ? items.flatMap((item) => scalarNames(shape.element, item)) : items;
}
