import * as math from '../../src/math/f64.ts';
import * as shader from '../../src/wgsl/index.ts';
import * as domains from '../domains/index.ts';
import { defineMirror, type Mirror } from '../mirror.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';

function perspective(name: `mat4Perspective${'Rad' | 'Deg'}${'WebGPU' | 'ReverseZ' | 'GL'}`): Mirror {
  const unit = name.includes('Deg') ? 180 / Math.PI : 1;
  return defineMirror({
    snippet: shader[name],
    reference: math[name],
    domain: (random) => {
      const [fovY, ...rest] = domains.lenses(random);
      return [fovY * unit, ...rest];
    },
    cases: {
      'an infinite far plane': [(Math.PI / 2) * unit, 1, 0.5, Infinity],
      'a far plane just short of that': [unit, 1, 0.5, 3e38],
      'no angle': [0, 1, 1, 2],
      'no aspect': [unit, 0, 1, 2],
      'no depth': [unit, 1, 2, 2],
    },
    tolerance: tolerances.floats({
      k: 6,
      scale: scales.terms,
      reason: 'A tangent and a division; the depth row divides by far − near.',
    }),
  });
}

export default [
  perspective('mat4PerspectiveRadWebGPU'),
  perspective('mat4PerspectiveRadReverseZ'),
  perspective('mat4PerspectiveRadGL'),
  perspective('mat4PerspectiveDegWebGPU'),
  perspective('mat4PerspectiveDegReverseZ'),
  perspective('mat4PerspectiveDegGL'),
];
