// Writes the expressions of one function. A call becomes a statement of its own, and all else is free of effects.
//
// WGSL's values are copied where JavaScript's are shared. So a `var` owns all its arrays and objects, and whatever is
// read from it is copied. Nothing else is ever changed, so it may be shared.

import { packingOf } from '../../arrays/packing.ts';
import { WgslError } from '../../layout/source/cursor.ts';
import { fieldsOf, type Primitive, type Schema, type StructSchema } from '../../layout/types.ts';
import {
  type Call,
  type Expression,
  isPlace,
  scalarOf,
  type TypedFunction,
  type Variable,
} from '../../wgsl/tree/nodes.ts';
import { scalarCount } from '../../wgsl/tree/types.ts';
import { builtin, product } from '../built-ins/index.ts';
import { JsArithmetic, type Precision } from './arithmetic.ts';
import type { Code } from './code.ts';
import { compose, copyOf, isPrimitive, scalarsAt, times, valueOf } from './values.ts';

/** Where a value is. A column of a matrix is no array of its own, so it has the matrix's path and a `start` in that. */
export interface Place {
  readonly path: string;
  readonly start?: string;
}

/** What the functions of one program share. */
export interface Shared {
  readonly precision: Precision;
  /** The name of a function, which will be written if it has not been. */
  nameOf(callee: TypedFunction, caller: Code): string;
  /** The name of a constant that is made once. */
  constant(text: string): string;
}

export function refuseF16(type: Schema, line: number): void {
  if (packingOf(type).scalars.includes('f16'))
    throw new WgslError(
      undefined,
      line,
      'f16 is not supported; use f32, and quantizeToF16 to round as f16 does',
    );
}

function scalarsIn(type: Schema, { path, start }: Place): string[] {
  return start ? times(scalarCount(type), (i) => `${path}[${start} + ${i}]`) : scalarsAt(type, path);
}

function copyFrom(type: Schema, place: Place): string {
  return isPrimitive(type) ? valueOf(type, scalarsIn(type, place)) : copyOf(type, place.path);
}

export class Expressions {
  readonly variables: Map<Variable, Place> = new Map();
  private readonly code: Code;
  private readonly shared: Shared;
  private readonly arithmetic: JsArithmetic;
  /** How many calls so far may have changed a variable. */
  private effects = 0;

  constructor(code: Code, shared: Shared) {
    this.code = code;
    this.shared = shared;
    this.arithmetic = new JsArithmetic(code, shared.precision);
  }

  /** Evaluates from left to right. A value that a later call could change is kept from before that call. */
  private inOrder(
    nodes: readonly Expression[],
    evaluate: (node: Expression, i: number) => readonly string[],
  ): string[][] {
    const { code } = this;
    const done = nodes.map((node, i) => ({
      texts: evaluate(node, i),
      end: code.lines.length,
      effects: this.effects,
    }));
    return done
      .reverse()
      .map(({ texts, end, effects }) =>
        texts.map((text) => (effects < this.effects ? code.hold(text, end) : text)),
      )
      .reverse();
  }

  private operands(...nodes: readonly Expression[]): string[][] {
    return this.inOrder(nodes, (node) => this.scalars(node));
  }

  locate(node: Expression): Place {
    if (node.kind === 'variable') return this.variables.get(node.variable)!;
    if (node.kind !== 'member' && node.kind !== 'index')
      return { path: this.arithmetic.share(this.value(node)) };
    const { type } = node.base;
    const { path, start } = this.locate(node.base);
    if (node.kind === 'member') return { path: `${path}.${fieldsOf(type as StructSchema)[node.field].name}` };
    const size = scalarCount(node.type);
    const given = this.value(node.index);
    // WGSL lets an index that is out of range reach any element. The last is the one that GPUs commonly give.
    const last = scalarCount(type) / size - 1;
    const index =
      node.index.kind === 'constant' ? given : this.code.hold(`Math.min(${given} >>> 0, ${last})`);
    if (type.kind === 'matrix') return { path, start: `${size} * ${index}` };
    return { path: `${path}[${start ? `${start} + ` : ''}${index}]` };
  }

