// Types WGSL's operators, indices and members.

import {
  boolType,
  commonType,
  concretize,
  elemScalar,
  i32Type,
  matType,
  type ScalarType,
  sameType,
  type Type,
  typeToString,
  u32Type,
  vecType,
} from 'wesl/core';
import type { BinaryOperator, Expression, UnaryOperator } from './nodes.ts';
import type { FunctionScope, Operand, Position } from './operands.ts';
import { scalarCount, withScalar } from './types.ts';

/** The scalar types that each operator takes. */
const SCALARS: readonly (readonly [RegExp, RegExp])[] = [
  [/^[=!]=$/, /./],
  [/^[&|]$/, /^(bool|[iu]32)$/],
  [/^(<<|>>|[~^])$/, /^[iu]32$/],
  [/^!$/, /^bool$/],
  [/./, /\d/],
];

function takes(operator: string, { scalar }: ScalarType): boolean {
  return SCALARS.find(([operators]) => operators.test(operator))![1].test(scalar);
}

export function unary(
  scope: FunctionScope,
  at: Position,
  operator: UnaryOperator,
  operand: Operand,
): Operand {
  const scalar = elemScalar(operand.type);
  if (
    !scalar ||
    operand.type.kind === 'matrix' ||
    !takes(operator, scalar) ||
    (operator === '-' && scalar === u32Type)
  )
    scope.fail(at, `${operator} does not apply to ${typeToString(operand.type)}`);
  return scope.computed(at, operand.type, { kind: 'unary', operator, operand: scope.use(operand) });
}

/** A scalar, repeated to fill a vector or a matrix. */
export function spread(scope: FunctionScope, at: Position, scalar: Expression, type: Type): Operand {
  const components = Array<number>(scalarCount(scope.schema(at, type))).fill(0);
  if (scalar.kind === 'constant')
    return scope.computed(at, type, { kind: 'constant', values: components.map(() => scalar.values[0]) });
  return scope.computed(at, type, { kind: 'swizzle', base: scalar, components });
}

function productType(left: Type, right: Type): Type | undefined {
  if (left.kind === 'vector' && right.kind === 'matrix')
    return left.size === right.rows ? vecType(right.cols, left.elem) : undefined;
  if (left.kind !== 'matrix') return undefined;
  if (right.kind === 'vector') return left.cols === right.size ? vecType(left.rows, left.elem) : undefined;
  return right.kind === 'matrix' && left.cols === right.rows
    ? matType(right.cols, left.rows, left.elem)
    : undefined;
}

export function binary(
  scope: FunctionScope,
  at: Position,
  operator: BinaryOperator,
  a: Operand,
  b: Operand,
): Operand {
  const refuse = (): never =>
    scope.fail(at, `${operator} does not apply to ${typeToString(a.type)} and ${typeToString(b.type)}`);
  const isShift = operator === '<<' || operator === '>>';
  const [first, second] = [elemScalar(a.type) ?? refuse(), elemScalar(b.type) ?? refuse()];
  const scalar = concretize(isShift ? first : (commonType(first, second) ?? refuse())) as ScalarType;
  const [leftType, rightType] = [withScalar(a.type, scalar), withScalar(b.type, scalar)];
  let left = scope.use(a, leftType);
  let right = scope.use(b, isShift ? withScalar(b.type, u32Type) : rightType);
  const kinds = [leftType.kind, rightType.kind];
  if (!takes(operator, scalar)) refuse();

  if (kinds.includes('matrix')) {
    if (operator === '*' && !kinds.includes('scalar'))
      return scope.computed(at, productType(leftType, rightType) ?? refuse(), {
        kind: 'product',
        left,
        right,
      });
    if (!(kinds.includes('scalar') ? /^\*$/ : /^[+-]$/).test(operator)) refuse();
  }
  const shape = leftType.kind === 'scalar' ? rightType : leftType;
  if (!sameType(leftType, rightType)) {
    if (!kinds.includes('scalar') || !/^[-+*/%]$/.test(operator)) refuse();
    if (leftType.kind === 'scalar') left = scope.use(spread(scope, at, left, shape));
    else right = scope.use(spread(scope, at, right, shape));
  }
  const type = /^([=!]=|[<>]=?)$/.test(operator) ? withScalar(shape, boolType) : shape;
  return scope.computed(at, type, { kind: 'binary', operator, left, right });
}

/** `p.x` and `p[i]` look through a pointer. */
function pointee(operand: Operand): Operand {
  return operand.type.kind === 'ptr' ? { ...operand, type: operand.type.elem } : operand;
}

export function indexed(scope: FunctionScope, at: Position, given: Operand, position: Operand): Operand {
  const base = pointee(given);
  const type = concretize(base.type);
  const [element, count = 0] =
    type.kind === 'matrix'
      ? [vecType(type.rows, type.elem), type.cols]
      : type.kind === 'vector'
        ? [type.elem, type.size]
        : type.kind === 'array'
          ? [type.elem, type.count]
          : scope.fail(at, `${typeToString(type)} has no elements`);
  const index = scope.use(position, position.type === u32Type ? u32Type : i32Type);
  if (index.kind === 'constant' && !(index.values[0] >= 0 && index.values[0] < count))
    scope.fail(at, `an index is ${index.values[0]}; it must be from 0 to ${count - 1}`);
  return scope.computed(at, element, { kind: 'index', base: scope.use(base), index });
}

export function constantIndex(at: Position, value: number): Operand {
  return { at, type: i32Type, value: { kind: 'scalar', type: i32Type, value } };
}

export function member(scope: FunctionScope, at: Position, given: Operand, name: string): Operand {
  const base = pointee(given);
  const { type } = base;
  if (type.kind === 'struct') {
    const field = type.members.findIndex((next) => next.name === name);
    if (field >= 0)
      return scope.computed(at, type.members[field].type, { kind: 'member', base: scope.use(base), field });
  } else if (type.kind === 'vector' && /^([xyzw]{1,4}|[rgba]{1,4})$/.test(name)) {
    const components = Array.from(name, (letter) => 'xyzwrgba'.indexOf(letter) % 4);
    if (components.every((component) => component < type.size)) {
      if (components.length === 1) return indexed(scope, at, base, constantIndex(at, components[0]));
      const picked = vecType(components.length as 2 | 3 | 4, type.elem);
      return scope.computed(at, picked, { kind: 'swizzle', base: scope.use(base), components });
    }
  }
  return scope.fail(at, `${typeToString(type)} has no member ${name}`);
}
