import * as math from '../../src/math/f64.ts';
import * as shader from '../../src/wgsl/index.ts';
import * as domains from '../domains/index.ts';
import { defineMirror } from '../mirror.ts';
import * as tolerances from '../tolerances/index.ts';
import * as scales from '../tolerances/scales.ts';
import type { Tolerance } from '../tolerances/tolerance.ts';

type Path = [a: math.ReadonlyQuat, b: math.ReadonlyQuat, t: number];

const paths: domains.Domain<Path> = (random) => [...domains.unitQuatPairs(random), domains.fractions(random)];
const pathCases: Record<string, Path> = {
  'equal ends': [[0.6, 0, 0, 0.8], [0.6, 0, 0, 0.8], 0.25],
  'negated ends': [[0, 0, 0, 1], [0, 0, 0, -1], 0.25],
  'a half turn': [[0, 0, 0, 1], [0, 0, 1, 0], 0.5],
};

function shortestPath(k: number, reason: string): Tolerance<[...Path, out?: math.WritableQuat]> {
  return tolerances.exceptAtJump<[...Path, out?: math.WritableQuat]>(
    {
      margin: (a, b) => math.quatDot(a, b),
      k: 2,
      scale: scales.terms,
      reason: 'Half a turn apart, either way round is as short.',
    },
    tolerances.floats({ k, scale: scales.unit, reason }),
  );
}

export default [
  defineMirror({
    snippet: shader.quatSlerpShortest,
    reference: math.quatSlerpShortest,
    domain: paths,
    exactCases: pathCases,
    tolerance: shortestPath(
      24,
      'A square root, an arctangent, a sine and a division, for weights of up to 1.5.',
    ),
  }),
  defineMirror({
    snippet: shader.quatNlerpShortest,
    reference: math.quatNlerpShortest,
    domain: paths,
    exactCases: pathCases,
    tolerance: shortestPath(10, 'A blend that is at least 0.7 long, and its normalisation.'),
  }),
];
