// Emits the expressions that compute: operators, conversions and built-ins, given their operands' registers.

import type { Primitive, Scalar } from '../../../src/layout/types.ts';
import { WgslError } from '../../../src/layout/source/cursor.ts';
import { floatToHalf, halfToFloat } from '../../../src/math/index.ts';
import type { Expression } from '../../../src/wgsl/tree/nodes.ts';
import { Arithmetic } from './arithmetic.ts';
import { COMPOSITE } from './composite.ts';
import { ELEMENTARY } from './elementary.ts';
import { F16, F32 } from './formats.ts';
import { COMPARISONS, integerOperation } from './integers.ts';
import type { Program, Register } from './program.ts';

export type Value = readonly Register[];
type Node<Kind> = Extract<Expression, { kind: Kind }>;

const FLOAT_OPERATORS = {
  '+': 'add',
  '-': 'subtract',
  '*': 'multiply',
  '/': 'divide',
  '%': 'remainder',
} as const;

const float = new Float32Array(1);
const word = new Uint32Array(float.buffer);

const shapeOf = ({ type }: Expression): Primitive => type as Primitive;
const isFloat = (scalar: Scalar): boolean => scalar === 'f32' || scalar === 'f16';

function arithmeticOf(program: Program, scalar: Scalar, operation: string, { line }: Expression): Arithmetic {
  return new Arithmetic(program, scalar === 'f16' ? F16 : F32, { operation, line });
}

/** Emits for each component of the first argument. A scalar among the others serves every component. */
function each(args: readonly Value[], emit: (...scalars: Register[]) => Register): Value {
  return args[0].map((_, i) => emit(...args.map((arg) => arg[i % arg.length])));
}

function integers(
  program: Program,
  name: string,
  scalar: Scalar,
  args: readonly Value[],
  at: Expression,
): Value {
  const operate = integerOperation(name, scalar);
  if (!operate) throw new WgslError(undefined, at.line, `${name} is not simulated`);
  return each(args, (...scalars) => program.compute(operate, ...scalars));
}

export function unary(program: Program, node: Node<'unary'>, operand: Value): Value {
  const { scalar } = shapeOf(node);
  if (!isFloat(scalar)) return integers(program, `unary ${node.operator}`, scalar, [operand], node);
  const f = arithmeticOf(program, scalar, node.operator, node);
  return operand.map((x) => f.negate(x));
}

export function binary(program: Program, node: Node<'binary'>, args: readonly Value[]): Value {
  const { operator } = node;
  const { scalar } = shapeOf(node.left);
  const compare = COMPARISONS.get(operator);
  if (!isFloat(scalar))
    return compare
      ? each(args, (a, b) => program.compute(compare, a, b))
      : integers(program, operator, scalar, args, node);
  const f = arithmeticOf(program, scalar, operator, node);
  if (compare) return each(args, (a, b) => f.apply(compare, a, b));
  return each(args, (a, b) => f[FLOAT_OPERATORS[operator as keyof typeof FLOAT_OPERATORS]](a, b));
}

function columnsOf(matrix: Value, rows: number): Value[] {
  return Array.from({ length: matrix.length / rows }, (_, i) => matrix.slice(i * rows, (i + 1) * rows));
}

function rowsOf(matrix: Value, rows: number): Value[] {
  return Array.from({ length: rows }, (_, row) => matrix.filter((_entry, i) => i % rows === row));
}

export function product(program: Program, node: Node<'product'>, left: Value, right: Value): Value {
  const { kind, rows, scalar } = shapeOf(node.left);
  const f = arithmeticOf(program, scalar, '*', node);
  const leftRows = rowsOf(left, kind === 'vector' ? 1 : rows);
  return columnsOf(right, shapeOf(node.right).rows).flatMap((column) =>
    leftRows.map((row) => f.dot(row, column)),
  );
}

/** "Floating Point Conversion": https://www.w3.org/TR/WGSL/#floating-point-conversion */
export function convert(program: Program, node: Node<'convert'>, operand: Value): Value {
  const [from, to] = [shapeOf(node.operand).scalar, shapeOf(node).scalar];
  const { format, rounder } = arithmeticOf(program, isFloat(to) ? to : from, to, node);
  const [low, high] = to === 'i32' ? [-(2 ** 31), 2 ** 31 - 1] : [0, 2 ** 32 - 1];
  const highest = format.neighbour(high, false);
  let change: (x: number) => number;
  if (to === 'bool') change = (x) => Number(x !== 0);
  else if (isFloat(to)) change = (x) => rounder.round(x);
  else if (isFloat(from)) change = (x) => Math.min(Math.max(Math.trunc(x), low), highest) || 0;
  else change = to === 'i32' ? (x) => x | 0 : (x) => x >>> 0;
  return operand.map((x) => program.compute(change, x));
}

/** A float may be flushed on its way to or from its bits. An infinity or a NaN lasts until it meets arithmetic. */
export function bitcast(program: Program, node: Node<'bitcast'>, operand: Value): Value {
  const [from, to] = [shapeOf(node.operand).scalar, shapeOf(node).scalar];
  if (from === to) return operand;
  const source = arithmeticOf(program, from, 'bitcast', node);
  const { rounder } = arithmeticOf(program, to, 'bitcast', node);
  const join = (low: number, high: number): number => floatToHalf(low) | (floatToHalf(high) << 16);
  const bitsOf = (x: number): number => ((float[0] = x), word[0]);
  let words = operand;
  if (from === 'f16') words = columnsOf(operand, 2).map((pair) => source.apply(join, ...pair));
  else if (from === 'f32') words = operand.map((x) => source.apply(bitsOf, x));
  const readers: ((bits: number) => number)[] =
    to === 'f16'
      ? [0, 16].map((shift) => (bits) => rounder.flush(halfToFloat((bits >>> shift) & 0xffff)))
      : to === 'f32'
        ? [(bits) => ((word[0] = bits), rounder.flush(float[0]))]
        : [to === 'i32' ? (bits) => bits | 0 : (bits) => bits >>> 0];
  return words.flatMap((bits) => readers.map((read) => program.compute(read, bits)));
}

export function builtin(program: Program, node: Node<'builtin'>, args: readonly Value[]): Value {
  const { name } = node;
  const { scalar, rows } = shapeOf(node.args[0]);
  if (name === 'select') return each(args, (a, b, condition) => program.select(a, b, condition));
  if (name === 'all') return [program.compute((a, b, c, d) => Number(a + b + c + d === rows), ...args[0])];
  if (name === 'any') return [program.compute((a, b, c, d) => a | b | c | d, ...args[0])];
  if (name === 'transpose') return rowsOf(args[0], rows).flat();
  if (name === 'dot' && !isFloat(scalar)) {
    const products = integers(program, '*', scalar, args, node).map((x): Value => [x]);
    return products.reduce((sum, next) => integers(program, '+', scalar, [sum, next], node));
  }
  const composite = COMPOSITE.get(name);
  if (composite) return composite(arithmeticOf(program, scalar, name, node), ...args);
  const elementary = ELEMENTARY.get(name);
  if (!elementary || !isFloat(scalar)) return integers(program, name, scalar, args, node);
  const f = arithmeticOf(program, scalar, name, node);
  return each(args, (...scalars) => elementary(f, ...scalars));
}
