// A game's own functions under parity. One has a bug, on purpose:
//
//   npm run twinmath -- parity harness/tests/parity/example.ts

import { quatRotateVec3, type ReadonlyQuat, type ReadonlyVec3, type ReadonlyVec4, vec3Add } from 'twinmath';
import { defineMirror, domains, scales, tolerances } from 'twinmath/parity';
import * as shader from 'twinmath/wgsl';

export const place = defineMirror({
  snippet: shader.defineSnippet`
    fn place(rotation: vec4f, position: vec3f, corner: vec3f) -> vec3f {
      return position + ${shader.quatRotateVec3}(rotation, corner);
    }`,
  reference: (rotation: ReadonlyQuat, position: ReadonlyVec3, corner: ReadonlyVec3) =>
    vec3Add(position, quatRotateVec3(rotation, corner)),
  domain: domains.args(domains.unitQuats, domains.vec3s(1, 1e4), domains.vec3s(0.01, 100)),
  tolerance: tolerances.floats({
    k: 16,
    scale: scales.inputs('position', 'corner'),
    reason: 'A rotation and a sum.',
  }),
});

const clamped = (color: ReadonlyVec4): number[] =>
  Array.from(color, (channel) => Math.min(Math.max(channel, 0), 1));
const channels = domains.between(-0.1, 1.1);

export const packColor = defineMirror({
  // The bug: a conversion to u32 truncates, where the reference rounds.
  snippet: shader.defineSnippet`
    fn packColor(color: vec4f) -> u32 {
      let bytes = vec4u(saturate(color) * 255.0);
      return bytes.r | (bytes.g << 8u) | (bytes.b << 16u) | (bytes.a << 24u);
    }`,
  reference: (color: ReadonlyVec4) =>
    clamped(color).reduce((word, channel, i) => word + Math.round(255 * channel) * 256 ** i, 0),
  domain: domains.args(domains.args(channels, channels, channels, channels)),
  tolerance: tolerances.quantised({
    fields: Array(4).fill({ bits: 8, steps: 255 }),
    unrounded: clamped,
    k: 2,
    scale: scales.unit,
    reason: 'The product with 255 is rounded to f32 before it is rounded to a code.',
  }),
});
