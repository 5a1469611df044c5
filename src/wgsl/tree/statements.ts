// Reads statements, and spells out those that are short for others.

import {
  type AssignElem,
  boolType,
  commonType,
  concretize,
  type ExpressionElem,
  type GlobalVarElem,
  type LetElem,
  resolveTypeRef,
  type Statement as StatementElem,
  type SwitchElem,
  type Type,
  typeToString,
  type VarElem,
} from 'wesl/core';
import { declarationOf, userCall } from './calls.ts';
import { readArguments, readOperand } from './expressions.ts';
import { type Action, type BinaryOperator, isPlace, type Statement, type Variable } from './nodes.ts';
import type { FunctionScope, Operand, Position } from './operands.ts';
import { binary, constantIndex, indexed } from './operators.ts';
import { scalarCount } from './types.ts';

export class StatementReader {
  private readonly scope: FunctionScope;
  private readonly result: Type | undefined;

  constructor(scope: FunctionScope, result: Type | undefined) {
    this.scope = scope;
    this.result = result;
  }

  readAll(elems: readonly (StatementElem | undefined)[]): Statement[] {
    return elems.flatMap((elem) =>
      elem
        ? this.scope.syntax
            .nested(elem, () => this.read(elem))
            .map((action) => ({ ...this.scope.locate(elem), ...action }))
        : [],
    );
  }

  private read(elem: StatementElem): Action[] {
    const { scope } = this;
    switch (elem.kind) {
      case 'block':
        return this.readAll(elem.body);
      case 'let':
      case 'var':
        return [this.declare(elem)];
      case 'assign':
        return this.assign(elem);
      case 'increment':
      case 'decrement': {
        const one = { kind: 'literal', value: '1', start: elem.start, end: elem.end } as const;
        return this.update(elem, elem.target, elem.kind === 'increment' ? '+' : '-', one);
      }
      case 'call': {
        const declaration = declarationOf(scope, elem.call);
        if (!declaration) return this.drop(elem.call);
        return [userCall(scope, elem, declaration, readArguments(scope, elem.call.arguments))];
      }
      case 'if': {
        const condition = scope.use(readOperand(scope, elem.condition), boolType);
        return [
          { kind: 'if', condition, accept: this.readAll([elem.body]), reject: this.readAll([elem.else]) },
        ];
      }
      case 'switch':
        return [this.readSwitch(elem)];
      case 'for':
      case 'while': {
        const [init, update] = elem.kind === 'for' ? [elem.init, elem.update] : [];
        const before = this.readAll([init]);
        const body = [
          ...(elem.condition ? [this.breakOn(elem.condition, false)] : []),
          ...this.readAll([elem.body]),
        ];
        return [...before, { kind: 'loop', body, continuing: this.readAll([update]) }];
      }
      case 'loop':
        return [
          {
            kind: 'loop',
            body: this.readAll([elem.body]),
            continuing: this.readAll([elem.continuing?.body]),
          },
        ];
      case 'break':
        return [elem.condition ? this.breakOn(elem.condition, true) : { kind: 'break' }];
      case 'continue':
        return [{ kind: 'continue' }];
      case 'return':
        if (!elem.value !== !this.result)
          scope.fail(elem, `return must have ${this.result ? `a ${typeToString(this.result)}` : 'no value'}`);
        return [
          { kind: 'return', value: elem.value && scope.use(readOperand(scope, elem.value), this.result) },
        ];
      case 'assert': {
        const { value } = readOperand(scope, elem.expression);
        if (value?.kind === 'scalar' && value.value === false) scope.fail(elem, 'a const_assert is false');
        return [];
      }
      case 'discard':
        return scope.fail(elem, 'discard is not supported, because a pure function always returns');
      // A constant is read where it is used, and a continuing block by its loop.
      case 'const':
      case 'continuing':
      case 'empty':
        return [];
    }
  }

  private breakOn(elem: ExpressionElem, when: boolean): Statement {
    const located = this.scope.locate(elem);
    const condition = this.scope.use(readOperand(this.scope, elem), boolType);
    const leave: Statement[] = [{ kind: 'break', ...located }];
    return { kind: 'if', condition, accept: when ? leave : [], reject: when ? [] : leave, ...located };
  }

