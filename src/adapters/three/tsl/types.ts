import { type Schema, typeName } from '../../../layout/types.ts';

const TSL_SCALARS = { f32: 'float', i32: 'int', u32: 'uint', bool: 'bool' };

/** The name of a type in TSL. One that TSL lacks keeps WGSL's name, which three.js passes on as it is. */
export function tslType(type: Schema): string {
  if (!('scalar' in type) || type.scalar === 'f16') return typeName(type);
  if (type.kind === 'scalar') return TSL_SCALARS[type.scalar];
  if (type.kind === 'vector') return `${type.scalar[0].replace('f', '')}vec${type.rows}`;
  return type.columns === type.rows ? `mat${type.columns}` : type.name;
}
