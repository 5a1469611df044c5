// Layouts as text.

import { placeBy, type Rules } from './offsets.ts';
import type { Member, Placed } from './placement.ts';
import { type StructSchema, typeName } from './types.ts';

export const HEADING = 'offset    size  field';

function row(offset: number, size: number | string, text: string): string {
  return `${String(offset).padStart(6)}  ${String(size).padStart(6)}  ${text}`;
}

/** Two members with the same row have the same bytes, if the structs that they name do. */
export function memberRow({ name, offset, placed }: Member): string {
  const strides: number[] = [];
  for (let part: Placed | undefined = placed; part?.stride; part = part.element) strides.push(part.stride);
  const note = strides.length > 0 ? ` (stride ${strides.join(', ')})` : '';
  return row(
    offset,
    placed.runtimeSized ? 'rest' : placed.size,
    `${name}: ${typeName(placed.schema)}${note}`,
  );
}

/** A table of a struct's offsets, sizes and padding, in bytes. */
export function formatLayout(schema: StructSchema, rules?: Rules): string {
  const { members, size, align, runtimeSized } = placeBy(schema, rules);
  if (schema.kind !== 'struct') throw new TypeError(`schema is ${typeName(schema)}; it must be a struct`);
  const rows = members.flatMap((member, i) => {
    const end = member.offset + member.placed.size;
    const gap = (members[i + 1]?.offset ?? (runtimeSized ? end : size)) - end;
    return gap > 0 ? [memberRow(member), row(end, gap, '(padding)')] : [memberRow(member)];
  });
  const title = `struct ${schema.name}: size ${runtimeSized ? 'at least ' : ''}${size}, align ${align}`;
  return [title, HEADING, ...rows].join('\n');
}
