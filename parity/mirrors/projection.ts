import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import type { Mirror } from '../runner/mirror.ts';
import type { Random } from '../runner/random.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';

function perspective(name: `mat4Perspective${'Rad' | 'Deg'}${'WebGPU' | 'ReverseZ' | 'GL'}`): Mirror {
  const unit = name.includes('Deg') ? 180 / Math.PI : 1;
  return mirror(name, {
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

/** Two sides of a view of about this size: centred or well off centre, and now and then flipped. */
function sides(random: Random, size: number): [number, number] {
  const middle = random.chance(0.3) ? 0 : size * domains.floats(1e-3, 1e3)(random);
  const half = size * random.between(0.1, 1) * (random.chance(0.1) ? -1 : 1);
  return [middle - half, middle + half];
}

function fromSides(name: `mat4${'Orthographic' | 'OffAxis'}${'WebGPU' | 'ReverseZ' | 'GL'}`): Mirror {
  return mirror(name, {
    domain: (random) => {
      const [, , near, far] = domains.lenses(random);
      const size = near * random.magnitude(1e-3, 1e4);
      const side = name.includes('Orthographic') ? random.pick([1, 0, -1]) : 1;
      return [...sides(random, size), ...sides(random, size), side * near, far];
    },
    cases: {
      'pixels, with Y down': [0, 1920, 1080, 0, 1, 2],
      'an infinite far plane': [-1, 2, -3, 4, 0.5, Infinity],
      'a far plane just short of that': [-1, 2, -3, 4, 0.5, 3e38],
      'no width': [1, 1, -3, 4, 1, 2],
      'no height': [-1, 2, 4, 4, 1, 2],
      'no depth': [-1, 2, -3, 4, 2, 2],
    },
    tolerance: tolerances.floats({
      k: 6,
      scale: scales.terms,
      reason: 'Each entry is a sum or a difference over a difference.',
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
  fromSides('mat4OrthographicWebGPU'),
  fromSides('mat4OrthographicReverseZ'),
  fromSides('mat4OrthographicGL'),
  fromSides('mat4OffAxisWebGPU'),
  fromSides('mat4OffAxisReverseZ'),
  fromSides('mat4OffAxisGL'),
  mirror('mat4DepthFromGL', {
    domain: domains.args(domains.mat4s),
    cases: { 'an infinite far plane': [math.mat4PerspectiveDegGL(90, 1, 0.5, Infinity)] },
    tolerance: tolerances.floats({
      k: 1,
      scale: scales.result,
      reason: 'Halving is exact, and the sum rounds once.',
    }),
  }),
];
