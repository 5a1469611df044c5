import { F32_MAX } from '../constants.ts';

/** The quotient. Dividing by zero gives ±F32_MAX, and 0 / 0 is 0. */
export function divide(a: number, b: number): number {
  return b === 0 ? Math.sign(a) * F32_MAX : a / b;
}
