// Under a `countBuffer`, the GPU decides how many workgroups run, so that the cost follows the count and not the room.

import { rangeOf } from '../arrays/strides.ts';
import { vec3u } from '../layout/primitives.ts';
import { type BufferStream, packedStream } from './buffers.ts';
import type { Context } from './context.ts';
import { type Dispatch, split } from './dispatch.ts';
import { countWorkgroups } from './kernels.generated.ts';
import { type Launch, launch } from './launch.ts';

/** How many dispatches the parameters of `_countWorkgroups` have room for. */
const AT_ONCE = 6;

/** Makes dispatches that have one limit take their arguments from `slots`, and gives the launch that writes those. */
function makeIndirect(dispatches: readonly Dispatch[], slots: BufferStream): Launch {
  const words: number[] = [];
  dispatches.forEach((dispatch, i) => {
    const { first, count, limitUnit, invocationsEach, workgroupSize, perInvocation } = dispatch;
    // Two vec4u for each dispatch, as `_countWorkgroups` reads them.
    words.push(first, count, limitUnit, 0, invocationsEach, workgroupSize * perInvocation, 0, 0);
    dispatch.workgroups = packedStream(vec3u, slots.memory as GPUBuffer, slots.start + 3 * i, 1);
  });
  return launch({
    kernel: countWorkgroups,
    count: slots.count,
    workgroups: 1,
    workgroupSize: AT_ONCE,
    params: { dispatches: words },
    streams: { used: dispatches[0].limit, workgroups: slots },
  });
}

/**
 * Makes the dispatches that have a limit indirect, and adds the dispatches that write their arguments. All those of one
 * limit are written before its first use, since a later step may replace the limit with a result.
 */
export function followLimits(context: Context, operation: string, dispatches: Dispatch[]): Dispatch[] {
  let waiting = dispatches.filter(({ limit, invocationsEach }) => limit && invocationsEach > 0);
  if (waiting.length === 0) return dispatches;
  const [slots] = context.scratch('workgroups', [[vec3u, waiting.length]]);
  const all: Dispatch[] = [];
  let taken = 0;
  for (const dispatch of dispatches) {
    if (dispatch === waiting[0]) {
      const sharing = waiting.filter(({ limit }) => limit === dispatch.limit);
      waiting = waiting.filter(({ limit }) => limit !== dispatch.limit);
      while (sharing.length > 0) {
        const batch = sharing.splice(0, AT_ONCE);
        split(context, operation, makeIndirect(batch, rangeOf(slots, taken, batch.length)), all);
        taken += batch.length;
      }
    }
    all.push(dispatch);
  }
  return all;
}
