// Copies triangles into leaves.

import { xs, ys, zs } from '../../../../bulk/lanes.as';
import { INDEX_BITS, UNUSED } from '../../offsets';
import { POINT, VECTOR, X, Y, Z } from '../layout.as';

/** Whether all of `count` indices are below `limit`. It reads up to three more, which must be too. */
export function areBelow(count: i32, indices: usize, limit: u32): bool {
  let most = i32x4.splat(0);
  for (; count > 0; count -= 4, indices += VECTOR) most = i32x4.max_u(most, v128.load(indices));
  return i32x4.all_true(i32x4.lt_u(most, i32x4.splat(limit)));
}

function vertexOf(corner: u32, positions: usize, stride: usize, indices: usize): v128 {
  return v128.load(positions + stride * (indices == 0 ? corner : load<u32>(indices + 4 * corner)));
}

/** Fills `count` leaves. With `indices` of 0, each three vertices are a triangle. An unused lane gets triangle 0. */
export function gatherTriangles(
  count: i32,
  ids: usize,
  leaves: usize,
  positions: usize,
  stride: usize,
  indices: usize,
): void {
  for (; count > 0; count--, ids += VECTOR) {
    const own = v128.load(ids);
    const used = v128.andnot(v128.and(own, constant<i32>(INDEX_BITS)), i32x4.eq(own, i32x4.splat(UNUSED)));
    const first = i32x4.add(used, i32x4.add(used, used));
    for (let corner = 0; corner < 3; corner++, leaves += POINT) {
      const a = vertexOf(i32x4.extract_lane(first, 0) + corner, positions, stride, indices);
      const b = vertexOf(i32x4.extract_lane(first, 1) + corner, positions, stride, indices);
      const c = vertexOf(i32x4.extract_lane(first, 2) + corner, positions, stride, indices);
      const d = vertexOf(i32x4.extract_lane(first, 3) + corner, positions, stride, indices);
      v128.store(leaves, xs(a, b, c, d), X);
      v128.store(leaves, ys(a, b, c, d), Y);
      v128.store(leaves, zs(a, b, c, d), Z);
    }
  }
}
