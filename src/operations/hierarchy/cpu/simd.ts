// One kernel makes the local matrices, and another multiplies each by its parent's. Where parents come first, that is
// done a piece at a time, while the piece is in the cache.

import { type ArrayArgument, pieceOf } from '../../../arrays/pieces.ts';
import { type ArrayStream, ownStream, scatter } from '../../../arrays/streams.ts';
import { rangeOf } from '../../../arrays/strides.ts';
import { borrow } from '../../../bulk/allocator.ts';
import { runKernel } from '../../../bulk/run.ts';
import { WINDOW_START, type Workspace, workspaceFor } from '../../../bulk/workspace.ts';
import { mat4x4f } from '../../../layout/primitives.ts';
import { mat4FromRotationTranslationScale } from '../../map/cpu/simd.generated.ts';
import type { Forest } from '../forest.ts';
import { applyParents } from './simd.generated.ts';

const PIECE = 1024;
/** Where a piece's nodes, and their parents, are in the window. */
const NODES = WINDOW_START;
const PARENTS = NODES + 4 * PIECE;

/** Composes `worlds`, which is in the workspace's memory, and copies it to `target` if that is another stream. */
function compose(
  { words, load }: Workspace,
  { order, parentsInOrder, sorted, count: total }: Forest,
  locals: readonly ArrayArgument[],
  worlds: ArrayStream,
  target: ArrayStream,
): void {
  function makeLocals(first: number, count: number): void {
    const inputs = locals.map((local) => pieceOf(local, first, count));
    runKernel(mat4FromRotationTranslationScale, { count, inputs, outputs: [rangeOf(worlds, first, count)] });
  }
  function multiply(first: number, count: number): void {
    words.set(order.subarray(first, first + count), NODES / 4);
    words.set(parentsInOrder.subarray(first, first + count), PARENTS / 4);
    load(applyParents)(count, NODES, PARENTS, 4 * worlds.start, 4 * worlds.stride);
  }
  function copyOut(first: number, count: number): void {
    if (worlds !== target) scatter(target, first, count, worlds.data.subarray(first * worlds.stride));
  }

  const steps = [makeLocals, multiply, copyOut];
  for (const pass of sorted ? [steps] : steps.map((step) => [step])) {
    for (let first = 0; first < total; first += PIECE)
      for (const step of pass) step(first, Math.min(PIECE, total - first));
  }
}

/** Writes the world matrices, in f32. Gives false if Wasm cannot. */
export function composeWithSimd(
  forest: Forest,
  locals: readonly ArrayArgument[],
  target: ArrayStream,
): boolean {
  const arena = workspaceFor([target]);
  if (arena?.buffer === target.memory) {
    compose(arena, forest, locals, target, target);
    return true;
  }
  // A parent may be anywhere, so all the matrices must be in Wasm's memory.
  const length = target.width * forest.count;
  const block = borrow(4 * length);
  if (!block) return false;
  try {
    const { workspace, buffer, start } = block;
    const matrices = ownStream(mat4x4f, new Float32Array(buffer, start, length));
    compose(workspace, forest, locals, { ...matrices, memory: buffer, start: start / 4 }, target);
  } finally {
    block.release();
  }
  return true;
}
