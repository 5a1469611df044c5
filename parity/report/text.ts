// Values and errors as reports show them.

import { fieldsOf, primitiveOf, type Schema } from '../../src/layout/types.ts';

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

/** A value as JavaScript source, given its scalars. Large u32s are in hexadecimal, where their fields show. A missing scalar is shown as `gap`. */
export function formatValue(type: Schema, flat: ArrayLike<number | undefined>, gap = ''): string {
  let at = 0;
  const list = (count: number, item: Schema): string =>
    `[${Array.from({ length: count }, () => format(item)).join(', ')}]`;
  const format = (part: Schema): string => {
    if (part.kind === 'struct')
      return `{ ${fieldsOf(part)
        .map((field) => `${field.name}: ${format(field.type)}`)
        .join(', ')} }`;
    if (part.kind === 'array') return list(part.count, part.element);
    if (part.kind === 'matrix') return list(part.columns * part.rows, primitiveOf('f32'));
    if (part.kind === 'vector') return list(part.rows, primitiveOf(part.scalar));
    const value = flat[at++];
    if (value === undefined) return gap;
    if (part.scalar === 'bool') return String(value !== 0);
    if (part.scalar === 'f32') return Object.is(value, -0) ? '-0' : formatF32(value);
    return part.scalar === 'u32' && value > 0xffff
      ? `0x${value.toString(16).padStart(8, '0')}`
      : String(value);
  };
  return format(type);
}

/** The path to each scalar of a value, such as `result.min[2]`. */
export function scalarNames(type: Schema, path: string): string[] {
  if (type.kind === 'scalar') return [path];
  if (type.kind === 'struct')
    return fieldsOf(type).flatMap((field) => scalarNames(field.type, `${path}.${field.name}`));
  const length =
    type.kind === 'array' ? type.count : type.kind === 'vector' ? type.rows : type.columns * type.rows;
  const items = Array.from({ length }, (_, i) => `${path}[${i}]`);
  return type.kind === 'array' ? items.flatMap((item) => scalarNames(type.element, item)) : items;
}
