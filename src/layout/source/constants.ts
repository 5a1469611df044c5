// The constant expressions that array counts, `@size` and `@align` are made of.

import type { Schema } from '../types.ts';
import type { Cursor } from './cursor.ts';

type NumberType = 'abstract-int' | 'abstract-float' | 'i32' | 'u32' | 'f32';

/** A scalar has one part. Integers are bigints, since abstract ones have 64 bits. */
export interface Constant {
  readonly type: NumberType;
  readonly parts: readonly (bigint | number)[];
}

/** What an expression needs from its module. */
export interface Scope {
  constant(cursor: Cursor): Constant;
  type(cursor: Cursor): Schema;
  declares(name: string): boolean;
  /** Counts one level against the nesting limit. */
  nested<Result>(cursor: Cursor, read: () => Result): Result;
}

const LITERAL =
  /(?:0[xX][\da-fA-F]+[iu]?|(?:0|[1-9]\d*)[iuf]?|(?:\d+\.\d*|\.\d+|\d+(?=[eE]))(?:[eE][+-]?\d+)?f?)(?![\p{XID_Continue}.])/uy;
/** From the loosest binding to the tightest. */
const OPERATORS = [/\|(?!\|)/y, /\^/y, /&(?!&)/y, /<<|>>/y, /[+-]/y, /[*/%]/y];
const SHIFT_LEFT = /<</y;
const BITS = { 'abstract-int': 64, i32: 32, u32: 32 };

const isInteger = (type: NumberType): type is keyof typeof BITS => type in BITS;

/** Converts the parts to the type, and refuses what the type cannot hold. */
function constantOf(cursor: Cursor, type: NumberType, values: readonly (bigint | number)[]): Constant {
  const parts = values.map((value) => {
    if (isInteger(type)) {
      const whole = typeof value === 'number' ? BigInt(Math.trunc(value)) : value;
      if ((type === 'u32' ? BigInt.asUintN(32, whole) : BigInt.asIntN(BITS[type], whole)) === whole)
        return whole;
    } else {
      const float = type === 'f32' ? Math.fround(Number(value)) : Number(value);
      if (Number.isFinite(float)) return float;
    }
    return cursor.fail(`${value} does not fit in ${type}`);
  });
  return { type, parts };
}

/** The type to which abstract operands convert. */
function commonType(cursor: Cursor, operands: readonly Constant[]): NumberType {
  return operands.reduce<NumberType>((a, { type: b }) => {
    if (a === b || b === 'abstract-int' || (b === 'abstract-float' && a === 'f32')) return a;
    if (a === 'abstract-int' || (a === 'abstract-float' && b === 'f32')) return b;
    return cursor.fail(`an expression mixes ${a} and ${b}`);
  }, 'abstract-int');
}

function componentwise(
  cursor: Cursor,
  operands: readonly Constant[],
  compute: (values: (bigint | number)[]) => bigint | number,
  type = commonType(cursor, operands),
): Constant {
  const lists = operands.map(({ parts }) => constantOf(cursor, type, parts).parts);
  const length = Math.max(...lists.map((parts) => parts.length));
  if (lists.some((parts) => parts.length !== 1 && parts.length !== length))
    cursor.fail('an expression mixes vectors of different lengths');
  const results = Array.from({ length }, (_, i) => compute(lists.map((parts) => parts[i % parts.length])));
  return constantOf(cursor, type, results);
}

function operate(cursor: Cursor, operator: string, left: Constant, right: Constant): Constant {
  const shift = operator === '<<' || operator === '>>';
  const type = shift ? left.type : commonType(cursor, [left, right]);
  if (!'+-*/%'.includes(operator) && !(isInteger(type) && isInteger(right.type)))
    cursor.fail(`${operator} needs integers`);
  const compute = (values: (bigint | number)[]): bigint | number => {
    // Both have one type, and the arithmetic operators are spelt the same for numbers.
    const [a, b] = values as bigint[];
    if ((operator === '/' || operator === '%') && !b) cursor.fail('an expression divides by zero');
    if (shift && (b < 0 || b >= BITS[type as keyof typeof BITS]))
      cursor.fail(`${type} cannot be shifted by ${b}`);
    if (operator === '+') return a + b;
    if (operator === '-') return a - b;
    if (operator === '*') return a * b;
    if (operator === '/') return a / b;
    if (operator === '%') return a % b;
    if (shift) return operator === '<<' ? a << b : a >> b;
    return operator === '&' ? a & b : operator === '|' ? a | b : a ^ b;
  };
  return componentwise(cursor, [left, right], compute, type);
}

function literalOf(cursor: Cursor, text: string): Constant {
  if (!/^0x/i.test(text) && /[.ef]/i.test(text))
    return constantOf(cursor, text.endsWith('f') ? 'f32' : 'abstract-float', [parseFloat(text)]);
  if (text.length > 32) cursor.fail('a number has too many digits');
  const type = text.endsWith('u') ? 'u32' : text.endsWith('i') ? 'i32' : 'abstract-int';
  return constantOf(cursor, type, [BigInt(text.replace(/[iu]$/, ''))]);
}

function readArguments(cursor: Cursor, scope: Scope): Constant[] {
  const list: Constant[] = [];
  cursor.expect('(');
  do {
    if (list.length === 4 && cursor.next !== ')') cursor.unexpected("')'");
    if (cursor.next !== ')') list.push(readExpression(cursor, scope));
  } while (cursor.accept(','));
  cursor.expect(')');
  return list;
}

