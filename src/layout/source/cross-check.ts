// wgsl_reflect's opinion of each struct that we read. It misplaces fields after a nested `@size` or `@align`
// and cannot evaluate every constant, so it is given one struct at a time, with every name resolved.

import { WgslReflect } from 'wgsl_reflect/wgsl_reflect.module.js';
import { innermost, place, type Placed } from '../placement.ts';
import { type StructSchema, typeName } from '../types.ts';
import { placeOfField } from './module.ts';

function restate(schema: StructSchema, { members }: Placed): string {
  const lines = members.map(({ name, placed }, i) => {
    const field = schema.fields[name];
    const opaque = innermost(placed).schema.kind === 'struct';
    const given = field.kind === 'attributed' ? field : undefined;
    const { size = opaque ? placed.size : 0, align = opaque ? placed.align : 0 } = given ?? {};
    const type = opaque ? 'f16' : typeName(placed.schema);
    return `${size ? `@size(${size})` : ''} ${align ? `@align(${align})` : ''} m${i}: ${type},`;
  });
  return `struct S { ${lines.join('\n')} }`;
}

/** Throws if wgsl_reflect puts a field of the struct, or of one inside it, elsewhere than we do. */
export function crossCheck(schema: StructSchema, seen = new Set<StructSchema>()): void {
  if (seen.has(schema)) return;
  seen.add(schema);
  const ours = place(schema);
  const [theirs] = new WgslReflect(restate(schema, ours)).structs;
  ours.members.forEach(({ name, offset, placed }, i) => {
    const last = i === ours.members.length - 1 && !ours.runtimeSized;
    if (theirs.members[i].offset !== offset || (last && theirs.size !== ours.size)) {
      placeOfField(schema, name).fail(
        `twinmath puts ${schema.name}.${name} at byte ${offset} of ${ours.size}, and wgsl_reflect at ${theirs.members[i].offset} of ${theirs.size}; one of them has a bug`,
      );
    }
    const inner = innermost(placed).schema;
    if (inner.kind === 'struct') crossCheck(inner, seen);
  });
}
