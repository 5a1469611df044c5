// The TypeScript types of a mirror's arguments and result when it runs over arrays.

import { packingOf, type Shape } from '../../src/layout/packed/shape.ts';

export function argumentType(shape: Shape): string {
  const data = packingOf(shape).arrayType.name;
  if (shape.kind === 'scalar')
    return `ArrayInput<${data}, ${shape.scalar === 'bool' ? 'boolean' : 'number'}>`;
  return shape.kind === 'struct' ? `ArrayInput<${data}, math.Readonly${shape.name}>` : `ArrayInput<${data}>`;
}

export function resultType(shape: Shape): string {
  if (shape.kind !== 'struct') return packingOf(shape).arrayType.name;
  return `{ ${shape.fields.map((field) => `${field.name}: ${packingOf(field.shape).arrayType.name}`).join('; ')} }`;
}
