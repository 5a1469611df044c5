// How sliceTetrahedra describes itself. Its view is read in view.ts, and its result is built in vertices.ts.

import type { Operation, Sample } from '../../arrays/operation.ts';
import { _SliceBuffers, _SliceVertex } from '../../arrays/signatures.generated.ts';
import { mat4x4f } from '../../layout/primitives.ts';
import { mat4Identity } from '../../math/mat4.ts';

export const SLICE = 'sliceTetrahedra';

/** A tetrahedron is four vertices of four floats, and the result has an element for each vertex of a triangle. */
export const SLICE_TETRAHEDRA: Operation = {
  name: SLICE,
  parameters: [{ name: 'view' }, { name: 'tetrahedra', type: mat4x4f }],
  result: _SliceVertex,
  bufferResult: _SliceBuffers,
};

export const samples: readonly Sample[] = [
  {
    operation: SLICE_TETRAHEDRA,
    // The hyperplane is near the edge of the points, so that it cuts about one tetrahedron in five.
    args: (count, floats) => [
      { matrix: mat4Identity(), position: [0, 0, 0, 0], sliceOffset: 0.9 },
      floats(16 * count),
    ],
    room: (count) => 2 * count,
    truncates: true,
  },
];
