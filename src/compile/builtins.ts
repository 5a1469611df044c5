// WGSL's built-in functions, as far as they are made of arithmetic, comparisons and square roots.

import type { Primitive, Scalar } from '../layout/types.ts';
import type { Graph, Lanes } from './graph.ts';
import { binary, isNonNegative, shiftLeft, shiftRight } from './operators.ts';

type Value = readonly Lanes[];

/** A NaN on either side comes through, as it does in `Math.min` and `Math.max`. */
function extreme(g: Graph, which: 'min' | 'max', scalar: Scalar, a: Lanes, b: Lanes): Lanes {
  if (scalar !== 'f32') return g.op(`i32x4.${which}_${scalar === 'i32' ? 's' : 'u'}`, a, b);
  // On x86 the general instruction takes eight. Magnitudes are in the order of their bits, with NaN last.
  if (which === 'max' && isNonNegative(a) && isNonNegative(b)) return g.op('i32x4.max_s', a, b);
  if (a.bits !== undefined) [a, b] = [b, a];
  return g.op(b.bits === undefined ? `f32x4.${which}` : `f32x4.p${which}`, a, b);
}

function countOnes(g: Graph, a: Lanes): Lanes {
  return g.op(
    'i32x4.extadd_pairwise_i16x8_u',
    g.op('i16x8.extadd_pairwise_i8x16_u', g.op('i8x16.popcnt', a)),
  );
}

/** How many bits there are up to the highest that is set. */
function bitLength(g: Graph, a: Lanes): Lanes {
  const filled = [1, 2, 4, 8, 16].reduce((bits, count) => g.or(bits, g.shift('i32x4.shr_u', bits, count)), a);
  return countOnes(g, filled);
}

function trailingZeros(g: Graph, a: Lanes): Lanes {
  return countOnes(g, g.and(g.op('i32x4.sub', a, g.word(1)), g.not(a)));
}

/** The offset and the count of a field of bits, cut to fit the word. */
function fieldOf(g: Graph, offset: Lanes, count: Lanes): { start: Lanes; length: Lanes; spare: Lanes } {
  const start = g.op('i32x4.min_u', offset, g.word(32));
  const length = g.op('i32x4.min_u', count, g.op('i32x4.sub', g.word(32), start));
  return { start, length, spare: g.op('i32x4.sub', g.word(32), length) };
}

