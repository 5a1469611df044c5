// The types in shaders/, as source, so that nothing has to read WGSL at run time to know them.

import { fieldsOf, type Schema, type Signature } from '../../../src/layout/types.ts';
import { schemaOf } from '../../../src/wgsl/signature.ts';
import { closureOf } from '../../../src/wgsl/snippet.ts';
import { emit } from './files.ts';
import type { Declaration } from './read-shaders.ts';

/** An expression for a schema, in a file that has `primitives` and the structs in scope. */
export function schemaSource(type: Schema, structs = ''): string {
  if (type.kind === 'struct') return structs + type.name;
  if (type.kind === 'array')
    return `{ kind: 'array', element: ${schemaSource(type.element, structs)}, count: ${type.count}, depth: ${type.depth} }`;
  return type.scalar === 'bool'
    ? `/* @__PURE__ */ primitiveOf('bool', ${type.rows})`
    : `primitives.${type.name}`;
}

function structSource(type: Schema): string[] {
  if (type.kind !== 'struct') return [];
  const fields = fieldsOf(type).map((field) => `${field.name}: ${schemaSource(field.type)}`);
  // With a prototype, the fields would share V8's hidden class with the struct's values, and it would box their numbers.
  return [
    `export const ${type.name}: StructSchema = { kind: 'struct', name: '${type.name}', fields: { __proto__: null as never, ${fields.join(', ')} }, runtimeSized: false, depth: ${type.depth} };`,
  ];
}

/** A schema for each struct, and a signature for each mirror. */
export function emitSignatures(declarations: readonly Declaration[], signatures: readonly Signature[]): void {
  const structs = closureOf(declarations.filter(({ kind }) => kind === 'struct'));
  emit('src/arrays/signatures.generated.ts', [
    "import * as primitives from '../layout/primitives.ts';",
    "import { primitiveOf, type Signature, type StructSchema } from '../layout/types.ts';",
    ...(structs as Declaration[]).flatMap((next) =>
      next.kind === 'struct' ? structSource(schemaOf(next)) : [],
    ),
    ...signatures.map(({ name, parameters, result }) => {
      const list = parameters.map((next) => `{ name: '${next.name}', type: ${schemaSource(next.type)} }`);
      return `export const ${name}: Signature = { name: '${name}', parameters: [${list.join(', ')}], result: ${schemaSource(result)} };`;
    }),
  ]);
}