  declare(elem: LetElem | VarElem | GlobalVarElem): Extract<Action, { kind: 'declare' }> {
    const { scope } = this;
    const { decl, typeRef } = elem.name;
    const name = decl.ident.originalName;
    const operand = elem.init && readOperand(scope, elem.init);
    const type = typeRef
      ? resolveTypeRef(typeRef, scope.syntax.context)
      : concretize(operand?.type ?? scope.fail(elem, `${name} has no type and no value; it must have one`));
    const variable: Variable = {
      name,
      kind: type.kind === 'ptr' ? 'pointer' : elem.kind === 'let' ? 'let' : 'var',
      type: scope.schema(elem, type),
    };
    const zeros = { kind: 'constant', values: Array<number>(scalarCount(variable.type)).fill(0) } as const;
    scope.variables.set(decl.ident, variable);
    return {
      kind: 'declare',
      variable,
      value: scope.use(operand ?? scope.computed(elem, type, zeros), type),
    };
  }

  /** Declares a variable that the source does not name, and gives an operand that reads it. */
  private hold(actions: Action[], kind: Variable['kind'], operand: Operand): Operand {
    const value = this.scope.use(operand);
    const variable = { name: '_', kind, type: value.type };
    actions.push({ kind: 'declare', variable, value });
    return this.scope.computed(operand.at, operand.type, { kind: 'variable', variable });
  }

  private drop(elem: ExpressionElem): Action[] {
    const actions: Action[] = [];
    this.hold(actions, 'let', readOperand(this.scope, elem));
    return actions;
  }

  private assign(elem: AssignElem): Action[] {
    if (elem.lhs.kind === 'phony') return this.drop(elem.rhs);
    return this.update(elem, elem.lhs, elem.op.value.slice(0, -1) as BinaryOperator | '', elem.rhs);
  }

  private update(
    at: Position,
    lhs: ExpressionElem,
    operator: BinaryOperator | '',
    rhs: ExpressionElem,
  ): Action[] {
    const { scope } = this;
    const actions: Action[] = [];
    let target = readOperand(scope, lhs);
    const node = scope.use(target);
    const swizzle = node.kind === 'swizzle' && lhs.kind === 'component-member-expression' ? node : undefined;
    if (!isPlace(swizzle?.base ?? node) || target.type.kind === 'ptr')
      scope.fail(at, `${scope.syntax.textOf(lhs)} cannot be assigned to`);
    const valueFor = (current: Operand): Operand => {
      const value = readOperand(scope, rhs);
      const node = scope.use(operator ? binary(scope, at, operator, current, value) : value, current.type);
      return { at, type: current.type, node };
    };
    if (swizzle && lhs.kind === 'component-member-expression') {
      const { type } = readOperand(scope, lhs.base);
      const whole = this.hold(actions, 'pointer', {
        at,
        type: type.kind === 'ptr' ? type.elem : type,
        node: swizzle.base,
      });
      const value = this.hold(
        actions,
        'let',
        valueFor({ at, type: target.type, node: { ...swizzle, base: scope.use(whole) } }),
      );
      const part = (of: Operand, i: number) => scope.use(indexed(scope, at, of, constantIndex(at, i)));
      swizzle.components.forEach((component, i) =>
        actions.push({ kind: 'assign', target: part(whole, component), value: part(value, i) }),
      );
      return actions;
    }
    // The target's indices are evaluated once, though it is read as well as written.
    if (operator && node.kind !== 'variable') target = this.hold(actions, 'pointer', target);
    return [...actions, { kind: 'assign', target: scope.use(target), value: scope.use(valueFor(target)) }];
  }

  private readSwitch(elem: SwitchElem): Action {
    const { scope } = this;
    const selector = readOperand(scope, elem.selector);
    const labels = elem.clauses.map(({ selectors }) =>
      readArguments(
        scope,
        selectors.filter((label) => label !== 'default'),
      ),
    );
    const type = concretize(
      labels.flat().reduce((common, label) => commonType(common, label.type) ?? common, selector.type),
    );
    const cases = elem.clauses.map(({ selectors, body }, i) => ({
      values: labels[i].map((label) => {
        const node = scope.use(label, type);
        return node.kind === 'constant'
          ? node.values[0]
          : scope.fail(label.at, 'a case must be a simple constant');
      }),
      isDefault: selectors.includes('default'),
      body: this.readAll([body]),
    }));
    if (cases.filter(({ isDefault }) => isDefault).length !== 1)
      scope.fail(elem, 'a switch must have one default');
    return { kind: 'switch', selector: scope.use(selector, type), cases };
  }
}
