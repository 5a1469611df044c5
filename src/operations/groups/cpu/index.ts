import { ArrayCall } from '../../../arrays/call.ts';
import type { FloatArray } from '../../../arrays/packing.ts';
import { eachPiece } from '../../../arrays/pieces.ts';
import type { ArrayStream } from '../../../arrays/streams.ts';
import { rangeOf } from '../../../arrays/strides.ts';
import type { AllocatedFor, ArrayInput, ArrayOutput } from '../../../arrays/types.ts';
import { F32_MAX } from '../../../math/constants.ts';
import type { ReadonlyAabb } from '../../../math/index.ts';
import { type Bounds, emptyBounds, writeBounds } from '../../bounds/description.ts';
import { BOUNDS_OF_GROUPS, readGroups } from '../description.ts';

/** Grows a box of 6 numbers around the boxes from `from` up to `to`. */
function unite(box: number[], { data, offset, stride }: ArrayStream, from: number, to: number): void {
  for (let i = from, at = offset + from * stride; i < to; i++, at += stride) {
    // An empty box fails this, and so does one with a NaN in it.
    if (!(data[at] <= data[at + 3] && data[at + 1] <= data[at + 4] && data[at + 2] <= data[at + 5])) continue;
    for (let axis = 0; axis < 3; axis++) {
      // Adding 0 turns −0 into 0, as the GPU does.
      box[axis] = Math.min(box[axis], data[at + axis] + 0);
      box[axis + 3] = Math.max(box[axis + 3], data[at + axis + 3] + 0);
    }
  }
}

/**
 * The bounding box of each group of `size` consecutive boxes (6 floats each); the last group may be short. A box that
 * is empty or has a NaN in it adds nothing. `out` is `{ min, max }`, or one array of 6 floats for each group.
 */
export function boundsOfGroups<
  Boxes extends ArrayInput<FloatArray, ReadonlyAabb>,
  Out extends ArrayOutput<Bounds<FloatArray>> = AllocatedFor<Bounds, Boxes>,
>(boxes: Boxes, size: number, out?: Out): NoInfer<Out> {
  const call = new ArrayCall('cpu', BOUNDS_OF_GROUPS, [boxes, size], out);
  const [input, corners] = readGroups(call, size);
  const [min, max] = corners;
  const narrows = call.precise && corners.some(({ unit }) => unit === 1);
  const box = emptyBounds();
  let group = 0;
  eachPiece([input], input.count, ([stream], first, count) => {
    for (let from = 0; from < count; group++) {
      const end = Math.min((group + 1) * size, input.count) - first;
      unite(box, stream, from, Math.min(end, count));
      if (end > count) return;
      from = end;
      if (narrows)
        writeBounds(
          corners.map((corner) => rangeOf(corner, group, 1)),
          box,
        );
      for (let axis = 0; axis < 3; axis++) {
        if (!narrows) {
          min.data[min.offset + group * min.stride + axis] = box[axis];
          max.data[max.offset + group * max.stride + axis] = box[axis + 3];
        }
        box[axis] = F32_MAX;
        box[axis + 3] = -F32_MAX;
      }
    }
  });
  return call.out;
}
