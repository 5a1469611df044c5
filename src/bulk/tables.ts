// A table is an array that a call selects from, by `each`, `repeat` or `indices`. It is copied to Wasm's memory once,
// and not for every use. Each piece then needs only a list of the elements that it reads.

import { copyElements } from '../arrays/copy.ts';
import { isSelected, type Part } from '../arrays/forms.ts';
import { packingOf, WIDEST_PACKED } from '../arrays/packing.ts';
import {
  type ArrayArgument,
  comesInRuns,
  eachBatch,
  listedPieces,
  PIECE_ELEMENTS,
  type PieceReader,
  pieceOf,
} from '../arrays/pieces.ts';
import { type ArrayStream, type Batch, ownStream } from '../arrays/streams.ts';
import { borrow } from './allocator.ts';
import { ListStage } from './list-stage.ts';
import { runKernel } from './run.ts';
import type { SimdKernel, Workspace } from './workspace.ts';

/** A table is copied in one run, which is about this many times as fast as picking its elements out. */
const MOST_ELEMENTS_PER_USE = 4;

/** Whether a call goes through the table once and in order, so that each piece needs only a range of it. */
function isOrdered({ indices, period }: Part<ArrayStream>): boolean {
  return !indices && period === 0;
}

/** How many elements of an input have to be in Wasm's memory at once. It is 0 if the input is better packed. */
function heldOf({ parts }: ArrayArgument, total: number): number {
  const [part] = parts;
  const { width, count } = part.stream;
  if (parts.length > 1 || !isSelected(part) || (width <= WIDEST_PACKED && comesInRuns(part))) return 0;
  if (isOrdered(part)) return Math.min(count, Math.ceil(PIECE_ELEMENTS / part.each) + 1);
  return count <= MOST_ELEMENTS_PER_USE * total ? count : 0;
}

function isPackedIn({ buffer }: Workspace, { memory, stride, width }: ArrayStream): boolean {
  return memory === buffer && stride <= width;
}

/** Lists an input's pieces in `table`, a packed copy of all its elements or of those that the piece uses. */
function copiedPieces(input: ArrayArgument, position: number, table: ArrayStream): PieceReader {
  const [part] = input.parts;
  const { data, offset, stride, width } = part.stream;
  const list = listedPieces({ ...input, parts: [{ ...part, stream: table }] }, position);
  return (first, count) => {
    const from = isOrdered(part) ? Math.floor(first / part.each) : 0;
    const held = Math.min(table.count, part.stream.count - from);
    if (first === 0 || isOrdered(part))
      copyElements({ data, offset: offset + from * stride, stride }, table, width, held);
    return list(first - from * part.each, count);
  };
}

/**
 * Lends `use` a reader of each input's pieces, and the workspace that their tables are in. That is `preferred` if they
 * are there already, and else where room for them is borrowed. Without that room, they are packed like other inputs.
 */
export function withTables(
  inputs: readonly ArrayArgument[],
  total: number,
  preferred: Workspace,
  use: (readers: readonly PieceReader[], workspace: Workspace) => void,
): void {
  const held = inputs.map((input) => heldOf(input, total));
  const lengths = inputs.map(({ parts }, i) => held[i] * parts[0].stream.width);
  const inPlace = inputs.every(({ parts }, i) => held[i] === 0 || isPackedIn(preferred, parts[0].stream));
  const block = inPlace ? undefined : borrow(4 * lengths.reduce((a, b) => a + b));
  try {
    let address = block?.start ?? 0;
    const readers = inputs.map((input, i): PieceReader => {
      if (held[i] === 0 || !(inPlace || block)) return (first, count) => pieceOf(input, first, count);
      if (!block) return listedPieces(input, i);
      const data = new (packingOf(input.type).arrayType)(block.buffer, address, lengths[i]);
      address += data.byteLength;
      return copiedPieces(input, i, { ...ownStream(input.type, data), memory: block.buffer });
    });
    use(readers, block?.workspace ?? preferred);
  } finally {
    block?.release();
  }
}

/** Runs a mirror's kernel on arguments in any form. */
export function runWithTables(kernel: SimdKernel, whole: Batch<ArrayArgument>, preferred: Workspace): void {
  withTables(whole.inputs, whole.count, preferred, (readers, workspace) =>
    eachBatch(whole, (batch) => runKernel(kernel, batch, workspace, ListStage), readers),
  );
}
