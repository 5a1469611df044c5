// Reads WGSL's pure functions into the typed tree of `nodes.ts`. wesl parses, resolves overloads and
// folds constants. Nothing that a game ships may import this folder.

import { type FnElem, resolveTypeRef } from 'wesl/core';
import { waysOut } from './flow.ts';
import type { Statement, TypedFunction, Variable } from './nodes.ts';
import { type Callee, FunctionScope, type Position } from './operands.ts';
import { StatementReader } from './statements.ts';
import { Syntax } from './syntax.ts';

/**
 * A function is read when it is asked for, with those that it calls, so the source may also hold entry points and
 * bindings. What is not supported, or cannot be typed, throws a `WgslError` with its line. This is no validator:
 * it accepts some programs that a GPU's compiler refuses, such as one that passes two pointers to one variable.
 */
export class TypedModule {
  private readonly syntax: Syntax;
  private readonly functions = new Map<FnElem, Callee | 'reading'>();

  constructor(source: string, file?: string) {
    this.syntax = new Syntax(source, file);
  }

  /** The function as it is called from outside: each `var<private>` starts afresh at every call. */
  function(name: string): TypedFunction {
    const declaration = this.find(name);
    if (!declaration) throw new TypeError(`${name} is not a function that the source declares`);
    const { typed, privates } = this.known(declaration, declaration);
    const { length } = declaration.params;
    const scope = this.scopeOf(name);
    const starts = privates.flatMap((elem, i): Statement[] => {
      const start = new StatementReader(scope, undefined).declare(elem);
      if (scope.privates.size > 0) scope.fail(elem, `${start.variable.name} must start as a constant`);
      const { variable } = start;
      const value = { ...scope.locate(elem), kind: 'variable', variable, type: variable.type } as const;
      return [start, { ...start, variable: typed.parameters[length + i], value }].map((action) => ({
        ...action,
        ...scope.locate(elem),
      }));
    });
    return { ...typed, parameters: typed.parameters.slice(0, length), body: [...starts, ...typed.body] };
  }

  declares(name: string): boolean {
    return this.find(name) !== undefined;
  }

  private find(name: string): FnElem | undefined {
    return this.syntax.declarations.find(
      (elem): elem is FnElem => elem.kind === 'fn' && elem.name.ident.originalName === name,
    );
  }

  private scopeOf(name: string): FunctionScope {
    return new FunctionScope(this.syntax, name, (callee, at) => this.known(callee, at));
  }

  private known(declaration: FnElem, at: Position): Callee {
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

  private read(declaration: FnElem): Callee {
    const { syntax } = this;
    const name = declaration.name.ident.originalName;
    const scope = this.scopeOf(name);
    const parameters = declaration.params.map((elem) => {
      const { ident } = elem.name.decl;
      const typeRef =
        elem.name.typeRef ?? syntax.fail(elem, `${ident.originalName} has no type; it must have one`);
      const type = resolveTypeRef(typeRef, syntax.context);
      if (type.kind === 'ptr' && type.space !== 'function' && type.space !== 'private')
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
    const body = new StatementReader(scope, result).readAll(declaration.body.body);
    const ways = waysOut(body);
    for (const way of ['break', 'continue'] as const)
      if (ways.has(way)) syntax.fail(declaration, `${name} has a ${way} outside any loop`);
    if (result && ways.has('end')) syntax.fail(declaration, `${name} can reach its end without a return`);
    const typed = {
      name,
      line: syntax.lineOf(declaration),
      parameters: [...parameters, ...scope.privates.values()],
      result: result && scope.schema(declaration, result),
      body,
    };
    return { typed, privates: [...scope.privates.keys()] };
  }
}
