import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import { mirror } from './shared/by-name.ts';

const { args, u32s } = domains;

const tolerance = tolerances.exact('Bits are only moved.');

export default [
  mirror('mortonEncode2', {
    domain: args(args(u32s, u32s)),
    cases: { 'the last cell': [[65535, 65535]] },
    tolerance,
  }),
  mirror('mortonDecode2', {
    domain: args(u32s),
    cases: { 'all bits': [0xffffffff] },
    tolerance,
  }),
  mirror('mortonEncode3', {
    domain: args(args(u32s, u32s, u32s)),
    cases: { 'the last cell': [[1023, 1023, 1023]] },
    tolerance,
  }),
  mirror('mortonDecode3', {
    domain: args(u32s),
    cases: { 'all bits': [0xffffffff] },
    tolerance,
  }),
];
