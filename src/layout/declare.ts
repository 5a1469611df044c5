import type { Schema, StructSchema } from './schema.ts';

function typeName(schema: Schema): string {
  return schema.kind === 'array' ? `array<${typeName(schema.element)}, ${schema.count}>` : schema.name;
}

/** The WGSL declaration of a struct. */
export function declareWgsl(schema: StructSchema): string {
  const members = Object.entries(schema.fields).map(([name, field]) => `  ${name}: ${typeName(field)},\n`);
  return `struct ${schema.name} {\n${members.join('')}}`;
}