  /** An expression for the whole value. If it is `owned`, it shares nothing with any other. */
  value(node: Expression, owned = false): string {
    const { type } = node;
    refuseF16(type, node.line);
    if (node.kind === 'variable' || node.kind === 'member' || node.kind === 'index') {
      const place = this.locate(node);
      return owned || place.start || isPlace(node) ? copyFrom(type, place) : place.path;
    }
    if (node.kind === 'call') return owned ? copyOf(type, this.call(node)) : this.call(node);
    if (isPrimitive(type)) return valueOf(type, this.scalars(node));
    if (node.kind === 'construct')
      return compose(type, this.inOrder(node.parts, (part) => [this.value(part, owned)]).flat());
    const text = valueOf(type, this.scalars(node));
    if (node.kind !== 'constant') return text;
    return owned ? copyOf(type, this.shared.constant(text)) : this.shared.constant(text);
  }

  private scalars(node: Expression): readonly string[] {
    const { arithmetic } = this;
    const each = (operand: Expression, write: (a: string) => string): string[] =>
      this.scalars(operand).map(write);
    refuseF16(node.type, node.line);
    switch (node.kind) {
      case 'constant':
        return packingOf(node.type).scalars.map((scalar, i) => arithmetic.constant(scalar, node.values[i]));
      case 'variable':
      case 'index':
      case 'member':
        return scalarsIn(node.type, this.locate(node));
      case 'call':
        return scalarsAt(node.type, this.call(node));
      case 'swizzle': {
        const base = each(node.base, (a) => arithmetic.share(a));
        return node.components.map((component) => base[component]);
      }
      case 'construct':
        return this.operands(...node.parts).flat();
      case 'convert':
      case 'bitcast':
        return each(node.operand, (a) => arithmetic[node.kind](scalarOf(node.operand), scalarOf(node), a));
      case 'unary':
        return each(node.operand, (a) => arithmetic.unary(node.operator, scalarOf(node), a));
      case 'binary': {
        const [a, b] = this.operands(node.left, node.right);
        return a.map((x, i) => arithmetic.binary(node.operator, scalarOf(node.left), x, b[i]));
      }
      case 'product': {
        const [a, b] = this.operands(node.left, node.right);
        return product(arithmetic, a, b, (node.right.type as Primitive).rows);
      }
      case 'logical': {
        const { code } = this;
        const result = code.hold(this.value(node.left));
        const undecided = node.operator === '&&' ? result : `!${result}`;
        code.block(`if (${undecided})`, () => code.write(`${result} = ${this.value(node.right)};`));
        return [result];
      }
      case 'builtin':
        return builtin(arithmetic, node.name, node.args[0].type as Primitive, this.operands(...node.args));
    }
  }

  /** Replaces what is at a place with a value that shares nothing. */
  store(type: Schema, place: Place, value: string): void {
    if (!place.start) return this.code.write(`${place.path} = ${value};`);
    const column = this.code.hold(value);
    this.code.write(
      scalarsIn(type, place)
        .map((scalar, i) => `${scalar} = ${column}[${i}];`)
        .join(' '),
    );
  }

  /**
   * Writes a call, and gives the name of its result. A pointer is passed as a box, whose `value` is copied back after
   * the call. WGSL forbids two names for memory that a function writes, so nothing can tell the difference.
   */
  call({ callee, args }: Call): string {
    const { code } = this;
    const pointers = new Map<number, Place>();
    const texts = this.inOrder(args, (arg, i) => {
      if (callee.parameters[i].kind !== 'pointer') return [this.value(arg)];
      pointers.set(i, this.locate(arg));
      return [];
    });
    for (const [i, place] of pointers)
      texts[i] = [code.hold(`{ value: ${place.start ? copyFrom(args[i].type, place) : place.path} }`)];
    const result = code.hold(`${this.shared.nameOf(callee, code)}(${texts.join(', ')})`);
    for (const [i, place] of pointers) this.store(args[i].type, place, `${texts[i][0]}.value`);
    if (pointers.size > 0) this.effects++;
    return result;
  }
}
