// A function's own WGSL as a reference. It brings in the compiler, so the runner loads it only for a failure.

import { packingOf } from '../../src/arrays/packing.ts';
import { compileSnippet } from '../../src/compile/index.ts';
import type { Snippet } from '../../src/wgsl/snippet.ts';
import type { Mirror } from './mirror.ts';
import { valueOf } from './sample.ts';

/** Runs the snippet on the CPU in f64. It throws for WGSL that cannot be compiled. */
export function inF64(snippet: Snippet): Mirror['reference'] {
  const compiled = compileSnippet(snippet);
  const { result } = compiled.forms.signature;
  const zeros = new Float64Array(packingOf(result).width);
  // Without an `out`, a matrix would come back rounded to f32.
  const reference = (...args: unknown[]): unknown => compiled(...args, valueOf(result, zeros));
  return Object.assign(reference, { compiledFrom: snippet });
}
