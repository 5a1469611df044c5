// Casts many rays in each call of the kernel. A ray can take less time than the steps of a search around it, and on a
// tree of items the kernel needs no help from JavaScript.

import type { ArrayStream } from '../../../arrays/streams.ts';
import type { Tree } from '../tree.ts';
import type { Output } from './batch.ts';
import { RAY_LENGTH, ROWS, VISITS } from './exchange.ts';
import { castRays } from './simd.generated.ts';

/** A ray that the kernel refuses wastes the copy of those after it. */
const RAYS_AT_ONCE = 256;

function copyIn(
  exchange: Float64Array,
  { data, offset, stride }: ArrayStream,
  first: number,
  count: number,
): void {
  const start = offset + first * stride;
  if (stride === RAY_LENGTH) return exchange.set(data.subarray(start, start + RAY_LENGTH * count), ROWS);
  for (let i = 0; i < count; i++)
    for (let k = 0; k < RAY_LENGTH; k++) exchange[ROWS + RAY_LENGTH * i + k] = data[start + i * stride + k];
}

function copyOut(exchange: Float64Array, { stream, place }: Output, first: number, count: number): void {
  const { data, offset, stride } = stream;
  for (let i = 0, to = offset + first * stride; i < count; i++, to += stride)
    data[to] = exchange[ROWS + RAY_LENGTH * i + place];
}

/** Answers the rays from `first` on, for as long as the kernel can, and gives where it stopped. */
export function castMany(
  tree: Tree,
  flags: number,
  rays: ArrayStream,
  outputs: readonly Output[],
  first: number,
  end: number,
): number {
  const { workspace, exchange } = tree;
  while (workspace && !tree.instances && first < end) {
    const count = Math.min(RAYS_AT_ONCE, end - first);
    copyIn(exchange, rays, first, count);
    exchange[VISITS] = 0;
    const done = workspace.load(castRays)(tree.address, flags, count);
    tree.visits += exchange[VISITS];
    for (const output of outputs) copyOut(exchange, output, first, done);
    first += done;
    if (done < count) break;
  }
  return first;
}
