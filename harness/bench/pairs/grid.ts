// The peer of `overlapPairs`: a hashed grid in JavaScript, with its cell size tuned for each scene. It allocates nothing
// in a frame, and is spared the work of sorting its pairs.

import type { Floats } from '../bvh/queries.ts';
import { timeOf } from '../timing.ts';

export type Shape = 'spheres' | 'aabbs';

/** Steps between the table's rows and layers. Neighbours on x stay neighbours, so three cells are one run of items. */
const [ROW, LAYER] = [1031, 1031 * 263];
/** The rows after an item's own in which it looks, so that each pair is met once. */
const LATER_ROWS = Int32Array.of(ROW, LAYER - ROW, LAYER, LAYER + ROW);

class Grid {
  readonly #spheres: Floats;
  readonly #isRound: boolean;
  readonly #cell: number;
  readonly #out: Uint32Array;
  readonly #mask: number;
  readonly #starts: Int32Array;
  readonly #keys: Int32Array;
  /** The spheres in the order of their cells, then those that are too large for a cell, and their indices. */
  readonly #sorted: Floats;
  readonly #ids: Int32Array;
  #length = 0;

  constructor(spheres: Floats, shape: Shape, cell: number, out: Uint32Array) {
    const count = spheres.length / 4;
    this.#spheres = spheres;
    this.#isRound = shape === 'spheres';
    this.#cell = cell;
    this.#out = out;
    this.#mask = 2 ** Math.ceil(Math.log2(Math.max(4 * count, 8192))) - 1;
    this.#starts = new Int32Array(this.#mask + 3);
    this.#keys = new Int32Array(count);
    this.#sorted = new Float32Array(4 * count);
    this.#ids = new Int32Array(count);
  }

  /** Gives the number of pairs. */
  run(): number {
    const [starts, keys, ids, mask] = [this.#starts, this.#keys, this.#ids, this.#mask];
    this.#sort();
    this.#length = 0;
    const small = starts[mask + 1];
    for (let i = 0; i < small; i++) {
      const key = keys[ids[i]];
      this.#meet(i, i + 1, starts[key < mask ? key + 2 : key + 1]);
      if (key === mask) this.#meet(i, 0, starts[1]);
      for (let row = 0; row < LATER_ROWS.length; row++) {
        const first = (key + LATER_ROWS[row] - 1) & mask;
        this.#meet(i, starts[first], starts[Math.min(first + 3, mask + 1)]);
        if (first + 2 > mask) this.#meet(i, 0, starts[first + 2 - mask]);
      }
    }
    for (let i = small; i < ids.length; i++) this.#meet(i, 0, i);
    return this.#length / 2;
  }

  #sort(): void {
    const [spheres, starts, keys, sorted] = [this.#spheres, this.#starts.fill(0), this.#keys, this.#sorted];
    const scale = 1 / this.#cell;
    for (let i = 0; i < keys.length; i++) {
      const x = Math.floor(spheres[4 * i] * scale) | 0;
      const y = Math.imul(Math.floor(spheres[4 * i + 1] * scale), ROW);
      const z = Math.imul(Math.floor(spheres[4 * i + 2] * scale), LAYER);
      keys[i] = 2 * spheres[4 * i + 3] > this.#cell ? this.#mask + 1 : (x + y + z) & this.#mask;
      starts[keys[i]]++;
    }
    for (let key = 1; key < starts.length; key++) starts[key] += starts[key - 1];
    for (let i = 0; i < keys.length; i++) {
      const to = --starts[keys[i]];
      this.#ids[to] = i;
      for (let k = 0; k < 4; k++) sorted[4 * to + k] = spheres[4 * i + k];
    }
  }

  #meet(i: number, start: number, end: number): void {
    const sorted = this.#sorted;
    for (let j = start; j < end; j++) {
      const x = sorted[4 * j] - sorted[4 * i];
      const y = sorted[4 * j + 1] - sorted[4 * i + 1];
      const z = sorted[4 * j + 2] - sorted[4 * i + 2];
      const reach = sorted[4 * j + 3] + sorted[4 * i + 3];
      const touch = this.#isRound
        ? x * x + y * y + z * z <= reach * reach
        : Math.abs(x) <= reach && Math.abs(y) <= reach && Math.abs(z) <= reach;
      if (!touch) continue;
      this.#out[this.#length++] = this.#ids[i];
      this.#out[this.#length++] = this.#ids[j];
    }
  }
}

/** How many of the largest spheres a grid may leave out of its cells, and test against all. */
const LEFT_OUT = [0, 1, 16, 64, 256, 1024];
/** A cell that is this many times as wide as the usual sphere is not worth a try. */
const MOST_WIDTH = 25;

const TRIES = 4;

function bestTimeOf(grid: Grid): number {
  return Math.min(...Array.from({ length: TRIES }, () => timeOf(() => grid.run())));
}

/** The quickest grid for the spheres, or for the cubes around them. It gives the number of pairs. */
export function tunedGrid(spheres: Floats, shape: Shape, out: Uint32Array): () => number {
  const widths = spheres
    .filter((_, at) => at % 4 === 3)
    .map((radius) => 2 * radius)
    .sort();
  const cells = new Set(LEFT_OUT.map((count) => widths[widths.length - 1 - count]));
  const tried = [...cells]
    .filter((cell) => cell < MOST_WIDTH * widths[widths.length >> 1])
    .map((cell) => {
      const grid = new Grid(spheres, shape, cell, out);
      return { grid, time: bestTimeOf(grid) };
    });
  const { grid } = tried.reduce((best, next) => (next.time < best.time ? next : best));
  return () => grid.run();
}
