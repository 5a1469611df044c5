// Reads WGSL's pure functions into the typed tree of `nodes.ts`. wesl parses, resolves overloads and
// folds constants. Nothing that a game ships may import this folder.

import { type FnElem, resolveTypeRef } from 'wesl/core';
import type { TypedFunction, Variable } from './nodes.ts';
import { FunctionScope, type Position } from './operands.ts';
import { StatementReader } from './statements.ts';
import { Syntax } from './syntax.ts';

/**
 * A function is read when it is asked for, with those that it calls, so the source may also hold entry points and
 * bindings. What is not supported, or cannot be typed, throws a `WgslError` with its line. This is no validator:
 * it accepts some programs that a GPU's compiler refuses, such as one with a path that does not return.
 */
export class TypedModule {
  private readonly syntax: Syntax;
  private readonly functions = new Map<FnElem, TypedFunction | 'reading'>();

  constructor(source: string, file?: string) {
    this.syntax = new Syntax(source, file);
  }

  function(name: string): TypedFunction {
    const declaration = this.syntax.declarations.find(
      (elem): elem is FnElem => elem.kind === 'fn' && elem.name.ident.originalName === name,
    );
    if (!declaration) throw new TypeError(`${name} is not a function that the source declares`);
    return this.known(declaration, declaration);
  }

  private known(declaration: FnElem, at: Position): TypedFunction {
    let typed = this.functions.get(declaration);
    if (typed === 'reading') this.syntax.fail(at, `${declaration.name.ident.originalName} calls itself`);
    if (typed) return typed;
    this.functions.set(declaration, 'reading');
    try {
      this.functions.set(declaration, (typed = this.read(declaration)));
      return typed;
    } finally {
      if (!typed) this.functions.delete(declaration);
    }
  }

  private read(declaration: FnElem): TypedFunction {
    const { syntax } = this;
    const name = declaration.name.ident.originalName;
    const scope = new FunctionScope(syntax, name, (callee, at) => this.known(callee, at));
    const parameters = declaration.params.map((elem) => {
      const { ident } = elem.name.decl;
      const typeRef =
        elem.name.typeRef ?? syntax.fail(elem, `${ident.originalName} has no type; it must have one`);
      const type = resolveTypeRef(typeRef, syntax.context);
      if (type.kind === 'ptr' && type.space !== 'function')
        syntax.fail(
          elem,
          `${ident.originalName} points to ${type.space} memory, which a pure function cannot use`,
        );
      const kind = type.kind === 'ptr' ? 'pointer' : 'let';
      const variable: Variable = { name: ident.originalName, kind, type: scope.schema(elem, type) };
      scope.variables.set(ident, variable);
      return variable;
    });
    const result = declaration.returnType && resolveTypeRef(declaration.returnType, syntax.context);
    return {
      name,
      line: syntax.lineOf(declaration),
      parameters,
      result: result && scope.schema(declaration, result),
      body: new StatementReader(scope, result).readAll(declaration.body.body),
    };
  }
}
