// The operators and built-ins of i32, u32 and bool. WGSL leaves a GPU no liberty in them.

import type { Scalar } from '../../../src/layout/types.ts';

type Operate = (a: number, b: number, c: number, d: number) => number;

export const COMPARISONS: ReadonlyMap<string, (a: number, b: number) => number> = new Map([
  ['==', (a, b) => Number(a === b)],
  ['!=', (a, b) => Number(a !== b)],
  ['<', (a, b) => Number(a < b)],
  ['<=', (a, b) => Number(a <= b)],
  ['>', (a, b) => Number(a > b)],
  ['>=', (a, b) => Number(a >= b)],
]);

const lowestBit = (a: number): number => 31 - Math.clz32(a & -a);
const digitsOf = (a: number): string[] => (a >>> 0).toString(2).padStart(32, '0').split('');

/** Ones in the `count` bits from `offset` up, as far as the word goes. */
const maskOf = (offset: number, count: number): number =>
  offset < 32 ? (2 ** Math.min(count, 32 - offset) - 1) * 2 ** offset : 0;

function extractBits(a: number, offset: number, count: number, signed: boolean): number {
  const width = Math.min(count, 32 - offset);
  if (width <= 0) return 0;
  const top = a << (32 - offset - width);
  return signed ? top >> (32 - width) : top >>> (32 - width);
}

/** Each result is yet to be wrapped to its type. JavaScript takes the count of a shift modulo 32, as WGSL does. */
function operationsOf(signed: boolean): ReadonlyMap<string, Operate> {
  return new Map(
    Object.entries<Operate>({
      '+': (a, b) => a + b,
      '-': (a, b) => a - b,
      '*': Math.imul,
      '/': (a, b) => (b === 0 ? a : Math.trunc(a / b)),
      '%': (a, b) => (b === 0 ? 0 : a % b),
      '&': (a, b) => a & b,
      '|': (a, b) => a | b,
      '^': (a, b) => a ^ b,
      '<<': (a, b) => a << b,
      '>>': (a, b) => (signed ? a >> b : a >>> b),
      'unary -': (a) => -a,
      'unary ~': (a) => ~a,
      'unary !': (a) => 1 - a,
      abs: Math.abs,
      clamp: (a, low, high) => Math.min(Math.max(a, low), high),
      countLeadingZeros: Math.clz32,
      countOneBits: (a) => digitsOf(a).filter((digit) => digit === '1').length,
      countTrailingZeros: (a) => (a === 0 ? 32 : lowestBit(a)),
      extractBits: (a, offset, count) => extractBits(a, offset, count, signed),
      firstLeadingBit: (a) => 31 - Math.clz32(a < 0 ? ~a : a),
      firstTrailingBit: lowestBit,
      insertBits: (a, bits, offset, count) =>
        (a & ~maskOf(offset, count)) | ((bits << offset) & maskOf(offset, count)),
      max: (a, b) => Math.max(a, b),
      min: (a, b) => Math.min(a, b),
      reverseBits: (a) => Number.parseInt(digitsOf(a).reverse().join(''), 2),
      sign: Math.sign,
    }),
  );
}

const SIGNED = operationsOf(true);
const UNSIGNED = operationsOf(false);

/** An operator or a built-in that works scalar by scalar, if there is one of that name. */
export function integerOperation(name: string, scalar: Scalar): Operate | undefined {
  const operate = (scalar === 'i32' ? SIGNED : UNSIGNED).get(name);
  if (!operate) return undefined;
  return scalar === 'i32'
    ? (a, b, c, d) => operate(a, b, c, d) | 0
    : (a, b, c, d) => operate(a, b, c, d) >>> 0;
}
