// Loads and stores of four elements of an array, to and from a vector for each of their scalars.

import { WIDEST_PACKED } from '../../arrays/packing.ts';
import type { Graph, Lanes } from './graph.ts';

const LANES = [0, 1, 2, 3];
const EVENS = [0, 2, 4, 6];
const ODDS = [1, 3, 5, 7];

/** ARM does each of these shuffles in one instruction, and so does x86. */
function transpose(g: Graph, [a, b, c, d]: readonly Lanes[]): Lanes[] {
  const halves = [EVENS, ODDS].map((lanes) => [g.shuffle(a, b, lanes), g.shuffle(c, d, lanes)]);
  return [EVENS, ODDS].flatMap((lanes) => halves.map(([first, second]) => g.shuffle(first, second, lanes)));
}

/** The vectors that a store needs, and its code, given a way to read them. */
export interface Store {
  readonly vectors: readonly Lanes[];
  readonly write: (get: (node: Lanes) => string) => string;
}

/**
 * One array of a kernel: the address of an element, and the bytes from one to the next. A wide input may be listed
 * instead, as src/bulk/lanes.as.ts describes.
 */
export class ArrayCursor {
  readonly parameters: string;
  /** The declarations of its variables. */
  readonly locals: string = '';
  readonly stride: string;
  /** Finds the next four elements. It comes before their loads. */
  readonly seek: string = '';
  /** Moves on by four elements. */
  readonly advance: string = '';
  private readonly g: Graph;
  private readonly address: string;
  private readonly width: number;
  /** The address of each of the four elements. */
  private readonly elements: readonly string[];

  constructor(graph: Graph, name: string, width: number, isInput = false) {
    const [address, stride] = [`(local.get $${name})`, `(local.get $${name}Stride)`];
    const strided = (steps: number): string =>
      steps === 0
        ? address
        : `(i32.add ${address} ${steps === 1 ? stride : `(i32.mul ${stride} (i32.const ${steps}))`})`;
    const advance = `(local.set $${name} ${strided(4)})`;
    this.g = graph;
    this.width = width;
    this.address = address;
    this.stride = stride;
    this.parameters = `(param $${name} i32) (param $${name}Stride i32)`;
    if (!isInput || width <= WIDEST_PACKED) {
      this.elements = LANES.map(strided);
      this.advance = advance;
      return;
    }
    const listed = (lane: number): string =>
      `(i32.add ${address} (i32.mul (i32.load offset=${4 * lane} (i32.sub (i32.const 0) ${stride})) (i32.const ${4 * width})))`;
    const setAll = (at: (lane: number) => string): string =>
      LANES.map((lane) => `(local.set $${name}At${lane} ${at(lane)})`).join(' ');
    this.elements = LANES.map((lane) => `(local.get $${name}At${lane})`);
    this.locals = LANES.map((lane) => `(local $${name}At${lane} i32)`).join(' ');
    this.seek = `(if (i32.lt_s ${stride} (i32.const 0))
      (then ${setAll(listed)} (local.set $${name}Stride (i32.sub ${stride} (i32.const 16))))
      (else ${setAll(strided)} ${advance}))`;
  }

  private at(element: number): string {
    return this.elements[element];
  }

  private ifPacked(packed: string, spread: string, result = ''): string {
    return `(if ${result} (i32.eq ${this.stride} (i32.const ${4 * this.width})) (then ${packed}) (else ${spread}))`;
  }

  /** Where each run of four scalars starts. The last overlaps the one before, to stay within the element. */
  private get runs(): number[] {
    return Array.from({ length: Math.ceil(this.width / 4) }, (_, i) =>
      Math.max(0, Math.min(4 * i, this.width - 4)),
    );
  }

  /** An element of three scalars is read with the word after it. */
  load(): Lanes[] {
    const { g, width } = this;
    const gather = (elements: readonly number[]): Lanes => {
      const spread = elements
        .slice(1)
        .reduce(
          (rest, element, i) => `(v128.load${32 * width}_lane ${i + 1} ${this.at(element)} ${rest})`,
          `(v128.load${32 * width}_zero ${this.at(elements[0])})`,
        );
      return g.leaf(this.ifPacked(`(v128.load ${this.at(elements[0])})`, spread, '(result v128)'));
    };
    if (width === 1) return [gather(LANES)];
    if (width === 2) return [EVENS, ODDS].map((lanes) => g.shuffle(gather([0, 1]), gather([2, 3]), lanes));
    const scalars: Lanes[] = [];
    for (const start of this.runs) {
      const run = transpose(
        g,
        LANES.map((element) => g.leaf(`(v128.load offset=${4 * start} ${this.at(element)})`)),
      );
      run.forEach((scalar, i) => (scalars[start + i] ??= scalar));
    }
    return scalars.slice(0, width);
  }

  store(scalars: readonly Lanes[]): Store {
    const { g, width } = this;
    const [x, y, z] = scalars;
    if (width <= 2) {
      const vectors = width === 1 ? [x] : [g.shuffle(x, y, [0, 4, 1, 5]), g.shuffle(x, y, [2, 6, 3, 7])];
      const each = 4 / width;
      return {
        vectors,
        write: (get) =>
          this.ifPacked(
            vectors
              .map((vector, i) => `(v128.store offset=${16 * i} ${this.address} ${get(vector)})`)
              .join(''),
            LANES.map(
              (i) =>
                `(v128.store${32 * width}_lane ${i % each} ${this.at(i)} ${get(vectors[Math.floor(i / each)])})`,
            ).join(''),
          ),
      };
    }
    if (width === 3) {
      const vectors = transpose(g, [x, y, z, z]);
      return {
        vectors,
        write: (get) => {
          const exactly = (i: number): string =>
            `(v128.store64_lane 0 ${this.at(i)} ${get(vectors[i])}) (v128.store32_lane offset=8 2 ${this.at(i)} ${get(vectors[i])})`;
          // Where there are no gaps, each store covers the spare word of the one before.
          const covering = (i: number): string =>
            `(v128.store offset=${12 * i} ${this.address} ${get(vectors[i])})`;
          return (
            this.ifPacked([0, 1, 2].map(covering).join(''), [0, 1, 2].map(exactly).join('')) + exactly(3)
          );
        },
      };
    }
    const { runs } = this;
    const vectors = runs.map((start) => transpose(g, scalars.slice(start, start + 4)));
    return {
      vectors: vectors.flat(),
      write: (get) =>
        runs
          .flatMap((start, run) =>
            LANES.map((i) => `(v128.store offset=${4 * start} ${this.at(i)} ${get(vectors[run][i])})`),
          )
          .join('\n'),
    };
  }
}
