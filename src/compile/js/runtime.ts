// What generated JavaScript calls, as `$`. A page that is compiled at build time ships only this of the compiler.

import { wordsOfDouble } from '../built-ins/float-bits.ts';

export { bitsOf, floatOf } from '../built-ins/float-bits.ts';
export { compiledFunction, refusedFunction } from './single.ts';

/** WGSL stops at the largest integer that is also an f32. */
export function i32(x: number): number {
  return x >= 2 ** 31 ? 0x7fffff80 : Math.max(x, -(2 ** 31)) | 0;
}

export function u32(x: number): number {
  return x >= 2 ** 32 ? 0xffffff00 : Math.max(x, 0) >>> 0;
}

/** A tie goes to the even number, which `Math.round` does not do. */
export function round(x: number): number {
  return Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x);
}

export function exp2(x: number): number {
  return 2 ** x;
}

/** In two steps, since the power alone may be out of range. */
export function ldexp(x: number, exponent: number): number {
  const half = exponent >> 1;
  return x && x * 2 ** half * 2 ** (exponent - half);
}

export function exponentOf(x: number): number {
  const biased = (wordsOfDouble(x).high >> 20) & 0x7ff;
  return x === 0 ? 0 : biased - 1022;
}

export function bitLength(bits: number): number {
  return 32 - Math.clz32(bits);
}

export function countOneBits(bits: number): number {
  let count = 0;
  for (let rest = bits | 0; rest !== 0; rest &= rest - 1) count++;
  return count;
}
