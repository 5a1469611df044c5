// The function that is called from outside, which must take and give plain values.

import { WgslError } from '../layout/source/cursor.ts';
import type { Signature } from '../layout/types.ts';
import type { TypedFunction } from '../wgsl/tree/nodes.ts';
import { refuseF16 } from './js/expressions.ts';
import { compileKernel, type Kernel } from './simd/kernel.ts';
import { NoSimdError } from './simd/limits.ts';

/** Throws a `WgslError` for a function that cannot be called from JavaScript. */
export function signatureOfEntry({ name, line, parameters, result }: TypedFunction): Signature {
  const pointer = parameters.find(({ kind }) => kind === 'pointer');
  if (pointer) {
    const cause = `${pointer.name} is a pointer, which only WGSL can pass; take its value and return the new one`;
    throw new WgslError(undefined, line, cause);
  }
  if (!result) throw new WgslError(undefined, line, `${name} returns nothing`);
  for (const type of [...parameters.map((parameter) => parameter.type), result]) refuseF16(type, line);
  return { name, parameters: parameters.map(({ name: key, type }) => ({ name: key, type })), result };
}

/** A user's function as a SIMD kernel, or the reason why it has none. */
export function kernelOfEntry(typed: TypedFunction): { kernel?: Kernel; reason?: string } {
  try {
    return { kernel: compileKernel(typed, { hoists: true }) };
  } catch (error) {
    if (error instanceof NoSimdError) return { reason: error.message };
    throw error;
  }
}
