// One kernel makes the local matrices, and another multiplies each by its parent's. Where parents come first, that is
// done a piece at a time, while the piece is in the cache.

import { type ArrayArgument, pieceOf } from '../../../arrays/pieces.ts';
import { type ArrayStream, ownStream, scatter } from '../../../arrays/streams.ts';
import { rangeOf } from '../../../arrays/strides.ts';
import {
  ARENA_START,
  createWorkspace,
  WINDOW_START,
  type Workspace,
  workspaceFor,
} from '../../../bulk/workspace.ts';
import { mat4x4f } from '../../../layout/primitives.ts';
import { mat4FromRotationTranslationScale } from '../../map/cpu/simd.generated.ts';
import { runKernel } from '../../../bulk/run.ts';
import type { Forest } from '../forest.ts';
import { applyParents } from './simd.generated.ts';

const PIECE = 1024;
/** Kernels pass addresses as signed 32-bit numbers. */
const MOST_IN_SCRATCH = 2 ** 24;

/** A parent may be anywhere, so all the matrices must be in Wasm's memory. It is reused until it is collected. */
let scratch: WeakRef<Workspace> | undefined;

function scratchFor(count: number): Workspace | undefined {
  let workspace = scratch?.deref();
  if (workspace && workspace.buffer.byteLength > ARENA_START + 64 * count) return workspace;
  workspace = count <= MOST_IN_SCRATCH ? createWorkspace(64 * count) : undefined;
  if (workspace) scratch = new WeakRef(workspace);
  return workspace;
}

/** Writes the world matrices, in f32. Gives false if Wasm cannot. */
export function composeWithSimd(
  forest: Forest,
  locals: readonly ArrayArgument[],
  target: ArrayStream,
): boolean {
  const { order, links, sorted, count: total } = forest;
  const arena = workspaceFor([target]);
  const inPlace = arena?.buffer === target.memory;
  const workspace = inPlace ? arena : scratchFor(total);
  if (!workspace) return false;
  const { buffer, words, load } = workspace;
  const worlds = inPlace
    ? target
    : { ...ownStream(mat4x4f, new Float32Array(buffer, ARENA_START, 16 * total)), memory: buffer };
  const address = worlds.data.byteOffset + 4 * worlds.offset;

  for (let first = 0; first < total; first += PIECE) {
    const count = Math.min(PIECE, total - first);
    const inputs = locals.map((local) => pieceOf(local, first, count));
    runKernel(mat4FromRotationTranslationScale, { count, inputs, outputs: [rangeOf(worlds, first, count)] });
    if (!sorted) continue;
    words.set(links.subarray(2 * first, 2 * (first + count)), WINDOW_START / 4);
    load(applyParents)(count, WINDOW_START, first, address, 4 * worlds.stride);
    if (!inPlace) scatter(target, first, count, worlds.data.subarray(16 * first));
  }
  if (sorted) return true;

  for (let first = 0; first < total; first += PIECE) {
    const count = Math.min(PIECE, total - first);
    for (let i = 0, at = WINDOW_START / 4; i < count; i++, at += 2) {
      const node = order[first + i];
      words[at] = links[2 * node];
      words[at + 1] = node;
    }
    load(applyParents)(count, WINDOW_START, -1, address, 4 * worlds.stride);
  }
  if (!inPlace) scatter(target, 0, total, worlds.data);
  return true;
}
