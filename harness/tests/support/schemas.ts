// Seeded random schemas, with the WGSL that a person would write for them.

import * as layout from 'twinmath/layout';
import type { Attributed, Primitive, Schema, StructSchema } from 'twinmath/layout';
import type { Random } from '../../../parity/runner/random.ts';
import * as primitives from '../../../src/layout/primitives.ts';
import { typeName, typeOfField } from '../../../src/layout/types.ts';

export interface Wishes {
  readonly f16: boolean;
  readonly attributes: boolean;
  readonly runtimeSized: boolean;
}

export function randomStruct(random: Random, wishes: Wishes, prefix = 'S'): StructSchema {
  const leaves = Object.values<Primitive>(primitives).filter(
    ({ scalar, world }) => !world && (wishes.f16 || scalar !== 'f16'),
  );
  // Small types are what make layouts awkward.
  const small = leaves.filter(({ columns, rows }) => columns === 1 && rows < 4);
  let structs = 0;

  function randomType(depth: number): Schema {
    if (depth === 0 || random.chance(0.6)) return random.pick(random.chance(0.5) ? small : leaves);
    return random.chance(0.5)
      ? layout.array(randomType(depth - 1), random.integer(1, 3))
      : make(depth - 1, false);
  }

  function randomField(depth: number): Schema | Attributed {
    const type = randomType(depth);
    // std140's measures are the largest, so these attributes are valid under all rules.
    const { size, align } = layout.layoutOf(type, 'std140');
    let field: Schema | Attributed = type;
    if (wishes.attributes && random.chance(0.15)) field = layout.sized(size + random.integer(0, 90), field);
    if (wishes.attributes && random.chance(0.15))
      field = layout.aligned(align << random.integer(0, 3), field);
    return field;
  }

  function make(depth: number, runtimeSized: boolean): StructSchema {
    const fields = Array.from({ length: random.integer(1, 5) }, (_, i) => [`m${i}`, randomField(depth)]);
    if (runtimeSized) fields.push(['rest', layout.array(randomType(1))]);
    return layout.struct(`${prefix}${structs++}`, Object.fromEntries(fields));
  }

  return make(3, wishes.runtimeSized);
}

/** The structs with `@size` and `@align` as the schema has them, outermost first. It uses no offset of ours. */
export function declareWithAttributes(schema: Schema): string {
  if (schema.kind !== 'struct') return schema.kind === 'array' ? declareWithAttributes(schema.element) : '';
  const members = Object.entries(schema.fields).map(([name, field]) => {
    const { size, align } = field.kind === 'attributed' ? field : { size: undefined, align: undefined };
    return `  ${size ? `@size(${size}) ` : ''}${align ? `@align(${align}) ` : ''}${name}: ${typeName(typeOfField(field))},\n`;
  });
  const inner = Object.values(schema.fields).map((field) => declareWithAttributes(typeOfField(field)));
  return `struct ${schema.name} {\n${members.join('')}}\n${inner.join('')}`;
}
