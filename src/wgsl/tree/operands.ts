// An expression whose type may still be abstract, and the steps by which it becomes a node of the tree.

import {
  type ConstValue,
  concretize,
  convertValue,
  convertible,
  type DeclIdent,
  type ExpressionElem,
  evalConstExpr,
  type FnElem,
  type GlobalVarElem,
  sameType,
  type Type,
  typeOfDecl,
  typeToString,
} from 'wesl/core';
import type { Schema } from '../../layout/types.ts';
import type { Expression, Located, Computation, TypedFunction, Variable } from './nodes.ts';
import type { Syntax } from './syntax.ts';
import { scalarsIn, schemaOfType } from './types.ts';

export interface Position {
  readonly start: number;
}

/** A constant, which takes its type from its use, or else a node. A pointer's node is the place that it points to. */
export type Operand = { readonly at: Position; readonly type: Type } & (
  | { readonly value: ConstValue; readonly node?: undefined }
  | { readonly node: Expression; readonly value?: undefined }
);

export interface Callee {
  readonly typed: TypedFunction;
  /** The `var<private>` for each parameter that comes after those that it declares. */
  readonly privates: readonly GlobalVarElem[];
}

/** What is known while one function is read. */
export class FunctionScope {
  readonly syntax: Syntax;
  readonly variables: Map<DeclIdent, Variable> = new Map();
  /** A pointer for each `var<private>` that this function uses, or passes on to one that it calls. */
  readonly privates: Map<GlobalVarElem, Variable> = new Map();
  /** Reads a function that this one calls. */
  readonly callee: (declaration: FnElem, at: Position) => Callee;
  private readonly owner: string;

  constructor(syntax: Syntax, owner: string, callee: FunctionScope['callee']) {
    this.syntax = syntax;
    this.owner = owner;
    this.callee = callee;
  }

  fail(at: Position, cause: string): never {
    return this.syntax.fail(at, cause);
  }

  locate(at: Position): Located {
    return { line: this.syntax.lineOf(at), owner: this.owner };
  }

  schema(at: Position, type: Type): Schema {
    try {
      return schemaOfType(type.kind === 'ptr' ? type.elem : type);
    } catch (error) {
      return this.fail(at, (error as Error).message);
    }
  }

  /** An operand that is computed when the function runs, so its type is concrete. */
  computed(at: Position, type: Type, computation: Computation): Operand & { readonly node: Expression } {
    const concrete = concretize(type);
    return {
      at,
      type: concrete,
      node: { ...computation, ...this.locate(at), type: this.schema(at, concrete) },
    };
  }

  privateVariable(at: Position, declaration: GlobalVarElem): Operand & { readonly node: Expression } {
    const { ident } = declaration.name.decl;
    const type = concretize(typeOfDecl(ident, this.syntax.context));
    if (!this.privates.has(declaration))
      this.privates.set(declaration, {
        name: ident.originalName,
        kind: 'pointer',
        type: this.schema(at, type),
      });
    return this.computed(at, type, { kind: 'variable', variable: this.privates.get(declaration)! });
  }

  /** wesl does not evaluate the built-ins for bits and packing, so those stay calls. */
  canFold(elem: ExpressionElem): boolean {
    return evalConstExpr(elem, this.syntax.context) !== null;
  }

  /** The value of an expression whose operands are all constants. */
  fold(elem: ExpressionElem): Operand {
    const value = evalConstExpr(elem, this.syntax.context);
    if (value) return { at: elem, type: value.type, value };
    const text = this.syntax.textOf(elem);
    return this.fail(elem, `the constant ${text} has no value: it overflows, is out of range or mixes types`);
  }

  /** The operand as a value of `type`. Only an abstract constant converts. */
  use(operand: Operand, type: Type = concretize(operand.type)): Expression {
    const { at, node, value } = operand;
    if (!(node ? sameType(operand.type, type) : convertible(operand.type, type)))
      this.fail(at, `a value is ${typeToString(operand.type)}; it must be ${typeToString(type)}`);
    if (node) return node;
    const converted =
      convertValue(value, type) ??
      this.fail(at, `${scalarsIn(value).join(', ')} does not fit in ${typeToString(type)}`);
    return this.computed(at, type, { kind: 'constant', values: scalarsIn(converted) }).node;
  }
}
