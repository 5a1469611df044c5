import {
  assertParity,
  defineKernelMirror,
  defineMirror,
  domains,
  type Random,
  runParity,
  scales,
  tolerances,
} from 'twinmath/parity';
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
const kernel = {
  code: `@group(0) @binding(0) var<storage, read_write> word: u32;
    @compute @workgroup_size(1) fn flip() { word = ~word; }`,
  bindings: (random: Random) => ({ word: random.u32() }),
  workgroups: 1,
  reference: ({ word }: { word: number }) => ({ word: ~word >>> 0 }),
  tolerance: registration.tolerance,
};
const prefixed = Object.entries(tolerances).map(([name, make]) => [`tolerances.${name}`, make]);

export default callsOf(
  { assertParity, defineKernelMirror, defineMirror, runParity, ...Object.fromEntries(prefixed) },
  {
    assertParity: [device, [defineKernelMirror(kernel)], { cases: 1 }],
    defineKernelMirror: [kernel],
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
