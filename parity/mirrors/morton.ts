import * as math from '../../src/math/f64.ts';
import * as shader from '../../src/wgsl/index.ts';
import * as domains from '../domains/index.ts';
import { defineMirror } from '../runner/mirror.ts';
import * as tolerances from '../tolerances/index.ts';

const { args, u32s } = domains;

const tolerance = tolerances.exact('Bits are only moved.');

export default [
  defineMirror({
    snippet: shader.mortonEncode2,
    reference: math.mortonEncode2,
    domain: args(args(u32s, u32s)),
    cases: { 'the last cell': [[65535, 65535]] },
    tolerance,
  }),
  defineMirror({
    snippet: shader.mortonDecode2,
    reference: math.mortonDecode2,
    domain: args(u32s),
    cases: { 'all bits': [0xffffffff] },
    tolerance,
  }),
  defineMirror({
    snippet: shader.mortonEncode3,
    reference: math.mortonEncode3,
    domain: args(args(u32s, u32s, u32s)),
    cases: { 'the last cell': [[1023, 1023, 1023]] },
    tolerance,
  }),
  defineMirror({
    snippet: shader.mortonDecode3,
    reference: math.mortonDecode3,
    domain: args(u32s),
    cases: { 'all bits': [0xffffffff] },
    tolerance,
  }),
];
