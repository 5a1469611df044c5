// Under a `countBuffer`, the GPU decides how many workgroups run, so that the cost follows the count and not the room.

import { rangeOf } from '../arrays/strides.ts';
import { vec3u } from '../layout/primitives.ts';
import type { BufferStream } from './buffers.ts';
import type { Context } from './context.ts';
import { countWorkgroups } from './kernels.generated.ts';
import { type Launch, launch } from './launch.ts';

/**
 * Makes the dispatches that have a limit indirect. All the counts that come from one limit are worked out before its
 * first use, since a later step may replace it with a result.
 */
export function followLimits(context: Context, dispatches: readonly Launch[]): readonly Launch[] {
  if (!dispatches.some(({ limit }) => limit)) return dispatches;
  const [slots] = context.scratch('workgroups', [[vec3u, dispatches.length]]);
  const byLimit = new Map<BufferStream, Map<string, Launch>>();
  const steps = dispatches.flatMap((dispatch, i): (Launch | Map<string, Launch>)[] => {
    const { limit, limitUnit, first, count, invocationsEach: each } = dispatch;
    if (!limit || !each) return [dispatch];
    const size = (dispatch.workgroupSize ?? context.tuning.workgroupSize) * (dispatch.perInvocation ?? 1);
    const key = [limitUnit, first, count, each, size].join();
    const known = byLimit.get(limit);
    const counters = known ?? new Map<string, Launch>();
    const counter =
      counters.get(key) ??
      launch({
        kernel: countWorkgroups,
        limit,
        limitUnit,
        first,
        count,
        workgroups: 1,
        workgroupSize: 1,
        params: { each, size },
        streams: { workgroups: rangeOf(slots, i, 1) },
      });
    byLimit.set(limit, counters.set(key, counter));
    const indirect = { ...dispatch, workgroups: counter.streams.workgroups as BufferStream };
    return known ? [indirect] : [counters, indirect];
  });
  return steps.flatMap((step) => (step instanceof Map ? [...step.values()] : step));
}
