import { defineSnippet } from 'twinmath/wgsl';
import { mapOnCpu } from '../../../src/operations/map/cpu/call.ts';
import { signatureOf } from '../../../src/wgsl/signature.ts';
import { compileKernel } from '../../build/simd/compile.ts';

/** Compiles the first function of `source` as a mirror would be, and runs it over arrays. */
export function runOnSimd(source: string, args: readonly unknown[]): unknown {
  const snippet = defineSnippet(source);
  const refuse = (): never => {
    throw new Error('The call did not reach its kernel');
  };
  return mapOnCpu(signatureOf(snippet), args, undefined, refuse, {
    base64: compileKernel(source, snippet.name),
  });
}
