import { defineMirror, domains, runParity, scales, tolerances } from 'twinmath/parity';
import { defineSnippet } from 'twinmath/wgsl';
import { device } from '../../support/gpu.ts';
import { callsOf } from '../call.ts';

const allowance = { k: 1, scale: scales.unit, reason: 'It is rounded.' };
const boundary = { ...allowance, margin: (x: number) => x };
const registration = {
  snippet: defineSnippet`fn same(x: u32) -> u32 { return x; }`,
  reference: (x: number) => x,
  domain: domains.args(domains.u32s),
  tolerance: tolerances.exact('It is only moved.'),
};
const prefixed = Object.entries(tolerances).map(([name, make]) => [`tolerances.${name}`, make]);

export default callsOf(
  { defineMirror, runParity, ...Object.fromEntries(prefixed) },
  {
    defineMirror: [registration],
    runParity: [device, [defineMirror(registration)], { cases: 1 }],
    'tolerances.floats': [allowance],
    'tolerances.orientation': [allowance],
    'tolerances.decision': [boundary],
    'tolerances.culling': [boundary],
    'tolerances.exceptAtJump': [boundary, registration.tolerance],
    'tolerances.quantised': [
      { ...allowance, fields: [{ bits: 8, steps: 255 }], unrounded: (x: number) => [x] },
    ],
  },
);
