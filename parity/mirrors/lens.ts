import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import type { Mirror } from '../runner/mirror.ts';
import type { Random } from '../runner/random.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';

/** Two opposite angles. Now and then the view is wholly to one side of its axis. */
function angles(random: Random): [number, number] {
  const outer = random.magnitude(0.01, 1.5);
  const inner = outer * random.between(-0.5, 1);
  return random.chance(0.5) ? [outer, inner] : [inner, outer];
}

function fieldOfView(name: `mat4FieldOfView${'WebGPU' | 'ReverseZ' | 'GL'}`): Mirror {
  return mirror(name, {
    domain: (random) => {
      const [, , near, far] = domains.lenses(random);
      return [...angles(random), ...angles(random), near, far];
    },
    exactCases: {
      'an infinite far plane': [0.9, 0.7, 0.8, 0.6, 0.5, Infinity],
      'no width': [0, 0, 0.8, 0.6, 1, 2],
      'no depth': [0.9, 0.7, 0.8, 0.6, 2, 2],
    },
    tolerance: tolerances.floats({
      k: 8,
      scale: scales.terms,
      reason: 'Two tangents, and their sum over their difference.',
    }),
  });
}

/** A projection of any kind, and a plane that crosses its axis between the near plane and the far one. */
const portals: domains.Domain<[Float64Array, math.Plane, boolean]> = (random) => {
  const [, , near, far] = domains.lenses(random);
  const reverseZ = random.chance(0.5);
  const kind = far < Infinity && random.chance(0.3) ? 'Orthographic' : 'OffAxis';
  const side = (): number => near * random.magnitude(0.1, 3);
  const make = math[`mat4${kind}${reverseZ ? 'ReverseZ' : 'WebGPU'}`];
  const point: math.Vec3 = [0, 0, -random.magnitude(near, Math.min(far, 1e4 * near))];
  const plane = math.planeFromPointNormal(point, [random.gaussian(), random.gaussian(), -1]);
  return [make(-side(), side(), -side(), side(), near, far), plane, reverseZ];
};

const SQUARE = math.mat4PerspectiveDegWebGPU(90, 1, 1, 2);

export default [
  fieldOfView('mat4FieldOfViewWebGPU'),
  fieldOfView('mat4FieldOfViewReverseZ'),
  fieldOfView('mat4FieldOfViewGL'),
  mirror('mat4ObliqueNear', {
    domain: portals,
    exactCases: {
      'a plane that faces the eye': [SQUARE, [0, 0.6, -0.8, 1], false],
      'a plane through the eye': [SQUARE, [0, 0.6, -0.8, 0], false],
      'a plane beyond the whole view': [SQUARE, [0, 0.6, -0.8, -100], false],
      'the same, reversed': [math.mat4PerspectiveDegReverseZ(90, 1, 1, 2), [0, 0.6, -0.8, -100], true],
      'no depth': [math.mat4OrthographicWebGPU(-1, 1, -1, 1, 1, Infinity), [0, 0.6, -0.8, -1], false],
      'no width': [SQUARE.with(0, 0), [0, 0.6, -0.8, -1], false],
    },
    tolerance: tolerances.floats({
      k: 6,
      scale: scales.terms,
      reason: 'The plane is divided by its value at a far corner, which is a sum of quotients.',
    }),
  }),
];
