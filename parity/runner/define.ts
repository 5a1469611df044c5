// The public `defineMirror`. It is apart from `mirrorOf` because it brings in the compiler, which a program that runs
// only twinmath's own mirrors does not need.

import type { Untyped } from '../../src/arrays/compiled.ts';
import { describe, mustBe } from '../../src/core/describe.ts';
import { isSnippet, type Snippet } from '../../src/wgsl/snippet.ts';
import { refuseWholeShader } from '../kernels/mirror.ts';
import { messageOf } from '../report/text.ts';
import { wideSignatureOf } from '../sides/f16.ts';
import { inF64 } from './in-f64.ts';
import { checkRegistration, type Mirror, mirrorOf, type Registration } from './mirror.ts';

function referenceFrom(snippet: Snippet): Mirror['reference'] {
  // A signature that parity cannot run is refused first, since a reference would not help it.
  wideSignatureOf(snippet);
  try {
    return inF64(snippet);
  } catch (cause) {
    throw new Error(
      `defineMirror: ${snippet.name} needs a reference, since its own WGSL cannot serve as one.\n${messageOf(cause)}`,
      { cause },
    );
  }
}

/**
 * Defines the parity test of a WGSL function. It pairs the function with a TypeScript reference, the inputs to try
 * and a tolerance. With no reference, the function is held to its own WGSL, run on the CPU in f64. Pass the result to
 * `runParity` or `assertParity`, or export it for `twinmath parity`.
 *
 * With no reference, it throws for WGSL that cannot run on the CPU, such as a function that uses f16, and in a page whose
 * content security policy forbids making code.
 */
export function defineMirror<
  Reference extends (...args: never[]) => unknown = (...args: Untyped[]) => unknown,
>(registration: Registration<Reference>): Mirror {
  checkRegistration('defineMirror', registration);
  const { snippet, domain, edges = domain, tolerance } = registration;
  if (!isSnippet(snippet))
    throw new TypeError(`defineMirror: snippet is ${describe(snippet)}; it must come from defineSnippet`);
  refuseWholeShader(snippet);
  const { reference = referenceFrom(snippet) as unknown as Reference } = registration;
  for (const [name, value] of Object.entries({ reference, domain, edges })) {
    if (typeof value !== 'function')
      throw new TypeError(mustBe(`defineMirror: ${snippet.name}'s ${name}`, value, 'a function'));
  }
  if (typeof tolerance?.judge !== 'function')
    throw new TypeError(
      `defineMirror: ${snippet.name}'s tolerance is ${describe(tolerance)}; it must come from \`tolerances\``,
    );
  return mirrorOf({ ...registration, reference });
}
