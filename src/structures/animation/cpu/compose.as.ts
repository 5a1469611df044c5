import { applyParents } from '../../../operations/hierarchy/cpu/simd.as';
import { MATRIX_WORDS } from '../offsets';
import { transformDirection } from './vector.as';

const MATRIX_BYTES = 4 * MATRIX_WORDS;

/** Turns each character's local matrices into its skin matrices, in place, or its world matrices if `inverseBinds` is 0. */
export function skinMatrices(
  count: i32,
  joints: i32,
  order: usize,
  parents: usize,
  inverseBinds: usize,
  matrices: usize,
): void {
  const end = inverseBinds + MATRIX_BYTES * joints;
  for (; count > 0; count--) {
    applyParents(joints, order, parents, matrices, MATRIX_BYTES);
    if (!inverseBinds) {
      matrices += MATRIX_BYTES * joints;
      continue;
    }
    for (let bind = inverseBinds; bind < end; bind += MATRIX_BYTES, matrices += MATRIX_BYTES) {
      const origin = v128.load(matrices, 48);
      const x = v128.load(matrices);
      const y = v128.load(matrices, 16);
      const z = v128.load(matrices, 32);
      v128.store(matrices, f32x4.add(transformDirection(x, y, z, v128.load(bind, 48)), origin), 48);
      v128.store(matrices, transformDirection(x, y, z, v128.load(bind)));
      v128.store(matrices, transformDirection(x, y, z, v128.load(bind, 16)), 16);
      v128.store(matrices, transformDirection(x, y, z, v128.load(bind, 32)), 32);
    }
  }
}
