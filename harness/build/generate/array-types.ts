// The TypeScript types of a mirror's arguments and result when it runs over arrays.

import { isHalfCode, packingOf } from '../../../src/arrays/packing.ts';
import { fieldsOf, type Schema } from '../../../src/layout/types.ts';

function dataType(name: string, type: Schema): string {
  return `${packingOf(type).arrayType.name}${isHalfCode(name, type) ? ' | Uint16Array' : ''}`;
}

export function argumentType(name: string, type: Schema): string {
  const data = dataType(name, type);
  if (type.kind === 'scalar') return `ArrayInput<${data}, ${type.scalar === 'bool' ? 'boolean' : 'number'}>`;
  return type.kind === 'struct' ? `ArrayInput<${data}, math.Readonly${type.name}>` : `ArrayInput<${data}>`;
}

export function resultType(name: string, type: Schema): string {
  if (type.kind !== 'struct') return dataType(name, type);
  return `{ ${fieldsOf(type)
    .map((field) => `${field.name}: ${packingOf(field.type).arrayType.name}`)
    .join('; ')} }`;
}
