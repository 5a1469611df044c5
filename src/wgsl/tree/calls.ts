// Types calls: of constructors, of built-in functions and of the module's own.

import {
  builtinFnType,
  concretize,
  convertible,
  elemScalar,
  f16Type,
  f32Type,
  type FnElem,
  type FunctionCallExpression,
  i32Type,
  isAbstract,
  refDecl,
  resolveTypeRef,
  sameType,
  type Type,
  typeOfDecl,
  typeOfExpr,
  typeToString,
  u32Type,
} from 'wesl/core';
import { isBuiltIn } from '../built-ins.ts';
import type { Call, Expression } from './nodes.ts';
import type { FunctionScope, Operand, Position } from './operands.ts';
import { spread } from './operators.ts';
import { scalarCount, withScalar } from './types.ts';

const CONSTRUCTOR = /^(bool|[fiu]32|f16|array|vec[234][fhiu]?|mat[234]x[234][fh]?)$/;
/** Built-ins that read memory or other invocations. */
const IMPURE = /^(atomic|texture|subgroup|quad|workgroup|storage|dpd[xy]|fwidth|arrayLength$)/;

const listOf = (args: readonly Operand[]): string => args.map(({ type }) => typeToString(type)).join(', ');

export function userCall(
  scope: FunctionScope,
  at: Position,
  declaration: FnElem,
  args: readonly Operand[],
): Call {
  const { typed: callee, privates } = scope.callee(declaration, at);
  const { params } = declaration;
  if (args.length !== params.length)
    scope.fail(at, `${callee.name} is given ${args.length} arguments; it must have ${params.length}`);
  const given = args.map((arg, i) => {
    const type = resolveTypeRef(params[i].name.typeRef!, scope.syntax.context);
    // A private variable is passed as a function's own is, so the address space makes no difference.
    const isPointer = type.kind === 'ptr' && arg.type.kind === 'ptr';
    return scope.use(arg, isPointer && sameType(type.elem, arg.type.elem) ? arg.type : type);
  });
  return {
    kind: 'call',
    callee,
    args: [...given, ...privates.map((next) => scope.privateVariable(at, next).node)],
  };
}

function construct(scope: FunctionScope, at: Position, given: Type, args: readonly Operand[]): Operand {
  const type = concretize(given);
  const refuse = (): never => scope.fail(at, `${typeToString(type)} cannot be made of (${listOf(args)})`);
  const scalar = elemScalar(type);
  let types: Type[];
  if (type.kind === 'struct') types = type.members.map((member) => member.type);
  else if (type.kind === 'array') types = Array<Type>(type.count ?? 0).fill(type.elem);
  else types = args.map((arg) => withScalar(arg.type, scalar ?? refuse()));
  if (types.length !== args.length) refuse();

  if (scalar && args.length === 1) {
    const [arg] = args;
    if (sameType(arg.type, type)) return arg;
    if (type.kind === 'vector' && arg.type.kind === 'scalar')
      return spread(scope, at, scope.use(arg, scalar), type);
    if (!elemScalar(arg.type) || !sameType(types[0], type)) refuse();
    return scope.computed(at, type, { kind: 'convert', operand: scope.use(arg) });
  }
  const parts = args.map((arg, i) => scope.use(arg, types[i]));
  if (parts.reduce((sum, part) => sum + scalarCount(part.type), 0) !== scalarCount(scope.schema(at, type)))
    refuse();
  return scope.computed(at, type, { kind: 'construct', parts });
}

function bitcast(scope: FunctionScope, at: Position, type: Type, args: readonly Operand[]): Operand {
  const bitsOf = (of: Type): number => {
    const scalar = of.kind === 'matrix' ? undefined : elemScalar(of)?.scalar;
    return Number(scalar?.slice(1)) * (of.kind === 'vector' ? of.size : 1);
  };
  const [arg] = args;
  if (args.length !== 1 || bitsOf(concretize(arg.type)) !== bitsOf(type))
    scope.fail(at, `(${listOf(args)}) cannot be cast to the bits of ${typeToString(type)}`);
  // An abstract integer that is cast to u32 may be too large for an i32.
  const isUnsigned = elemScalar(type) === u32Type && convertible(arg.type, type);
  return scope.computed(at, type, {
    kind: 'bitcast',
    operand: scope.use(arg, isUnsigned ? type : undefined),
  });
}

function builtin(
  scope: FunctionScope,
  elem: FunctionCallExpression,
  name: string,
  args: readonly Operand[],
): Operand {
  if (IMPURE.test(name)) scope.fail(elem, `${name} is not supported, because it is not a pure function`);
  if (!isBuiltIn(name)) scope.fail(elem, `${name} is not declared`);
  const types = args.map(({ type }) => type);
  const found = builtinFnType(name, types);
  if (found.kind === 'unknown') scope.fail(elem, `there is no function ${name}(${listOf(args)})`);
  const isInexact = !isAbstract(found) && /^f/.test(elemScalar(found)?.scalar ?? 'f');
  if (!isInexact && args.every(({ value }) => value) && (isAbstract(found) || scope.canFold(elem)))
    return scope.fold(elem);
  // Each abstract argument takes the first type that leaves the overload as it is.
  const result = concretize(found);
  const nodes = args.map((arg, i): Expression => {
    if (isAbstract(arg.type)) {
      const candidates = [elemScalar(result) ?? f32Type, i32Type, u32Type, f32Type, f16Type];
      types[i] =
        candidates
          .map((scalar) => withScalar(arg.type, scalar))
          .find(
            (type) =>
              convertible(arg.type, type) &&
              sameType(concretize(builtinFnType(name, types.with(i, type))), result),
          ) ?? concretize(arg.type);
    }
    return scope.use(arg, types[i]);
  });
  return scope.computed(elem, result, { kind: 'builtin', name, args: nodes });
}

/** The function of the module that a call names, if it names one. */
export function declarationOf(
  scope: FunctionScope,
  { function: called }: FunctionCallExpression,
): FnElem | undefined {
  const declaration = called.kind === 'ref' && refDecl(called.ident, scope.syntax.context.bindings)?.declElem;
  return declaration && declaration.kind === 'fn' ? declaration : undefined;
}

export function call(scope: FunctionScope, elem: FunctionCallExpression, args: readonly Operand[]): Operand {
  const { context } = scope.syntax;
  const ident = elem.function.kind === 'ref' ? elem.function.ident : elem.function.name;
  const name = ident.originalName;
  const declared = refDecl(ident, context.bindings);
  const declaration = declarationOf(scope, elem);
  if (declaration) {
    if (!declaration.returnType) scope.fail(elem, `${name} returns nothing`);
    return scope.computed(elem, typeOfExpr(elem, context), userCall(scope, elem, declaration, args));
  }
  if (declared && !/^(struct|alias)$/.test(declared.declElem?.kind ?? ''))
    scope.fail(elem, `${name} is not a function`);
  if (!declared && name === 'bitcast') return bitcast(scope, elem, typeOfExpr(elem, context), args);
  if (!declared && !CONSTRUCTOR.test(name)) return builtin(scope, elem, name, args);
  const type = declared ? typeOfDecl(declared, context) : typeOfExpr(elem, context);
  if (type.kind === 'unknown') scope.fail(elem, `${name} cannot be made of (${listOf(args)})`);
  // This refuses a type that is too large before its zeros are made.
  scope.schema(elem, concretize(type));
  return args.every(({ value }) => value) ? scope.fold(elem) : construct(scope, elem, type, args);
}
