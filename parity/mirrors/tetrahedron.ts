import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import { measured } from './shared/measured.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';

type Tetrahedron = [a: math.Vec4, b: math.Vec4, c: math.Vec4, d: math.Vec4];

/** Of every size, near and far from the origin. Some are slivers, and some almost lie at one W. */
const tetrahedra: domains.Domain<Tetrahedron> = (random) => {
  const size = random.pick([random.magnitude(1e-3, 1e3), random.magnitude(1e-20, 1e30)]);
  const center = domains.vec4s(1e-3 * size, 1e3 * size)(random);
  const depth = random.chance(0.2) ? random.magnitude(1e-6, 1) : 1;
  const vertex = (): math.Vec4 =>
    math.vec4Multiply(math.vec4Add(center, domains.vec4s(size / 4, size)(random)), [1, 1, 1, depth]);
  const [a, b, c, d] = [vertex(), vertex(), vertex(), vertex()];
  return [a, b, c, random.chance(0.1) ? math.vec4Lerp(c, d, random.magnitude(1e-4, 1)) : d];
};

/** Half of the cuts pass exactly through one vertex or more. */
const cuts: domains.Domain<[...Tetrahedron, number]> = (random) => {
  const vertices = tetrahedra(random);
  const sliceOffset = math.scalarLerp(
    vertices[0][3],
    random.pick(vertices.slice(1))[3],
    random.between(-0.2, 1.2),
  );
  if (random.chance(0.5)) for (const vertex of vertices) if (random.chance(0.4)) vertex[3] = sliceOffset;
  return [...vertices, sliceOffset];
};

/** The size of the terms of the 4D cross product over its own, in its first `size` components. */
function conditionOf(size: 3 | 4, ...[a, b, c, d]: Tetrahedron): number {
  const edges = [b, c, d].map((vertex) => math.vec4Subtract(vertex, a));
  const minor = (skipped: number): number[] => edges.flatMap((edge) => edge.toSpliced(skipped, 1));
  const minors = [0, 1, 2, 3].slice(0, size).map(minor);
  const terms = minors.map((entries) => {
    const m = entries.map(Math.abs);
    return (
      m[0] * (m[4] * m[8] + m[5] * m[7]) +
      m[1] * (m[3] * m[8] + m[5] * m[6]) +
      m[2] * (m[3] * m[7] + m[4] * m[6])
    );
  });
  const length = Math.hypot(...minors.map((entries) => math.mat3Determinant(Float64Array.from(entries))));
  return Math.hypot(...terms) / length || 1;
}

const normal = (size: 3 | 4): ReturnType<typeof tolerances.floats> =>
  tolerances.floats({
    k: 14,
    scale: measured('how far the cross product cancels', (...vertices: Tetrahedron) =>
      conditionOf(size, ...vertices),
    ),
    reason: 'Sums of six products of three rounded edges, and a normalisation.',
  });

const FLAT: Tetrahedron = [
  [0, 0, 0, -1],
  [1, 0, 0, -1],
  [0, 0, 0, 1],
  [1, 0, 0, 1],
];

export default [
  mirror('tetrahedronNormal', {
    domain: tetrahedra,
    cases: {
      flat: FLAT,
      'a long edge along Z': [
        [0, 0, 0, 0],
        [1e-10, 0, 1e38, 0],
        [0, 1e-20, 0, 0],
        [0, 0, 0, 1e-20],
      ],
      'a long edge along −W': [
        [0, 0, 0, 0],
        [1e-10, 0, 0, -1e38],
        [0, 1e-20, 0, 0],
        [0, 0, 1e-20, 0],
      ],
      'edges along the axes': [
        [0, 0, 0, 0],
        [0, 0, 0, -4],
        [0, 0, 4, 0],
        [4, 0, 0, 0],
      ],
    },
    tolerance: normal(4),
  }),
  mirror('tetrahedronSlice', {
    domain: cuts,
    cases: { flat: [...FLAT, 0.5] },
    tolerance: tolerances.fields({
      cornerCount: tolerances.exact('It follows from comparing inputs.'),
      corners: tolerances.floats({
        k: 16,
        scale: scales.inputs('a', 'b', 'c', 'd'),
        reason: 'A quotient of two differences, times an edge up to twice as long as the inputs, and a sum.',
      }),
      normal: normal(3),
    }),
  }),
];
