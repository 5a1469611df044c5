// What a back end supplies for one scalar. WGSL's built-in functions are written once, in these terms.

import type { Scalar } from '../../layout/types.ts';
import type { BinaryOperator, UnaryOperator } from '../../wgsl/tree/nodes.ts';

/** The functions of floats that are not made of arithmetic. JavaScript's `Math` has each under the same name, but `exp2`. */
export const ELEMENTARY = [
  ...['exp', 'exp2', 'log', 'log2', 'pow'],
  ...['sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'atan2'],
  ...['sinh', 'cosh', 'tanh', 'asinh', 'acosh', 'atanh'],
] as const;

/**
 * The built-ins that each back end has in its own way. `bitLength` counts the bits up to the highest that is set, and
 * `exponentOf` is the `exp` that `frexp` gives.
 */
export const BASIC = [
  ...ELEMENTARY,
  ...['abs', 'min', 'max', 'ceil', 'floor', 'round', 'trunc', 'sqrt', 'ldexp', 'exponentOf'],
  ...['countOneBits', 'bitLength'],
] as const;

export type Basic = (typeof BASIC)[number];

/** `T` stands for one scalar in the code that is being made. */
export interface Arithmetic<T> {
  constant(scalar: Scalar, value: number): T;
  unary(operator: UnaryOperator, scalar: Scalar, a: T): T;
  binary(operator: BinaryOperator, scalar: Scalar, a: T, b: T): T;
  convert(from: Scalar, to: Scalar, a: T): T;
  bitcast(from: Scalar, to: Scalar, a: T): T;
  /** All of `accepted` or all of `rejected`. */
  select(condition: T, accepted: readonly T[], rejected: readonly T[]): readonly T[];
  basic(name: Basic, scalar: Scalar, args: readonly T[]): T;
  /** The same value, in a form that is computed once however often it is used. */
  share(a: T): T;
}

/** An operand of a formula: a value, or a constant of the formula's type. */
type Term<T> = T | number;

/** A short way to write formulas in one scalar type. */
export class Formulas<T> {
  readonly arithmetic: Arithmetic<T>;
  readonly scalar: Scalar;

  constructor(arithmetic: Arithmetic<T>, scalar: Scalar) {
    this.arithmetic = arithmetic;
    this.scalar = scalar;
  }

  /** The formulas of another type. */
  in(scalar: Scalar): Formulas<T> {
    return new Formulas(this.arithmetic, scalar);
  }

  value(term: Term<T>): T {
    return typeof term === 'number' ? this.arithmetic.constant(this.scalar, term) : term;
  }

  op(a: Term<T>, operator: BinaryOperator, b: Term<T>): T {
    return this.arithmetic.binary(operator, this.scalar, this.value(a), this.value(b));
  }

  call(name: Basic, ...args: readonly Term<T>[]): T {
    const values = args.map((arg) => this.value(arg));
    return this.arithmetic.basic(name, this.scalar, values);
  }

  choose(condition: T, accepted: Term<T>, rejected: Term<T>): T {
    return this.arithmetic.select(condition, [this.value(accepted)], [this.value(rejected)])[0];
  }

  /** A value of another type, converted to this one. */
  from(scalar: Scalar, a: T): T {
    return this.arithmetic.convert(scalar, this.scalar, a);
  }

  /** The bits of a value of another type, read as this one. */
  bitsOf(scalar: Scalar, a: T): T {
    return this.arithmetic.bitcast(scalar, this.scalar, a);
  }

  share(a: T): T {
    return this.arithmetic.share(a);
  }

  negate(a: T): T {
    return this.arithmetic.unary('-', this.scalar, a);
  }

  complement(a: T): T {
    return this.arithmetic.unary('~', this.scalar, a);
  }

  clamp(a: T, low: Term<T>, high: Term<T>): T {
    return this.call('min', this.call('max', a, low), high);
  }

  dot(a: readonly T[], b: readonly T[]): T {
    return a.map((x, i) => this.op(x, '*', b[i])).reduce((sum, term) => this.op(sum, '+', term));
  }
}
