// The launches of a stable sort on the GPU. The kernels are in shaders/operations/sort.wgsl.

import { rangeOf } from '../../../arrays/strides.ts';
import { type BufferArgument, type BufferStream, ZERO } from '../../../compute/buffers.ts';
import type { Context } from '../../../compute/context.ts';
import { sortCount, sortPair, sortScatter } from '../../../compute/kernels.generated.ts';
import { type Launch, launch } from '../../../compute/launch.ts';
import { f32, u32, vec2u } from '../../../layout/primitives.ts';
import { scanTotals } from '../../../compute/totals.ts';
import { KEY_BITS } from '../description.ts';

/**
 * A tile takes 12 KiB of the 16 KiB of workgroup memory that every device has. With an odd number of keys each,
 * neighbouring lanes use different memory banks.
 */
const STRIPED_TILE = { workgroupSize: 64, perInvocation: 15 };
/** A software adapter takes many seconds to compile a kernel with that much workgroup memory. */
const SMALL_TILE = { workgroupSize: 16, perInvocation: 15 };

/** Throws unless the keys, each with its index, fit one binding. */
export function checkSortable({ limits }: Context, { label, count }: { label: string; count: number }): void {
  const most = limits.bindingWords / 2;
  if (count > most) throw new RangeError(`${label} has ${count} elements; this device sorts at most ${most}`);
}

/**
 * Writes the stable order of all of `keys`, whose type is f32, u32 or i32, to `indices`. `flipOf` gives `flip`. With a
 * `limit`, the keys from that index on are left out, and so is that part of `indices`.
 */
export function planSort(
  context: Context,
  keys: BufferArgument | BufferStream,
  indices: BufferStream,
  flip: number,
  limit?: BufferStream,
  bits = KEY_BITS,
): Launch[] {
  checkSortable(context, keys);
  const { count, type } = keys;
  const tile = context.tuning.striped ? STRIPED_TILE : SMALL_TILE;
  const counts = 16 * Math.ceil(count / (tile.workgroupSize * tile.perInvocation));
  const [totals] = context.scratch('sort', [[u32, counts]]);
  const halves = [0, 1].flatMap((half) => context.scratch(`sort ${half}`, [[vec2u, count]]));
  const used = limit ?? { ...ZERO, memory: Uint32Array.of(count) };
  const launches: Launch[] = [];
  for (let shift = 0; shift < 32; shift += 4, halves.reverse()) {
    const [pairs, sorted] = halves;
    const pass = {
      ...tile,
      count,
      limit,
      params: { floats: +(type === f32), flip, greatest: 2 ** bits - 1, shift, total: count },
      streams: { keys, used, totals, pairs, sorted, indices: rangeOf(indices, 0, count) },
    };
    if (shift === 0) launches.push(launch({ ...pass, kernel: sortPair }));
    launches.push(
      launch({ ...pass, kernel: sortCount }),
      scanTotals(totals, counts),
      launch({ ...pass, kernel: sortScatter }),
    );
  }
  return launches;
}
