import * as math from '../../../src/math/f64.ts';
import * as shader from '../../../src/wgsl/index.ts';
import type * as domains from '../../domains/index.ts';
import { defineMirror, type Mirror } from '../../runner/mirror.ts';
import type { Tolerance } from '../../tolerances/tolerance.ts';

type Name = keyof typeof math & keyof typeof shader;
type ArgsOf<N extends Name> = (typeof math)[N] extends (...args: infer Args) => unknown ? Args : never;

/** Registers the two functions of one name. A decision gets no band on `exactCases`. */
export function mirror<N extends Name>(
  name: N,
  domain: domains.Domain<[...ArgsOf<N>]>,
  tolerance: Tolerance<ArgsOf<N>>,
  exactCases: Record<string, ArgsOf<N>> = {},
): Mirror {
  const reference = math[name] as unknown as (...args: ArgsOf<N>) => unknown;
  return defineMirror({ snippet: shader[name], reference, domain, tolerance, exactCases });
}
