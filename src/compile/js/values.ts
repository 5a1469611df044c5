// How generated JavaScript holds values: as twinmath's own functions take them, so that a debugger shows them plainly.
// A vector or a matrix is a flat array, an array is an array of its elements, and a struct is an object.

import { fieldsOf, type Primitive, type Schema } from '../../layout/types.ts';

export const isPrimitive = (type: Schema): type is Primitive => 'scalar' in type;

/** The same for each of `count` things, in order. */
export const times = (count: number, write: (i: number) => string): string[] =>
  Array.from({ length: count }, (_, i) => write(i));

/** A struct or an array, of these fields or elements. */
export function compose(type: Schema, parts: readonly string[]): string {
  if (type.kind !== 'struct') return `[${parts.join(', ')}]`;
  return `{ ${fieldsOf(type)
    .map(({ name }, i) => `${name}: ${parts[i]}`)
    .join(', ')} }`;
}

/** A value made of these scalars. */
export function valueOf(type: Schema, scalars: readonly string[]): string {
  let next = 0;
  const build = (part: Schema): string => {
    if (part.kind === 'scalar') return scalars[next++];
    if (part.kind === 'struct')
      return compose(
        part,
        fieldsOf(part).map((field) => build(field.type)),
      );
    if (part.kind === 'array')
      return compose(
        part,
        times(part.count, () => build(part.element)),
      );
    return compose(
      part,
      times(part.columns * part.rows, () => scalars[next++]),
    );
  };
  return build(type);
}

/** The scalars of the value at `path`. */
export function scalarsAt(type: Schema, path: string): string[] {
  if (type.kind === 'scalar') return [path];
  if (type.kind === 'struct')
    return fieldsOf(type).flatMap((field) => scalarsAt(field.type, `${path}.${field.name}`));
  if (type.kind !== 'array') return times(type.columns * type.rows, (i) => `${path}[${i}]`);
  return times(type.count, (i) => `${path}[${i}]`).flatMap((element) => scalarsAt(type.element, element));
}

/** A copy of the value at `path` that shares nothing with it. */
export function copyOf(type: Schema, path: string): string {
  if (isPrimitive(type)) return valueOf(type, scalarsAt(type, path));
  if (type.kind === 'struct')
    return compose(
      type,
      fieldsOf(type).map((field) => copyOf(field.type, `${path}.${field.name}`)),
    );
  return type.element.kind === 'scalar'
    ? `${path}.slice()`
    : `${path}.map(($item) => (${copyOf(type.element, '$item')}))`;
}
