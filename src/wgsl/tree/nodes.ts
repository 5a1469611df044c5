// The typed tree of a pure WGSL function: what a compiler or an interpreter needs, with little left to decide.
//
// - Every type is a concrete `Schema`. Abstract numbers have been folded in 64 bits and then converted, as WGSL says.
// - A value is its scalars in order: a matrix column by column, an array element by element, a struct field by field.
// - Names are resolved. A variable is an object, so there are no scopes and no shadowing.
// - There are no pointer values. A pointer is a variable that stands for a place; see `Variable`.
// - There are no globals. A `var<private>` is a variable of the outermost function, which passes it on by pointer.
// - Operands and arguments are evaluated from left to right, which matters when a call writes through a pointer.

import type { Primitive, Scalar, Schema } from '../../layout/types.ts';

/** Where a node is in the source. */
export interface Located {
  /** From 1. */
  readonly line: number;
  /** The name of the function that holds the node. */
  readonly owner: string;
}

export interface Variable {
  readonly name: string;
  /**
   * A `let` never changes, and nor does a parameter that is no pointer. A `var` may be assigned to. A `pointer` is
   * another name for the place that it was given, and reading or assigning to it acts on that place.
   */
  readonly kind: 'let' | 'var' | 'pointer';
  /** For a pointer, the type of what it points to. */
  readonly type: Schema;
}

export type UnaryOperator = '-' | '!' | '~';
type Comparison = '==' | '!=' | '<' | '<=' | '>' | '>=';
export type BinaryOperator = '+' | '-' | '*' | '/' | '%' | '&' | '|' | '^' | '<<' | '>>' | Comparison;

/** What an expression does, apart from its type and its line. */
export type Computation =
  /** A bool is 0 or 1, and a float has been rounded to its type. */
  | { readonly kind: 'constant'; readonly values: readonly number[] }
  | { readonly kind: 'variable'; readonly variable: Variable }
  /** An element of an array, a column of a matrix or a component of a vector, as in `v.x`. Only a constant index is known to be in range. */
  | { readonly kind: 'index'; readonly base: Expression; readonly index: Expression }
  /** A struct's field, by its position. */
  | { readonly kind: 'member'; readonly base: Expression; readonly field: number }
  /** A vector of these components of `base`. A scalar that is spread over a vector or a matrix has component 0 throughout. */
  | { readonly kind: 'swizzle'; readonly base: Expression; readonly components: readonly number[] }
  /** The scalars of the parts, one after another. None is converted. */
  | { readonly kind: 'construct'; readonly parts: readonly Expression[] }
  /** Each scalar's value in another scalar type, as `f32(i)` gives it. */
  | { readonly kind: 'convert'; readonly operand: Expression }
  /** The same bits. The count of scalars changes if just one side is made of f16. */
  | { readonly kind: 'bitcast'; readonly operand: Expression }
  | { readonly kind: 'unary'; readonly operator: UnaryOperator; readonly operand: Expression }
  /** Scalar by scalar. Both sides have as many, and of one type, except that a shift's count is u32. */
  | {
      readonly kind: 'binary';
      readonly operator: BinaryOperator;
      readonly left: Expression;
      readonly right: Expression;
    }
  /** `left * right` in linear algebra: a matrix times a matrix or a column vector, or a row vector times a matrix. */
  | { readonly kind: 'product'; readonly left: Expression; readonly right: Expression }
  /** `right` is evaluated only if `left` does not decide. */
  | {
      readonly kind: 'logical';
      readonly operator: '&&' | '||';
      readonly left: Expression;
      readonly right: Expression;
    }
  /**
   * A built-in function, with the arguments of one of its overloads. One that gives f32 or f16 stays a call on
   * constants too, because WGSL allows it the same error then. So do those for bits and packing.
   */
  | { readonly kind: 'builtin'; readonly name: string; readonly args: readonly Expression[] }
  | Call;

/** The argument for a pointer parameter is a place. */
export interface Call {
  readonly kind: 'call';
  readonly callee: TypedFunction;
  readonly args: readonly Expression[];
}

/**
 * An expression is a *place* if it is a `var` or a pointer, or an `index` or `member` of a place. Where the tree asks
 * for a place, evaluate its indices once and keep the location, not the value.
 */
export type Expression = Computation & Located & { readonly type: Schema };

export interface SwitchCase {
  readonly values: readonly number[];
  readonly isDefault: boolean;
  readonly body: readonly Statement[];
}

/** What a statement does, apart from its line. */
export type Action =
  /** A pointer's `value` is a place. A `var` with no initialiser has a constant of zeros. In a loop it runs on each turn. */
  | { readonly kind: 'declare'; readonly variable: Variable; readonly value: Expression }
  /** `target` is a place, and is evaluated first. `+=`, `++` and assignments to swizzles are spelled out. */
  | { readonly kind: 'assign'; readonly target: Expression; readonly value: Expression }
  /** A call whose result, if it has one, is dropped. */
  | Call
  | {
      readonly kind: 'if';
      readonly condition: Expression;
      readonly accept: readonly Statement[];
      readonly reject: readonly Statement[];
    }
  /** There is one default case, and none falls through. */
  | { readonly kind: 'switch'; readonly selector: Expression; readonly cases: readonly SwitchCase[] }
  /**
   * Runs `body` and then `continuing`, until a `break` in either. `continue` goes to `continuing`. The condition of
   * a `for` or a `while` is an `if` and a `break` at the start of `body`, and `break if` is one at the end of `continuing`.
   */
  | { readonly kind: 'loop'; readonly body: readonly Statement[]; readonly continuing: readonly Statement[] }
  /** Leaves the innermost loop or switch. */
  | { readonly kind: 'break' }
  | { readonly kind: 'continue' }
  | { readonly kind: 'return'; readonly value: Expression | undefined };

export type Statement = Action & Located;

export interface TypedFunction {
  readonly name: string;
  readonly line: number;
  readonly parameters: readonly Variable[];
  readonly result: Schema | undefined;
  readonly body: readonly Statement[];
}

/** The type of the components of a scalar, a vector or a matrix. */
export function scalarOf({ type }: Expression): Scalar {
  return (type as Primitive).scalar;
}

export function isPlace(expression: Expression): boolean {
  if (expression.kind === 'variable') return expression.variable.kind !== 'let';
  return (expression.kind === 'index' || expression.kind === 'member') && isPlace(expression.base);
}
