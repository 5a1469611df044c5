import type { ArrayInput } from '../../arrays/streams.ts';
import type { ItemArray } from '../../arrays/packing.ts';
import {
  MOST_VERTICES_PER_TETRAHEDRON,
  type SliceArrays,
  SliceCall,
  type SliceCounts,
  type SliceOutput,
  type SliceView,
  type View,
} from './description.ts';
import { F32_MAX } from '../../math/constants.ts';
import { tetrahedronSlice } from '../../math/tetrahedron.ts';
import type { Vec4 } from '../../math/types.ts';

const QUAD_CORNERS = [0, 1, 2, 0, 2, 3];
const PIECE_VERTICES = 3072;

function createPiece(): SliceArrays {
  return {
    positions: new Float32Array(3 * PIECE_VERTICES),
    normals: new Float32Array(3 * PIECE_VERTICES),
    sources: new Uint32Array(PIECE_VERTICES),
  };
}

const piece = /* @__PURE__ */ createPiece();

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

/**
 * Cuts tetrahedra (four vertices of 4 floats each) at camera-space `W = view.sliceOffset`, as
 * {@link tetrahedronSlice} cuts one. The result is a triangle list in camera space, in the order of the
 * tetrahedra. A closed mesh that faces outward gives a closed surface, counter-clockwise from outside.
 * A tetrahedron with a NaN or an infinity in it is left out.
 *
 * Without `out`, nothing overflows. With it, the triangles that fit are written and `overflow` counts the
 * vertices that did not; 6 vertices per tetrahedron are always enough.
 */
export function sliceTetrahedra<Out extends SliceOutput = SliceArrays>(
  view: SliceView,
  tetrahedra: ArrayInput<Float32Array>,
  out?: Out,
): NoInfer<Out> & SliceCounts {
  const call = new SliceCall(view, tetrahedra, out);
  const { data, offset, stride, count } = call.tetrahedra;
  const { sliceOffset } = call.view;
  const { positions, normals, sources } = piece;
  const vertices = Array.from({ length: 4 }, (): Vec4 => [-0, -0, -0, -0]);
  const [a, b, c, d] = vertices;
  const cut = tetrahedronSlice(a, b, c, d, 0);
  let filled = 0;
  for (let i = 0, at = offset; i < count; i++, at += stride) {
    // Most tetrahedra are not cut, and W alone shows it.
    project(call.view, 3, data, at, vertices);
    const above =
      +(a[3] > sliceOffset) + +(b[3] > sliceOffset) + +(c[3] > sliceOffset) + +(d[3] > sliceOffset);
    if (above === 0 || above === 4 || !isBounded(data, at)) continue;
    for (let axis = 0; axis < 3; axis++) project(call.view, axis, data, at, vertices);
    const { cornerCount, corners, normal } = tetrahedronSlice(a, b, c, d, sliceOffset, cut);
    for (let k = 0; k < 3 * (cornerCount - 2); k++, filled++) {
      const corner = corners[QUAD_CORNERS[k]];
      for (let axis = 0; axis < 3; axis++) {
        positions[3 * filled + axis] = corner[axis];
        normals[3 * filled + axis] = normal[axis];
      }
      sources[filled] = i;
    }
    if (filled > PIECE_VERTICES - MOST_VERTICES_PER_TETRAHEDRON) {
      call.add(piece, filled);
      filled = 0;
    }
  }
  call.add(piece, filled);
  return call.finish<Out>();
}