/** Makes a scalar or a vector of the type from the parts of `list`. */
export function construct(cursor: Cursor, type: Schema, list: readonly Constant[]): Constant {
  if (!('scalar' in type) || type.columns > 1 || type.scalar === 'f16' || type.scalar === 'bool')
    return cursor.fail('only i32, u32 and f32 constants, and vectors of them, can be worked out');
  return vectorOf(cursor, type.scalar, type.rows, list);
}

function vectorOf(cursor: Cursor, type: NumberType, length: number, list: readonly Constant[]): Constant {
  const parts = list.flatMap((constant) => constant.parts);
  if (parts.length > 1 && parts.length !== length)
    cursor.fail(`expected ${length} components, found ${parts.length}`);
  return constantOf(
    cursor,
    type,
    Array.from({ length }, (_, i) => parts[i] ?? parts[0] ?? 0n),
  );
}

type Part = bigint | number;
const smaller = (a: Part, b: Part): Part => (a < b ? a : b);
const larger = (a: Part, b: Part): Part => (a > b ? a : b);

/** The built-in functions whose result is exact on every compiler, by name and number of arguments. */
const FUNCTIONS: Readonly<Record<string, (values: Part[]) => Part>> = {
  'min/2': ([a, b]) => smaller(a, b),
  'max/2': ([a, b]) => larger(a, b),
  'clamp/3': ([x, low, high]) => smaller(larger(x, low), high),
  'abs/1': ([x]) => larger(x, -x),
  'floor/1': ([x]) => Math.floor(Number(x)),
  'ceil/1': ([x]) => Math.ceil(Number(x)),
};

function readNamed(cursor: Cursor, scope: Scope): Constant {
  const after = cursor.copy();
  const name = after.name('a constant expression');
  const declared = scope.declares(name);
  if (after.next !== '(' && (declared || !/^vec[234]$/.test(name))) return scope.constant(cursor);
  if (declared || /^(?:[fiu]32|vec[234][fiu])$/.test(name) || after.next === '<') {
    const type = scope.type(cursor);
    return construct(cursor, type, readArguments(cursor, scope));
  }
  const vector = /^vec[234]$/.test(name);
  const known = Object.keys(FUNCTIONS).map((key) => key.slice(0, -2));
  if (!vector && !known.includes(name))
    cursor.fail(`${name}(…) cannot be worked out; only ${known.join(', ')} and conversions can`);
  cursor.index++;
  const list = readArguments(cursor, scope);
  if (vector) return vectorOf(cursor, commonType(cursor, list), Number(name[3]), list);
  const compute =
    FUNCTIONS[`${name}/${list.length}`] ?? cursor.fail(`${name} has the wrong number of arguments`);
  const floats: Constant[] =
    name === 'floor' || name === 'ceil' ? [{ type: 'abstract-float', parts: [] }] : [];
  return componentwise(cursor, list, compute, commonType(cursor, [...list, ...floats]));
}

function readUnary(cursor: Cursor, scope: Scope): Constant {
  return scope.nested(cursor, () => {
    if (cursor.accept('-')) return componentwise(cursor, [readUnary(cursor, scope)], ([x]) => -x);
    if (cursor.accept('~')) {
      const operand = readUnary(cursor, scope);
      const ones = operand.type === 'u32' ? 0xffffffffn : -1n;
      return operate(cursor, '^', operand, { type: 'abstract-int', parts: [ones] });
    }
    let value: Constant;
    const literal = cursor.match(LITERAL);
    if (literal) value = literalOf(cursor, literal);
    else if (cursor.accept('(')) {
      value = readExpression(cursor, scope);
      cursor.expect(')');
    } else value = readNamed(cursor, scope);

    while (cursor.next === '.' || cursor.next === '[') {
      let indices: number[];
      if (cursor.accept('.'))
        indices = Array.from(cursor.name('a component'), (letter) => 'xyzwrgba'.indexOf(letter) % 4);
      else {
        cursor.expect('[');
        indices = [readInteger(cursor, scope)];
        cursor.expect(']');
      }
      const { type, parts } = value;
      if (indices.length > 4 || indices.some((i) => parts[i] === undefined))
        cursor.fail('there is no such component');
      value = { type, parts: indices.map((i) => parts[i]) };
    }
    return value;
  });
}

/** In a template list, `>` ends the list and so is never a shift. */
export function readExpression(cursor: Cursor, scope: Scope, inTemplate = false, level = 0): Constant {
  if (level === OPERATORS.length) return readUnary(cursor, scope);
  const pattern = inTemplate && OPERATORS[level].source.includes('>') ? SHIFT_LEFT : OPERATORS[level];
  let value = readExpression(cursor, scope, inTemplate, level + 1);
  for (let operator = cursor.match(pattern); operator; operator = cursor.match(pattern))
    value = operate(cursor, operator, value, readExpression(cursor, scope, inTemplate, level + 1));
  return value;
}

export function readInteger(cursor: Cursor, scope: Scope, inTemplate = false): number {
  const { type, parts } = readExpression(cursor, scope, inTemplate);
  if (!isInteger(type) || parts.length > 1)
    cursor.fail(`expected an integer, found ${type} ${parts.join(', ')}`);
  return Number(parts[0]);
}
