import { timesX, timesY, timesZ } from '../../../bulk/lanes.as';

/** Replaces a column by its image under the axes, plus `offset`. Its last row stays. */
function moveColumn(at: usize, x: v128, y: v128, z: v128, moves: bool, offset: v128, xyz: v128): void {
  const column = v128.load(at);
  const turned = f32x4.add(f32x4.add(timesX(x, column), timesY(y, column)), timesZ(z, column));
  v128.store(at, v128.bitselect(moves ? f32x4.add(turned, offset) : turned, column, xyz));
}

/** Multiplies the listed nodes' affine matrices by their parents', in place. A root's parent is −1. */
export function applyParents(count: i32, nodes: usize, parents: usize, matrices: usize, stride: usize): void {
  const xyz = i32x4(-1, -1, -1, 0);
  for (let i = 0; i < count; i++) {
    const parentIndex = load<i32>(parents + 4 * i);
    if (parentIndex == -1) continue;
    const node = matrices + stride * load<i32>(nodes + 4 * i);
    const parent = matrices + stride * parentIndex;
    const origin = v128.load(parent, 48);
    const x = v128.load(parent);
    const y = v128.load(parent, 16);
    const z = v128.load(parent, 32);
    moveColumn(node + 48, x, y, z, true, origin, xyz);
    moveColumn(node, x, y, z, false, origin, xyz);
    moveColumn(node + 16, x, y, z, false, origin, xyz);
    moveColumn(node + 32, x, y, z, false, origin, xyz);
  }
}
