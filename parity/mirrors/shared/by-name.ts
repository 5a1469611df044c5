import * as math from '../../../src/math/f64.ts';
import * as shader from '../../../src/wgsl/index.ts';
import { mirrorOf, type Mirror, type Registration } from '../../runner/mirror.ts';

export type Name = keyof typeof math & keyof typeof shader;
type ArgsOf<N extends Name> = (typeof math)[N] extends (...args: infer Args) => unknown
  ? WithRanges<Args>
  : never;
/** WGSL has no optional fields, so parity gives every ray its range. */
type WithRanges<Args> = { [I in keyof Args]: Args[I] extends math.RayInput ? math.ReadonlyRay : Args[I] };

/** A registration without its two functions: the inputs to try, and the tolerance. */
export type Trial<Args extends unknown[]> = Omit<
  Registration<(...args: Args) => unknown>,
  'snippet' | 'reference'
>;

/** `defineMirror` for one of twinmath's own functions, whose TypeScript and WGSL share a name. */
export function mirror<N extends Name>(name: N, trial: Trial<ArgsOf<N>>): Mirror {
  const reference = math[name] as unknown as (...args: ArgsOf<N>) => unknown;
  return mirrorOf({ snippet: shader[name], reference, ...trial });
}
