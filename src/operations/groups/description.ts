// The arguments of boundsOfGroups, which are the same on the CPU and the GPU.

import type { ArrayCall } from '../../arrays/call.ts';
import { streamsOf } from '../../arrays/forms.ts';
import type { Operation, Sample } from '../../arrays/operation.ts';
import type { ArrayArgument } from '../../arrays/pieces.ts';
import { Aabb } from '../../arrays/signatures.generated.ts';
import type { ArrayStream } from '../../arrays/streams.ts';
import { checkSeparate } from '../../arrays/strides.ts';
import { checkWhole } from '../../core/options.ts';

export const BOUNDS_OF_GROUPS: Operation = {
  name: 'boundsOfGroups',
  parameters: [{ name: 'boxes', type: Aabb }, { name: 'size' }],
  result: Aabb,
};

/** How many groups that many boxes make. The last may be short. */
export function countGroups(count: number, size: number): number {
  return Math.ceil(count / checkWhole('boundsOfGroups: size', size, 1));
}

/** The boxes, and the streams for `min` and `max`. */
export function readGroups(call: ArrayCall, size: number): [ArrayArgument, ArrayStream[]] {
  const boxes = call.input(0);
  const groups = countGroups(boxes.count, size);
  const corners = call.outputs(groups);
  checkSeparate(streamsOf([boxes]), corners, groups);
  return [boxes, corners];
}

export const samples: readonly Sample[] = [
  {
    operation: BOUNDS_OF_GROUPS,
    args: (count, floats) => [floats(6 * count).map((x, i) => (i % 6 < 3 ? x : x + 2)), 12],
    room: (count) => countGroups(count, 12),
  },
];
