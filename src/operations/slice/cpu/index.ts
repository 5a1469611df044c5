import { ArrayCall } from '../../../arrays/call.ts';
import type { FloatArray, ItemArray } from '../../../arrays/packing.ts';
import { eachPiece } from '../../../arrays/pieces.ts';
import type { ArrayStream } from '../../../arrays/streams.ts';
import type { AllocatedFor, ArrayInput } from '../../../arrays/types.ts';
import { F32_MAX } from '../../../math/constants.ts';
import { tetrahedronSlice } from '../../../math/tetrahedron.ts';
import type { Vec4 } from '../../../math/types.ts';
import { SLICE_TETRAHEDRA } from '../description.ts';
import {
  MOST_VERTICES_PER_TETRAHEDRON,
  type SliceArrays,
  type SliceCounts,
  type SliceOutput,
  VertexList,
} from '../vertices.ts';
import { readView, type SliceView, type View } from '../view.ts';

export type { SliceArrays, SliceCounts, SliceOutput } from '../vertices.ts';
export type { SliceView } from '../view.ts';

const QUAD_CORNERS = [0, 1, 2, 0, 2, 3];
const PIECE_VERTICES = 3072;

const positions = /* @__PURE__ */ new Float64Array(3 * PIECE_VERTICES);
const normals = /* @__PURE__ */ new Float64Array(3 * PIECE_VERTICES);
const sources = /* @__PURE__ */ new Uint32Array(PIECE_VERTICES);

/** Writes one camera-space coordinate of each vertex of the tetrahedron at `at`. */
function project(view: View, axis: number, data: ItemArray, at: number, vertices: readonly Vec4[]): void {
  const { matrix: m, position: eye } = view;
  const column = 4 * axis;
  for (let i = 0, from = at; i < 4; i++, from += 4) {
    vertices[i][axis] =
      m[column] * (data[from] - eye[0]) +
      m[column + 1] * (data[from + 1] - eye[1]) +
      m[column + 2] * (data[from + 2] - eye[2]) +
      m[column + 3] * (data[from + 3] - eye[3]);
  }
}

function isBounded(data: ItemArray, at: number): boolean {
  for (let i = at; i < at + 16; i++) if (!(Math.abs(data[i]) < F32_MAX)) return false;
  return true;
}

/** Cuts a piece of the tetrahedra, whose indices start at `first`. */
function cutPiece(
  view: View,
  { data, offset, stride, count }: ArrayStream,
  first: number,
  list: VertexList<object>,
): void {
  const { sliceOffset } = view;
  const vertices = Array.from({ length: 4 }, (): Vec4 => [-0, -0, -0, -0]);
  const [a, b, c, d] = vertices;
  const cut = tetrahedronSlice(a, b, c, d, 0);
  let filled = 0;
  for (let i = 0, at = offset; i < count; i++, at += stride) {
    // Most tetrahedra are not cut, and W alone shows it.
    project(view, 3, data, at, vertices);
    const above =
      +(a[3] > sliceOffset) + +(b[3] > sliceOffset) + +(c[3] > sliceOffset) + +(d[3] > sliceOffset);
    if (above === 0 || above === 4 || !isBounded(data, at)) continue;
    for (let axis = 0; axis < 3; axis++) project(view, axis, data, at, vertices);
    const { cornerCount, corners, normal } = tetrahedronSlice(a, b, c, d, sliceOffset, cut);
    for (let k = 0; k < 3 * (cornerCount - 2); k++, filled++) {
      const corner = corners[QUAD_CORNERS[k]];
      for (let axis = 0; axis < 3; axis++) {
        positions[3 * filled + axis] = corner[axis];
        normals[3 * filled + axis] = normal[axis];
      }
      sources[filled] = first + i;
    }
    if (filled > PIECE_VERTICES - MOST_VERTICES_PER_TETRAHEDRON) {
      list.add([positions, normals, sources], filled);
      filled = 0;
    }
  }
  list.add([positions, normals, sources], filled);
}

/**
 * Cuts tetrahedra (four vertices of 4 floats each) at camera-space `W = view.sliceOffset`, as {@link tetrahedronSlice}
 * cuts one. The result is a triangle list in camera space, in the order of the tetrahedra. A closed mesh that faces
 * outward gives a closed surface, counter-clockwise from outside. A tetrahedron with a NaN or an infinity in it is left
 * out.
 *
 * Without `out`, nothing overflows. With it, the triangles that fit are written and `overflow` counts the vertices that
 * did not; 6 vertices per tetrahedron are always enough.
 *
 * A solid whose top lies in the hyperplane gives nothing. One that only rests on it along a 2D face gives that face's
 * front and its back, with no thickness. The CPU works in f64 and the GPU in f32, so a vertex within rounding of the
 * hyperplane may fall on either side, and both surfaces are closed.
 */
export function sliceTetrahedra<
  Tetrahedra extends ArrayInput<FloatArray>,
  Out extends SliceOutput<FloatArray> = SliceArrays<AllocatedFor<FloatArray, Tetrahedra>>,
>(view: SliceView, tetrahedra: Tetrahedra, out?: Out): NoInfer<Out> & SliceCounts {
  const call = new ArrayCall('cpu', SLICE_TETRAHEDRA, [view, tetrahedra], out);
  const checked = readView(view, call.precise);
  const input = call.input(1);
  const list = new VertexList(call, input);
  eachPiece([input], input.count, ([stream], first) => cutPiece(checked, stream, first, list));
  return list.finish();
}
