import { mustBe } from '../../core/describe.ts';
import { PADDING_NAME } from '../declare.ts';
import { placeBy, type Rules } from '../offsets.ts';
import { innermost, place, type Placed } from '../placement.ts';
import { HEADING, memberRow } from '../table.ts';
import { type StructSchema, typeName } from '../types.ts';
import { crossCheck } from './cross-check.ts';
import { WgslModule } from './module.ts';

/**
 * The schema of the struct with this name in WGSL source. It throws a `WgslError`, with the line and the cause, if the
 * struct or something that it depends on cannot be read. Only that struct and what it refers to are parsed, so the rest
 * of the source cannot stop it. The wgsl_reflect library confirms the offsets.
 *
 * Counts, sizes and alignments may use constants, arithmetic and bit operators, vector components, conversions, `min`,
 * `max`, `clamp`, `abs`, `floor` and `ceil`. The source may have 4,194,304 characters, and brackets, aliases and
 * constants may nest 200 deep.
 */
export function structFromWgsl(source: string, name: string): StructSchema {
  if (typeof name !== 'string') throw new TypeError(mustBe('name', name, 'the name of a struct'));
  const module = new WgslModule(source);
  const declaration = module.own(name);
  const isType = declaration?.keyword === 'struct' || declaration?.keyword === 'alias';
  const schema = isType ? module.type(declaration.at.copy()) : undefined;
  if (schema?.kind !== 'struct') {
    const names = module.structs.map((other) => other.name).join(', ');
    throw new TypeError(`the source has no struct named ${name}; it has ${names || 'no structs'}`);
  }
  crossCheck(schema);
  return schema;
}

/** A side-by-side table for each pair of structs that differ, outermost first. */
function differences(ours: Placed, theirs: Placed, seen: Map<Placed, Set<Placed>>): string[] {
  if (seen.get(ours)?.has(theirs)) return [];
  seen.set(ours, (seen.get(ours) ?? new Set<Placed>()).add(theirs));
  const fields = new Map(ours.members.map(({ name, placed }) => [name, placed]));
  const members = theirs.members.filter(({ name }) => fields.has(name) || !PADDING_NAME.test(name));
  const inner = members.flatMap(({ name, placed }) => {
    const [a, b] = [innermost(fields.get(name) ?? placed), innermost(placed)];
    return a !== b && a.width === 0 && b.width === 0 ? differences(a, b, seen) : [];
  });

  const length = Math.max(ours.members.length, members.length);
  const column = ({ runtimeSized, size }: Placed, rows: string[]): string[] => [
    ...Array.from({ length }, (_, i) => rows[i] ?? ''),
    runtimeSized ? 'runtime-sized' : `size ${size}`,
  ];
  const [left, right] = [column(ours, ours.members.map(memberRow)), column(theirs, members.map(memberRow))];
  if (left.every((text, i) => text === right[i])) return inner;

  const titles = [`schema ${typeName(ours.schema)}`, `WGSL ${typeName(theirs.schema)}`];
  const width = Math.max(HEADING.length, titles[0].length, ...left.map((text) => text.length));
  const line = (a: string, mark: string, b: string): string => `${a.padEnd(width)}  ${mark}  ${b}`.trimEnd();
  const rows = left.map((text, i) => line(text, text === right[i] ? '|' : '≠', right[i]));
  return [[line(titles[0], '|', titles[1]), line(HEADING, '|', HEADING), ...rows].join('\n'), ...inner];
}

/**
 * Throws, with both layouts side by side, unless the source has a struct of the schema's name with the same field
 * names, types, order, offsets, strides and size as `rules` give the schema. Members of the WGSL struct named `_pad`,
 * `_pad0`, `_pad1`, … need no field in the schema. The source is read as {@link structFromWgsl} reads it.
 */
export function assertLayout(schema: StructSchema, source: string, rules?: Rules): void {
  const ours = placeBy(schema, rules);
  if (schema.kind !== 'struct') throw new TypeError(`schema is ${typeName(schema)}; it must be a struct`);
  const tables = differences(ours, place(structFromWgsl(source, schema.name)), new Map());
  if (tables.length > 0) throw new Error(`${schema.name} differs from its WGSL:\n\n${tables.join('\n\n')}`);
}
