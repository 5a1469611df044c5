// Splits a launch into dispatches that fit the device's limits.

import type { Context } from './context.ts';
import { asArgument, elementsIn, type Launch, rangeOfArgument } from './launch.ts';

type Optional = 'limit' | 'params' | 'textures';

/** All or part of a launch, with its defaults filled in. */
export interface Dispatch extends Pick<Launch, Optional>, Required<Omit<Launch, Optional | 'expand'>> {
  /** It is replaced if the dispatch is made indirect. */
  workgroups: NonNullable<Launch['workgroups']>;
}

/** The streams for `count` of a launch's elements, from `first` on. Only those with a `per` are divided. */
function shareOf(
  { kernel, streams: whole }: Launch,
  first: number,
  count: number,
  workgroupSize: number,
  perWorkgroup: number,
): Launch['streams'] {
  const streams: Record<string, Launch['streams'][string]> = {};
  for (const name in kernel.streams) {
    const { per } = kernel.streams[name];
    const stream = whole[name];
    const each = per === 'workgroup' ? 1 : workgroupSize;
    if (!per || !stream) streams[name] = stream;
    else if (per === 'element') streams[name] = rangeOfArgument(asArgument(stream), first, count);
    else {
      const workgroups = Math.ceil(count / perWorkgroup);
      streams[name] = rangeOfArgument(asArgument(stream), (first / perWorkgroup) * each, workgroups * each);
    }
  }
  return streams;
}

/** Adds the dispatches of a launch to `into`. */
export function split(context: Context, operation: string, whole: Launch, into: Dispatch[]): void {
  if (whole.expand) return whole.expand(context).forEach((part) => split(context, operation, part, into));
  const { limits, tuning } = context;
  const { kernel, count: total, workgroupSize = tuning.workgroupSize, perInvocation = 1 } = whole;
  // Every member is named, since V8 takes microseconds to add members to a copy that was made by spreading.
  const add = (
    first: number,
    count: number,
    workgroups: Dispatch['workgroups'],
    streams: Launch['streams'],
  ): void =>
    void into.push({
      kernel,
      first: (whole.first ?? 0) + first,
      count,
      limit: whole.limit,
      limitUnit: Math.min(whole.limitUnit ?? 1, 0xffffffff),
      invocationsEach: whole.invocationsEach ?? (whole.workgroups === undefined ? 1 : 0),
      streams,
      params: whole.params,
      textures: whole.textures,
      workgroupSize,
      perInvocation,
      workgroups,
    });
  if (whole.workgroups !== undefined) return add(0, total, whole.workgroups, whole.streams);
  const perWorkgroup = workgroupSize * perInvocation;
  const divided: Launch['streams'][string][] = [];
  for (const name in kernel.streams) if (kernel.streams[name].per) divided.push(whole.streams[name]);
  const fit = elementsIn(limits.bindingWords, divided);
  const step = Math.min(limits.workgroups, Math.floor(fit / perWorkgroup)) * perWorkgroup;
  if (step === 0 && total > fit)
    throw new RangeError(
      `${operation}: the strides are too long for a workgroup's elements to fit one binding`,
    );
  for (let first = 0; first < total; first += step || total) {
    const count = Math.min(step || total, total - first);
    add(
      first,
      count,
      Math.ceil(count / perWorkgroup),
      shareOf(whole, first, count, workgroupSize, perWorkgroup),
    );
  }
}
