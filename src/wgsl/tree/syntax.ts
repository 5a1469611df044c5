// wesl's syntax tree, with its names bound, and mended where wesl departs from WGSL.

import {
  type AbstractElem,
  type BinaryExpression,
  type DeclIdent,
  type ExpressionElem,
  newLinkBindings,
  parseSrcModule,
  type RefIdent,
  type TypeContext,
} from 'wesl/core';
import { Source, WgslError } from '../../layout/source/cursor.ts';

/** The most operators in one expression with no brackets. The tree is walked by recursion. */
const MAX_OPERATORS = 500;
/** How deep statements and expressions may nest, with those of the functions and constants that they lead to. */
const MAX_DEPTH = 600;
/** The most statements and expressions that are read. A constant is read again at each use. */
const MAX_PARTS = 200_000;

/** From the loosest binding to the tightest. WGSL demands brackets wherever the others meet. */
const PRECEDENCE = [/^(\|\||&&)$/, /^[|^&]$/, /^([=!]=|[<>]=?)$/, /^(<<|>>)$/, /^[+-]$/, /^[*/%]$/];
const HEX_FLOAT = /^0x(?=.*[.p])([\da-f]*)\.?([\da-f]*)(?:p([+-]?\d+)([fh]?))?$/i;

const precedenceOf = ({ operator }: BinaryExpression): number =>
  PRECEDENCE.findIndex((pattern) => pattern.test(operator.value));

/** wesl does not evaluate hexadecimal floats. A double's shortest decimal reads back as the same double. */
function inDecimal(literal: string): string {
  const [matched, whole, fraction, exponent = 0, suffix = ''] = HEX_FLOAT.exec(literal) ?? [];
  if (!matched) return literal;
  // In two steps, since the power alone may be out of range.
  const power = Number(exponent) - 4 * fraction.length;
  const value = Number(BigInt(`0x0${whole}${fraction}`)) * 2 ** (power >> 1) * 2 ** (power - (power >> 1));
  return (Number.isFinite(value) ? value.toExponential() : '1e999') + suffix;
}

export class Syntax {
  readonly declarations: readonly AbstractElem[];
  /** What wesl's own typing and folding work in. */
  readonly context: TypeContext = { bindings: newLinkBindings() };
  private readonly source: Source;
  /** The module's names, then those of each block around what is being mended. */
  private readonly scopes = [new Map<string, DeclIdent>()];
  private depth = 0;
  private parts = 0;

  constructor(text: string, file?: string) {
    this.source = new Source(text, file);
    const rootAst = parseSrcModule(
      { modulePath: 'package::main', debugFilePath: file ?? '', src: text },
      { keepComments: false },
    );
    const fault = rootAst.diagnostics.find(({ severity }) => severity === 'error');
    if (fault) this.fail(fault, fault.message);
    this.declarations = rootAst.moduleElem.decls;
    for (const elem of this.declarations)
      if ('name' in elem && typeof elem.name === 'object' && 'start' in elem.name) this.declare(elem.name);
    this.mend(this.declarations);
  }

  lineOf({ start }: { readonly start: number }): number {
    return this.source.lineAt(start);
  }

  textOf({ start, end }: { readonly start: number; readonly end: number }): string {
    return this.source.text.slice(start, Math.min(end, start + 80));
  }

  fail(at: { readonly start: number }, cause: string): never {
    throw new WgslError(this.source.file, this.lineOf(at), cause);
  }

  /** Reads one statement or expression, within the limits of size and nesting. */
  nested<Result>(at: { readonly start: number }, read: () => Result): Result {
    if (this.depth === MAX_DEPTH)
      this.fail(at, `blocks, expressions and calls nest deeper than the limit of ${MAX_DEPTH} levels`);
    if (++this.parts > MAX_PARTS)
      this.fail(at, `the code has more than the limit of ${MAX_PARTS} statements and expressions`);
    this.depth++;
    try {
      return read();
    } finally {
      this.depth--;
    }
  }

  private declare(name: AbstractElem): void {
    if (name.kind === 'typeDecl') this.declare(name.decl);
    else if (name.kind === 'decl') {
      const [scope, { originalName }] = [this.scopes.at(-1)!, name.ident];
      if (scope.has(originalName)) this.fail(name, `${originalName} is declared twice`);
      scope.set(originalName, name.ident);
    }
  }

  /** wesl's own binding takes the second `x` of `let x = x + 1` for the first. */
  private bind(ident: RefIdent): void {
    const declared = this.scopes.findLast((scope) => scope.has(ident.originalName))?.get(ident.originalName);
    if (declared) this.context.bindings.refersTo.set(ident, declared);
  }

  private inScope(parts: readonly unknown[], names: readonly AbstractElem[] = []): void {
    this.scopes.push(new Map());
    for (const name of names) this.declare(name);
    this.mend(parts);
    this.scopes.pop();
  }

  private mend(part: unknown): void {
    if (Array.isArray(part)) return part.forEach((item) => this.mend(item));
    // Names and scopes have no position, and lead back to the whole tree.
    if (typeof part !== 'object' || part === null || !('start' in part)) return;
    const elem = part as AbstractElem;
    switch (elem.kind) {
      case 'literal':
        elem.value = inDecimal(elem.value);
        return;
      case 'binary-expression':
        Object.assign(elem, this.regroup(elem));
        return;
      case 'ref':
        return this.bind(elem.ident);
      case 'type':
        this.bind(elem.name);
        return this.mend(elem.templateParams);
      case 'fn':
        this.mend([elem.params, elem.returnType]);
        return this.inScope(
          elem.body.body,
          elem.params.map(({ name }) => name),
        );
      case 'block':
        return this.inScope(elem.body);
      case 'for':
        return this.inScope([elem.init, elem.condition, elem.update, elem.body]);
      // Their other fields repeat parts of the body.
      case 'loop':
      case 'continuing':
        return this.mend(elem.body);
      case 'let':
      case 'var':
      case 'const':
        this.mend([elem.name, elem.init]);
        if (this.scopes.length > 1) this.declare(elem.name);
        return;
      default:
        this.mend(Object.values(elem));
    }
  }

  /** wesl reads `a > b * c + d` with the `+` at the root, so this groups a run of operators again. */
  private regroup(root: BinaryExpression): ExpressionElem {
    const operands: ExpressionElem[] = [];
    const waiting: BinaryExpression[] = [];
    const reduce = (precedence: number): void => {
      while (waiting.length > 0 && precedenceOf(waiting.at(-1)!) >= precedence) {
        const [left, right] = operands.splice(-2);
        operands.push({ ...waiting.pop()!, left, right, start: left.start, end: right.end });
      }
    };
    let count = 0;
    const visit = (elem: ExpressionElem): void => {
      if (elem.kind !== 'binary-expression') {
        this.mend(elem);
        operands.push(elem);
        return;
      }
      if (++count > MAX_OPERATORS)
        this.fail(root, `an expression has more than the limit of ${MAX_OPERATORS} operators in a row`);
      visit(elem.left);
      reduce(precedenceOf(elem));
      waiting.push(elem);
      visit(elem.right);
    };
    visit(root);
    reduce(0);
    return operands[0];
  }
}
