// What twinmath/compile makes of a user's function, and twinmath/bulk runs. Neither imports the other.

import type { Signature } from '../layout/types.ts';
import type { Batch } from './streams.ts';

/** TypeScript cannot read the types in WGSL text, so values are unchecked until the function is called. */
// oxlint-disable-next-line typescript/no-explicit-any
export type Untyped = any;

/** The forms of a function that run over arrays. Each is made when it is first asked for. */
export interface ArrayForms {
  readonly signature: Signature;
  /** The plain loop for a call in f64, or for one in f32. */
  loop(precise: boolean): (batch: Batch) => void;
  /** The SIMD kernel for such a call, if there is one. */
  kernel(precise: boolean): { readonly base64: string; readonly loops?: boolean } | undefined;
}

/**
 * A WGSL function that runs on the CPU. Call it with one value for each parameter, and then an optional `out`.
 * `map` in `twinmath/bulk` runs it over arrays.
 */
export interface CompiledFunction {
  (...args: unknown[]): Untyped;
  /** What `map` runs. It is not for your own use. */
  readonly forms: Pick<ArrayForms, 'signature'>;
}

/** Those of a compiled function, or undefined for any other value. */
export function formsOf(compiled: CompiledFunction): ArrayForms | undefined {
  return typeof compiled === 'function' ? (compiled.forms as ArrayForms | undefined) : undefined;
}
