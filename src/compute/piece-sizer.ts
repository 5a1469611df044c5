// Sizes the pieces of long work. A driver resets a GPU that spends about two seconds on one submit.

const TARGET_MILLISECONDS = 100;
const MOST_GROWTH = 8;

/** How many elements to start with, where time is in proportion to them. Any adapter finishes this many quickly. */
export const FIRST_PIECE = 1 << 16;

/** Starts with pieces of `least` elements, and grows or shrinks them, up to `most`, to take about the target time. */
export class PieceSizer {
  readonly #least: number;
  readonly #most: number;
  #step: number;

  constructor(least: number, most: number) {
    this.#most = Math.max(1, Math.floor(most));
    this.#step = this.#least = Math.min(Math.ceil(least), this.#most);
  }

  /** The ranges that make up `total`. A piece's time is taken when the next is asked for. */
  *pieces(total: number): Generator<[first: number, count: number]> {
    for (let first = 0; first < total;) {
      const count = Math.min(this.#step, total - first);
      const start = performance.now();
      yield [first, count];
      first += count;
      if (count < this.#step) return;
      const growth = 2 ** Math.floor(Math.log2(TARGET_MILLISECONDS / (performance.now() - start)));
      const wanted = Math.ceil(this.#step * Math.min(growth, MOST_GROWTH));
      this.#step = Math.max(this.#least, Math.min(wanted, this.#most));
    }
  }
}
