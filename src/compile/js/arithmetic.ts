// WGSL's operations on one scalar, as JavaScript expressions. An i32 is a signed number, a u32 is an unsigned one, and
// a bool is a boolean. An expression has no effects, and brings any brackets that it needs.

import type { Scalar } from '../../layout/types.ts';
import type { BinaryOperator, UnaryOperator } from '../../wgsl/tree/nodes.ts';
import { type Arithmetic, type Basic, ELEMENTARY } from '../built-ins/arithmetic.ts';
import type { Code } from './code.ts';
import * as runtime from './runtime.ts';

/** Whether floats are kept as doubles, or rounded to f32 after each step. */
export type Precision = 'f64' | 'f32';

const INEXACT: readonly Basic[] = [...ELEMENTARY, 'sqrt', 'ldexp'];

export class JsArithmetic implements Arithmetic<string> {
  private readonly code: Code;
  private readonly precision: Precision;

  constructor(code: Code, precision: Precision) {
    this.code = code;
    this.precision = precision;
  }

  /** Brings a number into its type. */
  fit(scalar: Scalar, text: string): string {
    if (scalar !== 'f32') return `(${text} ${scalar === 'i32' ? '|' : '>>>'} 0)`;
    return this.precision === 'f32' ? `Math.fround(${text})` : text;
  }

  constant(scalar: Scalar, value: number): string {
    if (scalar === 'bool') return `${value !== 0}`;
    const number = scalar === 'f32' && this.precision === 'f32' ? Math.fround(value) : value;
    return number < 0 || Object.is(number, -0) ? `(-${-number})` : `${number}`;
  }

  unary(operator: UnaryOperator, scalar: Scalar, a: string): string {
    const text = `(${operator}${a})`;
    return scalar === 'f32' || scalar === 'bool' ? text : this.fit(scalar, text);
  }

  binary(operator: BinaryOperator, scalar: Scalar, a: string, b: string): string {
    if (/^[=!]=$/.test(operator)) return `(${a} ${operator}= ${b})`;
    if (/^[<>]=?$/.test(operator)) return `(${a} ${operator} ${b})`;
    if (scalar === 'bool') return `(${a} ${operator}${operator} ${b})`;
    if (scalar === 'f32')
      return operator === '%' ? this.remainder(a, b) : this.fit(scalar, `(${a} ${operator} ${b})`);
    if (operator === '*') return this.fit(scalar, `Math.imul(${a}, ${b})`);
    if (operator === '>>' && scalar === 'u32') return `(${a} >>> ${b})`;
    // WGSL divides by 1 in place of 0.
    return this.fit(scalar, `(${a} ${operator} ${operator === '/' || operator === '%' ? `(${b} || 1)` : b})`);
  }

  /** JavaScript's own is exact, and WGSL's has the rounding of this formula. */
  private remainder(dividend: string, divisor: string): string {
    const [a, b] = [this.share(dividend), this.share(divisor)];
    return this.binary(
      '-',
      'f32',
      a,
      this.binary('*', 'f32', b, `Math.trunc(${this.binary('/', 'f32', a, b)})`),
    );
  }

  convert(from: Scalar, to: Scalar, a: string): string {
    if (from === to) return a;
    if (to === 'bool') return `(${a} !== 0)`;
    if (from === 'bool') return `(${a} ? 1 : 0)`;
    return from === 'f32' ? `$.${to}(${a})` : this.fit(to, a);
  }

  bitcast(from: Scalar, to: Scalar, a: string): string {
    if (from === to) return a;
    return to === 'f32' ? `$.floatOf(${a})` : this.fit(to, from === 'f32' ? `$.bitsOf(${a})` : a);
  }

  select(condition: string, accepted: readonly string[], rejected: readonly string[]): readonly string[] {
    const test = accepted.length > 1 ? this.share(condition) : condition;
    return accepted.map((a, i) => `(${test} ? ${a} : ${rejected[i]})`);
  }

  basic(name: Basic, scalar: Scalar, args: readonly string[]): string {
    const text = `${name in runtime ? '$' : 'Math'}.${name}(${args.join(', ')})`;
    return INEXACT.includes(name) || (name === 'abs' && scalar === 'i32') ? this.fit(scalar, text) : text;
  }

  share(a: string): string {
    return /^\(?-?[\p{XID_Continue}$.[\]]+\)?$/u.test(a) ? a : this.code.hold(a);
  }
}
