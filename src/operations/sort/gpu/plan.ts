// The launches of a stable sort on the GPU. The kernels are in shaders/operations/sort.wgsl.

import { rangeOf } from '../../../arrays/strides.ts';
import type { BufferArgument, BufferStream } from '../../../compute/buffers.ts';
import type { Context } from '../../../compute/context.ts';
import { sortCount, sortScatter, sortSum } from '../../../compute/kernels.generated.ts';
import { type Launch, launch } from '../../../compute/launch.ts';
import { tilesOf } from '../../../compute/totals.ts';
import { f32, u32 } from '../../../layout/primitives.ts';
import { KEY_BITS } from '../description.ts';

const DIGIT_BITS = 8;
const DIGITS = 2 ** DIGIT_BITS;

/**
 * A larger tile stores longer runs, but fewer of them fit a core at once. With an odd number of keys each,
 * neighbouring lanes use different memory banks. The lanes must divide the digits evenly.
 */
const STRIPED_TILE = { workgroupSize: 128, perInvocation: 9 };
/** A software adapter pays for each lane at a barrier, and takes seconds to compile a kernel with much workgroup memory. */
const SMALL_TILE = { workgroupSize: 8, perInvocation: 63 };

/** What has a later pass take its keys as they are. */
const AS_THEY_ARE = { floats: 0, flip: 0, greatest: 2 ** KEY_BITS - 1 };

/** Throws unless the keys fit one binding. */
export function checkSortable({ limits }: Context, { label, count }: { label: string; count: number }): void {
  const most = limits.bindingWords;
  if (count > most) throw new RangeError(`${label} has ${count} elements; this device sorts at most ${most}`);
}

/**
 * Writes the stable order of all of `keys`, whose type is f32, u32 or i32, to `indices`. `flipOf` gives `flip`, and
 * `bitsOf` gives `bits`. With a `limit`, the keys from that index on are left out, and so is that part of `indices`.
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
  if (count === 0) return [];
  const tiling = { ...(context.tuning.striped ? STRIPED_TILE : SMALL_TILE), count, limit };
  const tiles = { ...tilesOf(tiling), workgroupSize: tiling.workgroupSize, workgroups: DIGITS };
  const row = tiles.count + 1;
  const [totals, counts] = context.scratch('sort counts', [
    [u32, DIGITS],
    [u32, DIGITS * row],
  ]);
  const spare = (name: string): BufferStream => context.scratch(`sort ${name}`, [[u32, count]])[0];
  const keyHalves = [spare('keys 0'), spare('keys 1')];
  const indexHalves = [rangeOf(indices, 0, count), spare('indices')];
  const passes = Math.ceil(bits / DIGIT_BITS);
  return Array.from({ length: passes }, (_, pass) => {
    // The passes write to the two halves in turn, and the last to `indices`.
    const to = (passes - 1 - pass) % 2;
    const shift = pass * DIGIT_BITS;
    const reading = pass === 0 ? { floats: +(type === f32), flip, greatest: 2 ** bits - 1 } : AS_THEY_ARE;
    const params = { shift, row, bits: bits - shift, ...reading };
    const streams = {
      keys: pass === 0 ? keys : keyHalves[1 - to],
      indices: indexHalves[1 - to],
      sortedKeys: keyHalves[to],
      sortedIndices: indexHalves[to],
      counts,
      totals,
    };
    return [
      launch({ kernel: sortCount, params, streams, ...tiling }),
      launch({ kernel: sortSum, params, streams, ...tiles }),
      launch({ kernel: sortScatter, params, streams, ...tiling }),
    ];
  }).flat();
}
