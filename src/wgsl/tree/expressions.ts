// Reads an expression from the leaves up, and folds it as far as its operands are constants.

import {
  type BinaryExpression,
  boolType,
  type ConstElem,
  convertValue,
  type ExpressionElem,
  type RefIdentElem,
  refDecl,
  resolveTypeRef,
  typeOfDecl,
  type UnaryExpression,
} from 'wesl/core';
import { call } from './calls.ts';
import { isPlace } from './nodes.ts';
import type { FunctionScope, Operand } from './operands.ts';
import { binary, indexed, member, unary } from './operators.ts';

/** The constants that are being read, to find one that refers to itself. */
const reading = new Set<ConstElem>();

function readConstant(scope: FunctionScope, at: RefIdentElem, declaration: ConstElem): Operand {
  if (reading.has(declaration)) scope.fail(at, `${at.ident.originalName} is defined in terms of itself`);
  reading.add(declaration);
  try {
    const operand = readOperand(scope, declaration.init!);
    const { typeRef } = declaration.name;
    if (!typeRef) return { ...operand, at };
    const type = resolveTypeRef(typeRef, scope.syntax.context);
    const node = scope.use(operand, type);
    return operand.value ? { at, type, value: convertValue(operand.value, type)! } : { at, type, node };
  } finally {
    reading.delete(declaration);
  }
}

function readName(scope: FunctionScope, elem: RefIdentElem): Operand {
  const { context } = scope.syntax;
  const name = elem.ident.originalName;
  const declared = refDecl(elem.ident, context.bindings) ?? scope.fail(elem, `${name} is not declared`);
  const variable = scope.variables.get(declared);
  if (variable) return scope.computed(elem, typeOfDecl(declared, context), { kind: 'variable', variable });
  switch (declared.declElem?.kind) {
    case 'const':
      return readConstant(scope, elem, declared.declElem);
    case 'gvar': {
      const space = declared.declElem.template?.[0].name;
      if (space !== 'private') {
        const what = space === 'workgroup' ? 'shared by a workgroup' : 'a binding';
        scope.fail(
          elem,
          `${name} is ${what}, which a pure function cannot use; pass its value as a parameter`,
        );
      }
      return scope.privateVariable(elem, declared.declElem);
    }
    case 'override':
      return scope.fail(elem, `${name} is an override, so its value is not known until a pipeline is made`);
    default:
      return scope.fail(elem, `${name} is not a value`);
  }
}

function readUnary(scope: FunctionScope, elem: UnaryExpression): Operand {
  const operand = readOperand(scope, elem.expression);
  const operator = elem.operator.value;
  if (operator === '&') {
    if (!operand.node || !isPlace(operand.node)) scope.fail(elem, '& needs a variable, or a part of one');
    return { ...operand, type: { kind: 'ptr', space: 'function', elem: operand.type } };
  }
  if (operator === '*')
    return operand.type.kind === 'ptr'
      ? { ...operand, type: operand.type.elem }
      : scope.fail(elem, '* needs a pointer');
  return operand.value ? scope.fold(elem) : unary(scope, elem, operator, operand);
}

function readBinary(scope: FunctionScope, elem: BinaryExpression): Operand {
  const operator = elem.operator.value;
  const [a, b] = [readOperand(scope, elem.left), readOperand(scope, elem.right)];
  const at = { start: elem.operator.span[0] };
  // wesl does not fold matrices, so those are worked out in f32 when the function runs.
  if (a.value && b.value && a.type.kind !== 'matrix' && b.type.kind !== 'matrix') return scope.fold(elem);
  if (operator !== '&&' && operator !== '||') return binary(scope, at, operator, a, b);
  const [left, right] = [scope.use(a, boolType), scope.use(b, boolType)];
  return scope.computed(at, boolType, { kind: 'logical', operator, left, right });
}

function read(scope: FunctionScope, elem: ExpressionElem): Operand {
  switch (elem.kind) {
    case 'literal':
      return scope.fold(elem);
    case 'ref':
      return readName(scope, elem);
    case 'type':
      return scope.fail(elem, `${scope.syntax.textOf(elem)} is a type; it must be a value`);
    case 'parenthesized-expression':
      return readOperand(scope, elem.expression);
    case 'unary-expression':
      return readUnary(scope, elem);
    case 'binary-expression':
      return readBinary(scope, elem);
    case 'component-expression': {
      const [base, index] = [readOperand(scope, elem.base), readOperand(scope, elem.access)];
      return base.value && index.value ? scope.fold(elem) : indexed(scope, elem, base, index);
    }
    case 'component-member-expression': {
      const base = readOperand(scope, elem.base);
      return base.value ? scope.fold(elem) : member(scope, elem.access, base, elem.access.name);
    }
    case 'call-expression':
      return call(scope, elem, readArguments(scope, elem.arguments));
  }
}

export function readOperand(scope: FunctionScope, elem: ExpressionElem): Operand {
  const operand = scope.syntax.nested(elem, () => read(scope, elem));
  // wesl would leave `select(1, 2, flag)` abstract, though only a constant can be.
  scope.syntax.context.bindings.expressionTypes.set(elem, operand.type);
  return operand;
}

export function readArguments(scope: FunctionScope, elems: readonly ExpressionElem[]): Operand[] {
  return elems.map((elem) => readOperand(scope, elem));
}
