import type { SliceArrays, SliceCounts, SliceView } from '../../src/entries/bulk.ts';
import * as math from '../../src/math/f64.ts';
import { SLICE_TETRAHEDRA } from '../../src/operations/slice/description.ts';
import * as domains from '../domains/index.ts';
import type { Random } from '../runner/random.ts';
import { defineTwin, elementsOf, packed } from '../runner/twin.ts';

type Tetrahedron = [math.Vec4, math.Vec4, math.Vec4, math.Vec4];

const ROUNDING = 32 * 2 ** -23;
const QUAD_CORNERS = [0, 1, 2, 0, 2, 3];

/** A rotation whose entries are ±1/2, so that a lattice is turned exactly. */
const DIAGONAL: math.Rotor4 = [0.75, -0.25, 0.25, 0.25, -0.25, 0.25, 0.25, -0.25];

/** Small whole numbers, so that many vertices lie exactly on the hyperplane. Some vertices are unbounded. */
function onLattice(random: Random, count: number): [SliceView, Float32Array] {
  const point = (): math.Vec4 => [0, 0, 0, 0].map(() => random.integer(-2, 2)) as math.Vec4;
  const matrix = math.rotor4ToMat4(random.chance(0.5) ? DIAGONAL : math.rotor4Identity());
  const tetrahedra = packed(4 * count, point).map((x) =>
    random.chance(0.02) ? random.sign() * random.pick([NaN, Infinity, math.F32_MAX]) : x,
  );
  return [{ matrix, position: point(), sliceOffset: random.integer(-1, 1) }, tetrahedra];
}

/** Any camera and any scale. No vertex is within rounding of the hyperplane, where either side would be right. */
function scattered(random: Random, count: number): [SliceView, Float32Array] {
  const size = random.magnitude(1e-6, 1e6);
  const position = domains
    .vec4s(
      size,
      100 * size,
    )(random)
    .map(Math.fround) as math.Vec4;
  const camera = { position, rotation: domains.unitQuats(random), pitch: random.between(-1.5, 1.5) };
  const matrix = math.camera4dMatrix(camera).map(Math.fround);
  const sliceOffset = Math.fround(size * random.between(-1, 1));
  const point = (): math.Vec4 => {
    const w = sliceOffset + random.sign() * size * random.magnitude(1e-3, 1);
    return math.vec4Add(
      position,
      math.mat4TransformVec4(matrix, [...domains.near(random, [0, 0, 0], size), w]),
    );
  };
  return [{ matrix, position, sliceOffset }, packed(4 * count, point)];
}

/** How far rounding the vertices by 1 can move a corner of the cut, and its normal. */
function sensitivityOf([a, b, c, d]: Tetrahedron, sliceOffset: number): [corner: number, normal: number] {
  const edges = [b, c, d].map((vertex) => math.vec4Subtract(vertex, a));
  const longest = Math.max(...edges.map((edge) => math.vec4Length(edge)));
  const heights = [a, b, c, d].map((vertex) => vertex[3] - sliceOffset);
  const rise = Math.min(...heights.filter((w) => w > 0)) - Math.max(...heights.filter((w) => w <= 0));
  const normal = math.tetrahedronNormal(a, b, c, d);
  const volume = math.mat4Determinant(Float64Array.from([...edges.flat(), ...normal]));
  return [
    1 + (2 * longest) / rise,
    (3 * longest ** 2) / Math.abs(volume * math.vec3Length(normal.slice(0, 3) as math.Vec3)),
  ];
}

function judge(
  result: SliceArrays & SliceCounts,
  view: SliceView,
  tetrahedra: Float32Array,
): string | undefined {
  const { matrix, position, sliceOffset = 0 } = view;
  const inverse = math.mat4Transpose(matrix);
  let at = 0;
  for (const [i, tetrahedron] of elementsOf(tetrahedra, 16).entries()) {
    if (!tetrahedron.every((x) => Math.abs(x) < math.F32_MAX)) continue;
    const vertices = elementsOf(tetrahedron, 4).map((p) =>
      math.mat4TransformVec4(inverse, math.vec4Subtract(p, position)),
    ) as Tetrahedron;
    const { cornerCount, corners, normal } = math.tetrahedronSlice(...vertices, sliceOffset);
    if (cornerCount === 0) continue;
    const rounding = ROUNDING * Math.max(...vertices.map((p) => math.vec4Length(p)));
    const [cornerBound, normalBound] = sensitivityOf(vertices, sliceOffset).map(
      (factor) => factor * rounding,
    );
    for (const corner of QUAD_CORNERS.slice(0, 3 * (cornerCount - 2))) {
      if (result.sources[at] !== i) return `vertex ${at} is from tetrahedron ${result.sources[at]}, not ${i}`;
      const [p, n] = [result.positions, result.normals].map((data) => data.subarray(3 * at, 3 * at + 3));
      if (!(math.vec3Distance(p, corners[corner]) <= cornerBound))
        return `vertex ${at} is at [${p.join(', ')}], not [${corners[corner].join(', ')}]`;
      if (!(math.vec3Distance(n, normal) <= (normalBound || Infinity)))
        return `vertex ${at} has normal [${n.join(', ')}], not [${normal.join(', ')}]`;
      at++;
    }
  }
  if (result.positions.length !== 3 * at || result.normals.length !== 3 * at)
    return `there are ${result.positions.length} and ${result.normals.length} floats for ${at} vertices`;
  const counts = [result.vertexCount, result.sources.length, ...result.drawArgs, result.overflow].join();
  return counts === `${at},${at},${at},1,0,0,0`
    ? undefined
    : `there are ${at} vertices, but the counts are ${counts}`;
}

export default defineTwin({
  operation: SLICE_TETRAHEDRA,
  rule: 'the triangles of tetrahedronSlice in order, as if each vertex had moved by 32 × 2^-23 × its distance from the camera',
  reason: 'Each vertex is rounded on its way into camera space.',
  draw: (random, round) => (round % 2 ? onLattice : scattered)(random, random.integer(1, 1024)),
  judge,
  fromBuffers: (out: SliceArrays & Record<'drawArgs' | 'overflow', Uint32Array<ArrayBuffer>>) => ({
    ...out,
    vertexCount: out.positions.length / 3,
    overflow: out.overflow[0],
  }),
});