/** Built-ins that act on each component alone. A scalar argument is used for all. */
function onComponents(g: Graph, name: string, scalar: Scalar, [a, b, c, d]: Value): Lanes | undefined {
  const of = (operator: '+' | '-' | '*' | '/' | '<' | '<=' | '==', x: Lanes, y: Lanes): Lanes =>
    binary(g, operator, scalar, x, y);
  const clamp = (x: Lanes, low: Lanes, high: Lanes): Lanes =>
    extreme(g, 'min', scalar, extreme(g, 'max', scalar, x, low), high);
  const number = (value: number): Lanes => (scalar === 'f32' ? g.float(value) : g.word(value));
  switch (name) {
    case 'abs':
      return scalar === 'u32' ? a : g.op(scalar === 'f32' ? 'f32x4.abs' : 'i32x4.abs', a);
    case 'ceil':
    case 'floor':
    case 'sqrt':
    case 'trunc':
      return g.op(`f32x4.${name}`, a);
    case 'round':
      return g.op('f32x4.nearest', a);
    case 'fract':
      return of('-', a, g.op('f32x4.floor', a));
    case 'inverseSqrt':
      return of('/', number(1), g.op('f32x4.sqrt', a));
    case 'min':
    case 'max':
      return extreme(g, name, scalar, a, b);
    case 'clamp':
      return clamp(a, b, c);
    case 'saturate':
      return clamp(a, number(0), number(1));
    case 'sign':
      return g.select(of('<', g.none, a), number(1), g.select(of('<', a, g.none), number(-1), a));
    case 'step':
      return g.and(of('<=', a, b), number(1));
    case 'select':
      return g.select(c, b, a);
    case 'fma':
      return of('+', of('*', a, b), c);
    case 'mix':
      return of('+', of('*', a, of('-', number(1), c)), of('*', b, c));
    case 'smoothstep': {
      const t = clamp(of('/', of('-', c, a), of('-', b, a)), number(0), number(1));
      return of('*', of('*', t, t), of('-', number(3), of('*', number(2), t)));
    }
    case 'degrees':
      return of('*', a, number(180 / Math.PI));
    case 'radians':
      return of('*', a, number(Math.PI / 180));
    case 'countOneBits':
      return countOnes(g, a);
    case 'countLeadingZeros':
      return of('-', number(32), bitLength(g, a));
    case 'countTrailingZeros':
      return trailingZeros(g, a);
    case 'firstLeadingBit': {
      const sign = scalar === 'i32' ? g.shift('i32x4.shr_s', a, 31) : g.none;
      return of('-', bitLength(g, g.op('v128.xor', a, sign)), number(1));
    }
    case 'firstTrailingBit':
      return g.or(trailingZeros(g, a), of('==', a, g.none));
    case 'reverseBits':
      return [0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff].reduce((bits, mask, i) => {
        const raised = g.shift('i32x4.shl', g.and(bits, g.word(mask)), 1 << i);
        return g.or(raised, g.and(g.shift('i32x4.shr_u', bits, 1 << i), g.word(mask)));
      }, a);
    case 'extractBits': {
      const { start, length, spare } = fieldOf(g, b, c);
      return g.select(
        of('==', length, g.none),
        g.none,
        shiftRight(g, scalar, shiftLeft(g, a, of('-', spare, start)), spare),
      );
    }
    case 'insertBits': {
      const { start, length, spare } = fieldOf(g, c, d);
      const mask = g.select(
        of('==', length, g.none),
        g.none,
        shiftLeft(g, shiftRight(g, 'u32', g.all, spare), start),
      );
      return g.or(g.and(shiftLeft(g, b, start), mask), g.and(a, g.not(mask)));
    }
    default:
      return undefined;
  }
}

export function dot(g: Graph, scalar: Scalar, a: Value, b: Value): Lanes {
  return a
    .map((x, i) => binary(g, '*', scalar, x, b[i]))
    .reduce((sum, term) => binary(g, '+', scalar, sum, term));
}

/** The built-in's result, or undefined if it has no form here. `type` is that of the first argument. */
export function builtin(g: Graph, name: string, type: Primitive, args: readonly Value[]): Value | undefined {
  const [a, b, c] = args;
  const { scalar, rows, columns } = type;
  const length = (v: Value): Lanes =>
    v.length === 1 ? g.op('f32x4.abs', v[0]) : g.op('f32x4.sqrt', dot(g, scalar, v, v));
  switch (name) {
    case 'all':
      return [a.reduce((both, next) => g.and(both, next))];
    case 'any':
      return [a.reduce((either, next) => g.or(either, next))];
    case 'dot':
      return [dot(g, scalar, a, b)];
    case 'cross':
      return a.map((_, i) => {
        const [j, k] = [(i + 1) % 3, (i + 2) % 3];
        return g.op('f32x4.sub', g.op('f32x4.mul', a[j], b[k]), g.op('f32x4.mul', a[k], b[j]));
      });
    case 'length':
      return [length(a)];
    case 'distance':
      return [length(a.map((x, i) => g.op('f32x4.sub', x, b[i])))];
    case 'normalize':
      return a.map((x) => g.op('f32x4.div', x, length(a)));
    case 'reflect': {
      const twice = g.op('f32x4.mul', dot(g, scalar, a, b), g.float(2));
      return a.map((x, i) => g.op('f32x4.sub', x, g.op('f32x4.mul', twice, b[i])));
    }
    case 'transpose':
      return a.map((_, i) => a[(i % columns) * rows + Math.floor(i / columns)]);
  }
  if (name === 'select' && c.length === 1) return g.selectAll(c[0], b, a);
  const results = a.map((_, i) =>
    onComponents(
      g,
      name,
      scalar,
      args.map((arg) => arg[i] ?? arg[0]),
    ),
  );
  return results.every((result) => result !== undefined) ? results : undefined;
}
