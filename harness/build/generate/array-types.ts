// The TypeScript types of a mirror's arguments and result when it runs over arrays.

import { isHalfCode, packingOf, type Shape } from '../../../src/arrays/packing.ts';

function dataType(name: string, shape: Shape): string {
  return `${packingOf(shape).arrayType.name}${isHalfCode(name, shape) ? ' | Uint16Array' : ''}`;
}

export function argumentType(name: string, shape: Shape): string {
  const data = dataType(name, shape);
  if (shape.kind === 'scalar')
    return `ArrayInput<${data}, ${shape.scalar === 'bool' ? 'boolean' : 'number'}>`;
  return shape.kind === 'struct' ? `ArrayInput<${data}, math.Readonly${shape.name}>` : `ArrayInput<${data}>`;
}

export function resultType(name: string, shape: Shape): string {
  if (shape.kind !== 'struct') return dataType(name, shape);
  return `{ ${shape.fields.map((field) => `${field.name}: ${packingOf(field.shape).arrayType.name}`).join('; ')} }`;
}
