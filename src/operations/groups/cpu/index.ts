import { ArrayCall } from '../../../arrays/call.ts';
import type { FloatArray } from '../../../arrays/packing.ts';
import { eachPiece } from '../../../arrays/pieces.ts';
import { isDoubles } from '../../../arrays/streams.ts';
import { rangeOf, shifted } from '../../../arrays/strides.ts';
import type { AllocatedFor, ArrayInput, ArrayOutput } from '../../../arrays/types.ts';
import { workspaceFor } from '../../../bulk/workspace.ts';
import type { ReadonlyAabb } from '../../../math/index.ts';
import type { Bounds } from '../../bounds/description.ts';
import { BOUNDS_OF_GROUPS, readGroups } from '../description.ts';
import { Grouper } from './plain.ts';
import { uniteWithSimd } from './simd.ts';

/**
 * The bounding box of each group of `size` consecutive boxes (6 floats each); the last group may be short. A box that
 * is empty or has a NaN in it adds nothing. `out` is `{ min, max }`, or one array of 6 floats for each group.
 *
 * A group to which no box adds gets the empty box. An infinite face is kept, since it means that the box is unbounded.
 * The CPU and the GPU give the same bits.
 */
export function boundsOfGroups<
  Boxes extends ArrayInput<FloatArray, ReadonlyAabb>,
  Out extends ArrayOutput<Bounds<FloatArray>> = AllocatedFor<Bounds, Boxes>,
>(boxes: Boxes, size: number, out?: Out): NoInfer<Out> {
  const call = new ArrayCall('cpu', BOUNDS_OF_GROUPS, [boxes, size], out);
  const [input, corners] = readGroups(call, size);
  const grouper = new Grouper(size, input.count, corners, call.precise && !corners.every(isDoubles));
  eachPiece([input], input.count, ([stream], first, count) => {
    // The kernel takes whole groups, so the plain loop has any that lie across the piece's ends.
    const head = Math.min(count, (size - (first % size)) % size);
    const workspace = !call.precise && count - head >= size && workspaceFor([stream]);
    grouper.add(stream, first, 0, head);
    let done = head;
    if (workspace) {
      const rest = corners.map((corner) => shifted(corner, ((first + head) / size) * corner.stride));
      done += uniteWithSimd(workspace, rangeOf(stream, head, count - head), count - head, size, rest);
    }
    grouper.add(stream, first, done, count);
  });
  return call.out;
}
