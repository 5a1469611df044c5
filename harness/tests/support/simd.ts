import * as bulk from 'twinmath/bulk';
import { type CompiledFunction, compileSnippet } from 'twinmath/compile';
import { defineSnippet } from 'twinmath/wgsl';
import type { ArrayForms } from '../../../src/arrays/compiled.ts';

function only(compiled: CompiledFunction, forms: Partial<ArrayForms>): CompiledFunction {
  return Object.assign(compiled.bind(undefined), { forms: { ...compiled.forms, ...forms } });
}

/** The function with no plain loop, so that a call which does not reach its kernel fails. */
export function simdOnly(compiled: CompiledFunction): CompiledFunction {
  return only(compiled, {
    loop() {
      throw new Error('The call did not reach its kernel');
    },
  });
}

/** The function as it runs where Wasm is refused. */
export function withoutWasm(compiled: CompiledFunction): CompiledFunction {
  return only(compiled, { kernel: () => undefined });
}

/** Runs the first function of `source` over arrays. */
export function runOnSimd(source: string, args: readonly unknown[]): unknown {
  return bulk.map(simdOnly(compileSnippet(defineSnippet(source))), args);
}
