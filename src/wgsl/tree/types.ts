// From wesl's types and constants, which may be abstract, to ours.

import { type ConstValue, matType, type ScalarType, type Type, typeToString, vecType } from 'wesl/core';
import { array, struct } from '../../layout/schema.ts';
import { fieldsOf, primitiveOf, type Scalar, type Schema } from '../../layout/types.ts';

/** The most scalars in one value. WGSL promises a function only 8,192 bytes of variables. */
const MAX_SCALARS = 16_384;

/** How many scalars a value of the type has. */
export function scalarCount(type: Schema): number {
  if (type.kind === 'array') return type.count * scalarCount(type.element);
  if (type.kind !== 'struct') return type.columns * type.rows;
  return fieldsOf(type).reduce((sum, field) => sum + scalarCount(field.type), 0);
}

const schemas = new WeakMap<Type, Schema>();

/** The schema of a concrete type. It throws a TypeError for one that a pure function cannot hold. */
export function schemaOfType(type: Type): Schema {
  const schema = schemas.get(type) ?? convertType(type);
  if (scalarCount(schema) > MAX_SCALARS)
    throw new TypeError(`${typeToString(type)} has more than the limit of ${MAX_SCALARS} scalars`);
  schemas.set(type, schema);
  return schema;
}

function convertType(type: Type): Schema {
  switch (type.kind) {
    case 'scalar':
      return primitiveOf(type.scalar as Scalar);
    case 'vector':
      return primitiveOf(type.elem.scalar as Scalar, type.size);
    case 'matrix':
      return primitiveOf(type.elem.scalar as Scalar, type.rows, type.cols);
    case 'array':
      if (!type.count) throw new TypeError(`${typeToString(type)} has no constant length; it must have one`);
      return array(schemaOfType(type.elem), type.count);
    case 'struct':
      // The results of frexp and modf have names that no program may write.
      return struct(
        type.name.replace(/^__/, ''),
        Object.fromEntries(type.members.map((member) => [member.name, schemaOfType(member.type)])),
      );
    case 'unknown':
      throw new TypeError('a type is not declared');
    default:
      throw new TypeError(`${typeToString(type)} is not supported; a pure function has only plain values`);
  }
}

/** A scalar, vector or matrix of the same shape, made of `scalar`. */
export function withScalar(shape: Type, scalar: ScalarType): Type {
  if (shape.kind === 'vector') return vecType(shape.size, scalar);
  return shape.kind === 'matrix' ? matType(shape.cols, shape.rows, scalar) : scalar;
}

export function scalarsIn(constant: ConstValue): number[] {
  return constant.kind === 'scalar' ? [Number(constant.value)] : constant.elements.flatMap(scalarsIn);
}
