// WGSL's operators and conversions on one scalar, in Wasm's vector instructions.

import type { Scalar } from '../../layout/types.ts';
import type { BinaryOperator, UnaryOperator } from '../../wgsl/tree/nodes.ts';
import type { Graph, Lanes } from './graph.ts';

const signOf = (scalar: Scalar): string => (scalar === 'i32' ? 's' : 'u');

/** 2^(count mod 32). Wasm cannot shift each lane by its own count, so each byte of the power is looked up. */
function powerOfTwo(g: Graph, count: Lanes): Lanes {
  const inEachByte = g.op(
    'i8x16.swizzle',
    g.and(count, g.word(31)),
    g.words([0, 0x04040404, 0x08080808, 0x0c0c0c0c]),
  );
  const withinByte = g.op('i8x16.sub', inEachByte, g.word(0x18100800));
  return g.op('i8x16.swizzle', g.words([0x08040201, 0x80402010, 0, 0]), withinByte);
}

function shiftLeft(g: Graph, a: Lanes, count: Lanes): Lanes {
  if (count.bits !== undefined) return g.shift('i32x4.shl', a, count.bits & 31);
  return g.op('i32x4.mul', a, powerOfTwo(g, count));
}

function shiftRight(g: Graph, scalar: Scalar, a: Lanes, count: Lanes): Lanes {
  if (count.bits !== undefined) return g.shift(`i32x4.shr_${signOf(scalar)}`, a, count.bits & 31);
  // The 64-bit product with 2^(31 − count) has the result from bit 31 on. A negative number is complemented around that.
  const sign = scalar === 'i32' ? g.shift('i32x4.shr_s', a, 31) : g.none;
  const [value, power] = [g.op('v128.xor', a, sign), powerOfTwo(g, g.not(count))];
  const [low, high] = ['low', 'high'].map((half) =>
    g.shift('i64x2.shr_u', g.op(`i64x2.extmul_${half}_i32x4_u`, value, power), 31),
  );
  return g.op('v128.xor', g.shuffle(low, high, [0, 2, 4, 6]), sign);
}

/** Wasm has no integer division of vectors, but a quotient of 32-bit integers truncates rightly in f64. */
function divideIntegers(g: Graph, scalar: Scalar, remainder: boolean, a: Lanes, b: Lanes): Lanes {
  const sign = signOf(scalar);
  // WGSL divides by 1 in place of 0, and in place of the −1 that would overflow.
  const overflows =
    scalar === 'i32' ? g.and(g.op('i32x4.eq', a, g.word(2 ** 31)), g.op('i32x4.eq', b, g.all)) : g.none;
  const divisor = g.select(g.or(g.op('i32x4.eq', b, g.none), overflows), g.word(1), b);
  let quotient: Lanes;
  if (a.bits !== undefined && divisor.bits !== undefined)
    quotient = g.word(scalar === 'i32' ? (a.bits | 0) / (divisor.bits | 0) : a.bits / divisor.bits);
  else {
    const [low, high] = [false, true].map((upper) => {
      const [x, y] = [a, divisor].map((lanes) =>
        g.op(`f64x2.convert_low_i32x4_${sign}`, upper ? g.shuffle(lanes, lanes, [2, 3, 0, 1]) : lanes),
      );
      return g.op(`i32x4.trunc_sat_f64x2_${sign}_zero`, g.op('f64x2.div', x, y));
    });
    quotient = g.shuffle(low, high, [0, 1, 4, 5]);
  }
  return remainder ? g.op('i32x4.sub', a, g.op('i32x4.mul', quotient, divisor)) : quotient;
}

/** A vector along an axis normalises to exactly 1 only if it is divided by its length. */
function multiplyFloats(g: Graph, a: Lanes, b: Lanes): Lanes {
  const isInverseRoot = ({ op, args }: Lanes): boolean =>
    op === 'f32x4.div' && args[0] === g.float(1) && args[1].op === 'f32x4.sqrt';
  if (isInverseRoot(a)) [a, b] = [b, a];
  return isInverseRoot(b) && a !== g.none ? g.op('f32x4.div', a, b.args[1]) : g.op('f32x4.mul', a, b);
}

export function binary(g: Graph, operator: BinaryOperator, scalar: Scalar, a: Lanes, b: Lanes): Lanes {
  const isFloat = scalar === 'f32';
  const shape = isFloat ? 'f32x4' : 'i32x4';
  switch (operator) {
    case '+':
      return g.op(`${shape}.add`, a, b);
    case '-':
      return g.op(`${shape}.sub`, a, b);
    case '*':
      return isFloat ? multiplyFloats(g, a, b) : g.op('i32x4.mul', a, b);
    case '/':
      return isFloat ? g.op('f32x4.div', a, b) : divideIntegers(g, scalar, false, a, b);
    case '%':
      if (!isFloat) return divideIntegers(g, scalar, true, a, b);
      return g.op('f32x4.sub', a, g.op('f32x4.mul', b, g.op('f32x4.trunc', g.op('f32x4.div', a, b))));
    case '&':
      return g.and(a, b);
    case '|':
      return g.or(a, b);
    case '^':
      return g.op('v128.xor', a, b);
    case '<<':
      return shiftLeft(g, a, b);
    case '>>':
      return shiftRight(g, scalar, a, b);
    case '==':
      return g.op(`${shape}.eq`, a, b);
    case '!=':
      return g.not(g.op(`${shape}.eq`, a, b));
    case '<':
      return g.op(isFloat ? 'f32x4.lt' : `i32x4.lt_${signOf(scalar)}`, a, b);
    case '<=':
      return isFloat ? g.op('f32x4.le', a, b) : g.not(binary(g, '<', scalar, b, a));
    case '>':
      return binary(g, '<', scalar, b, a);
    case '>=':
      return binary(g, '<=', scalar, b, a);
  }
}

export function unary(g: Graph, operator: UnaryOperator, scalar: Scalar, a: Lanes): Lanes {
  return operator === '-' ? g.op(scalar === 'f32' ? 'f32x4.neg' : 'i32x4.neg', a) : g.not(a);
}

/** Whether the top bit is surely clear, as it is in a length or after a shift. */
export function isNonNegative({ op, args, bits }: Lanes, reach = 6): boolean {
  if (bits !== undefined) return bits < 2 ** 31;
  if (op === 'f32x4.abs' || op === 'i32x4.shr_u') return true;
  if (reach === 0) return false;
  const holds = (arg: Lanes): boolean => isNonNegative(arg, reach - 1);
  if (/^(v128\.and|i32x4\.(max_s|min_u))$/.test(op)) return args.some(holds);
  return /^(v128\.or|i32x4\.min_s)$/.test(op) && args.every(holds);
}

export function convert(g: Graph, from: Scalar, to: Scalar, a: Lanes): Lanes {
  if (from === to) return a;
  if (to === 'bool') return binary(g, '!=', from, a, g.none);
  if (from === 'bool') return g.and(a, to === 'f32' ? g.float(1) : g.word(1));
  // x86 has only the signed conversion.
  if (to === 'f32') return g.op(`f32x4.convert_i32x4_${isNonNegative(a) ? 's' : signOf(from)}`, a);
  if (from !== 'f32') return a;
  // WGSL stops at the largest integer that is also an f32.
  const sign = signOf(to);
  const largest = g.word(to === 'i32' ? 0x7fffff80 : 0xffffff00);
  return g.op(`i32x4.min_${sign}`, g.op(`i32x4.trunc_sat_f32x4_${sign}`, a), largest);
}
