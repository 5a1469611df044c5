// Copies items into leaves, in the order of a tree.

import { isSelected, type Part } from '../../../../arrays/forms.ts';
import type { ArrayStream } from '../../../../arrays/streams.ts';
import { borrow, type WasmBlock } from '../../../../bulk/allocator.ts';
import type { Items, Kind } from '../../items.ts';
import { INDEX_BITS, LANES, SPHERES, TRIANGLES, UNUSED } from '../../offsets.ts';
import { startOfItem } from '../item.ts';
import { areBelow, gatherTriangles } from '../simd.generated.ts';

/** Leaves that stay in the cache between being filled and being used. */
export const LEAVES_AT_ONCE = 512;

/** Copies the items with those ids into leaves, from float `start` on. It takes `LEAVES_AT_ONCE` at most. */
export type Gather = (ids: Int32Array, leaves: Float32Array, start: number) => void;

function fillPart(
  { stream: { data, offset, stride, width }, indices, each, period }: Part<ArrayStream>,
  { kind, elements }: Items,
  element: number,
  ids: Int32Array,
  leaves: Float32Array,
  start: number,
): void {
  const list = indices?.data;
  const listOffset = indices?.offset ?? 0;
  const listStride = indices?.stride ?? 0;
  for (let slot = 0; slot < ids.length; slot++) {
    if (ids[slot] === UNUSED) continue;
    let source = (ids[slot] & INDEX_BITS) * elements + element;
    if (each > 1) source = Math.floor(source / each);
    if (period > 0) source %= period;
    if (list) source = list[listOffset + source * listStride];
    const from = offset + source * stride;
    const to = start + startOfItem(kind, slot);
    for (let k = 0; k < width; k++) leaves[to + LANES * k] = data[from + k];
  }
}

/** Gathers items that lie evenly spaced in one array. */
export function gatherFrom(kind: Kind, data: ArrayLike<number>, offset: number, stride: number): Gather {
  return (ids, leaves, start) => {
    for (let slot = 0; slot < ids.length; slot++) {
      if (ids[slot] === UNUSED) continue;
      const from = offset + (ids[slot] & INDEX_BITS) * stride;
      const to = start + startOfItem(kind, slot);
      // Every kind has these four, and a loop over so few would take twice as long.
      leaves[to] = data[from];
      leaves[to + LANES] = data[from + 1];
      leaves[to + 2 * LANES] = data[from + 2];
      leaves[to + 3 * LANES] = data[from + 3];
      for (let k = SPHERES; k < kind; k++) leaves[to + LANES * k] = data[from + k];
    }
  };
}

function gatherPlainly(items: Items): Gather {
  items.checkIndices();
  const [first] = items.input.parts;
  const { data, offset, stride, width } = first.stream;
  if (width === items.kind && !isSelected(first)) return gatherFrom(items.kind, data, offset, stride);
  return (ids, leaves, start) => {
    for (let element = 0; element < items.elements; element++) {
      for (const part of items.input.parts) {
        fillPart(part, items, element, ids, leaves, start);
        start += LANES * part.stream.width;
      }
    }
  };
}

/** The words of the ids and the leaves that pass through a kernel at once. */
const BATCH_WORDS = LANES * (1 + TRIANGLES) * LEAVES_AT_ONCE;

/** The kernel reads all over the mesh, so the block has room for a copy of it: `floats` of positions, then the indices. */
function gatherWithSimd(items: Items, block: WasmBlock, floats: number): Gather | undefined {
  const { buffer, workspace, start } = block;
  const [{ stream, indices }] = items.input.parts;
  const ids = new Int32Array(buffer, start, LANES * LEAVES_AT_ONCE);
  const filled = new Float32Array(buffer, start + ids.byteLength, BATCH_WORDS - ids.length);
  const positions = start + 4 * BATCH_WORDS;
  const corners = indices ? positions + 4 * floats : 0;
  new Float32Array(buffer, positions).set(stream.data.subarray(stream.offset, stream.offset + floats));
  if (indices) {
    const copy = new Uint32Array(buffer, corners, 3 * items.count + LANES).fill(0, 3 * items.count);
    copy.set(indices.data.subarray(indices.offset, indices.offset + 3 * items.count));
    if (!workspace.load(areBelow)(3 * items.count, corners, stream.count)) return undefined;
  }
  return (some, leaves, at) => {
    const count = Math.ceil(some.length / LANES);
    ids.fill(UNUSED, some.length, LANES * count).set(some);
    workspace.load(gatherTriangles)(count, start, filled.byteOffset, positions, 4 * stream.stride, corners);
    leaves.set(filled.subarray(0, LANES * TRIANGLES * count), at);
  };
}

/** Checks the items' indices, and then lends `use` a way to gather them. */
export function withGather<Result>(items: Items, use: (gather: Gather) => Result): Result {
  const [part] = items.input.parts;
  const { stream, indices } = part;
  const floats = (stream.count - 1) * stream.stride + 3;
  const isUsual = items.elements === 1 ? indices?.stride === 3 : !isSelected(part);
  // A few triangles among many vertices are not worth the copy.
  if (items.kind !== TRIANGLES || !isUsual || floats > Math.min(64 * items.count, 2 ** 28))
    return use(gatherPlainly(items));
  const block = borrow(4 * (BATCH_WORDS + floats + 3 * items.count + LANES));
  try {
    return use((block && gatherWithSimd(items, block, floats)) ?? gatherPlainly(items));
  } finally {
    block?.release();
  }
}
