// Parity loads an infinite input as F32_MAX, but a user's shader can hand a real one to a function that reads
// its argument's bits. These mirrors take the bits as an integer, so that the infinity arrives.

import * as math from '../../../src/math/f64.ts';
import { defineMirror, domains, type Mirror, tolerances } from '../../../parity/index.ts';
import * as shader from '../../../src/wgsl/index.ts';

export const infinityMirrors: readonly Mirror[] = [
  defineMirror({
    snippet: shader.defineSnippet`fn halfOfBits(bits: u32) -> u32 { return ${shader.floatToHalf}(bitcast<f32>(bits)); }`,
    reference: (bits: number) => math.floatToHalf(new Float32Array(Uint32Array.of(bits).buffer)[0]),
    domain: domains.args(domains.u32s),
    cases: {
      'the largest float': [0x7f7fffff],
      infinity: [0x7f800000],
      'minus infinity': [0xff800000],
      'not a number': [0x7fc00000],
    },
    tolerance: tolerances.exact('The mirror works on the bits.'),
  }),
];
