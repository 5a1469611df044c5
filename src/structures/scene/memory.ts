// All that the SIMD cull reads and writes is in one block, since a kernel sees only one memory.

import { allocate, type Block } from '../../bulk/allocator.ts';
import type { Found } from './found.ts';
import type { IdPool } from './ids.ts';
import type { Mesh, SceneDraw } from './meshes.ts';
import {
  MAX_LEVELS,
  ROW_CENTER,
  ROW_FIRST_DRAW,
  ROW_LEVEL_COUNT,
  ROW_MIN_SIZES,
  ROW_NUMBERS,
  RUN,
  STRIDE,
} from './offsets.ts';
import { Records } from './records.ts';

/** A depth in f64, and an id and a draw before and after they are sorted. */
const FOUND_BYTES = 24;
/**
 * A large block takes one of the few Wasm memories that a page may have, so room for ids grows with their use. Past this
 * many, a move would hold up a frame, and the scene takes room for its whole capacity.
 */
const MOST_MOVED_IDS = 2 ** 15;

export class SceneMemory {
  readonly block: Block;
  /** How many ids and meshes it has room for. */
  readonly idRoom: number;
  readonly meshRoom: number;
  readonly rows: Float64Array;
  /** The record of an id that was never used may hold anything. */
  readonly records: Records;
  readonly found: Found;
  /** Room for a copy of the bits of the ids that are in use. */
  readonly live: Uint32Array;
  /** Whether the bounds of any mesh are off its origin, so that their centre turns with an instance. */
  offCenter = false;

  constructor(idRoom: number, meshRoom: number) {
    const runs = idRoom / RUN;
    this.block = allocate(
      (8 * ROW_NUMBERS + 4 * MAX_LEVELS) * meshRoom + (4 * STRIDE + FOUND_BYTES) * idRoom + 4 * (runs + 1),
    );
    this.idRoom = idRoom;
    this.meshRoom = meshRoom;
    const { buffer } = this.block;
    let { start } = this.block;
    function take<View extends ArrayBufferView>(
      type: new (buffer: ArrayBuffer, start: number, length: number) => View,
      length: number,
    ): View {
      const view = new type(buffer, start, length);
      start += view.byteLength;
      return view;
    }
    const words = (length: number): Uint32Array => take(Uint32Array<ArrayBuffer>, length);
    this.records = new Records(take(Float32Array<ArrayBuffer>, STRIDE * idRoom));
    this.rows = take(Float64Array<ArrayBuffer>, ROW_NUMBERS * meshRoom);
    this.found = {
      count: 0,
      depths: take(Float64Array<ArrayBuffer>, idRoom),
      ids: words(idRoom),
      draws: words(idRoom),
      sortedIds: words(idRoom),
      sortedDraws: words(idRoom),
      // The kernel adds 0 to the count past a mesh's last, for an instance that is too small to draw.
      drawCounts: words(MAX_LEVELS * meshRoom + 1),
    };
    this.live = words(runs);
  }

  writeRow(index: number, { bounds, firstDraw, levelCount }: Mesh, draws: readonly SceneDraw[]): void {
    const { rows } = this;
    const at = ROW_NUMBERS * index;
    rows.fill(0, at, at + ROW_NUMBERS);
    for (let axis = 0; axis < 3; axis++) {
      rows[at + ROW_CENTER + axis] = bounds[axis];
      this.offCenter ||= bounds[axis] !== 0;
    }
    const words = new Uint32Array(rows.buffer, rows.byteOffset + 8 * at, 2 * ROW_NUMBERS);
    words[2 * ROW_FIRST_DRAW] = firstDraw;
    words[2 * ROW_LEVEL_COUNT] = levelCount;
    for (let level = 0; level < levelCount; level++)
      rows[at + ROW_MIN_SIZES + level] = draws[firstDraw + level].minSize;
  }

  /** This memory if it has room for the ids that were given out and for that many meshes, or else a larger copy. */
  withRoomFor({ runsInUse, size }: IdPool, meshCount: number): SceneMemory {
    let { idRoom, meshRoom } = this;
    const used = RUN * runsInUse;
    if (used <= idRoom && meshCount <= meshRoom) return this;
    if (used > idRoom) idRoom = used > MOST_MOVED_IDS ? size : Math.min(size, 2 * used);
    // Room for meshes also follows that for ids, so that many meshes share the cost of moving the records.
    if (meshCount > meshRoom) meshRoom = 2 * meshCount + idRoom / RUN;
    const next = new SceneMemory(idRoom, meshRoom);
    next.records.integers.set(this.records.integers.subarray(0, STRIDE * used));
    next.rows.set(this.rows);
    next.offCenter = this.offCenter;
    this.block.release();
    return next;
  }
}
