// How an operation describes itself. The checks of both runtimes, the tests and the benchmarks all work from this.

import type { Schema } from '../layout/types.ts';

export interface Parameter {
  readonly name: string;
  /** The type of each element. An argument that is not bulk data has none, and the operation reads it itself. */
  readonly type?: Schema;
  /** Whether it is always one value from the CPU, also in a call on buffers. */
  readonly single?: boolean;
}

/** A function's `Signature` is one too: that of mapping the function over arrays. */
export interface Operation {
  readonly name: string;
  /** The arguments before `out`, in order. */
  readonly parameters: readonly Parameter[];
  /** One element of the result. A struct's fields come back as separate arrays. */
  readonly result: Schema;
  /** The fields of `out` on buffers, if they are not the result's. A list then has a buffer for its length. */
  readonly bufferResult?: Schema;
  /** The options that a call on buffers cannot do without, to say what arrays would show by their class. */
  readonly bufferOptions?: Readonly<Record<string, string>>;
}

/** Input of any size for an operation, which is all that the shared tests and benchmarks need to run it. */
export interface Sample {
  readonly operation: Operation;
  /**
   * The arguments before `out`. The first typed array among them has `count` elements.
   * `floats(n)` gives that many seeded numbers from −1 to 1.
   */
  args(count: number, floats: (length: number) => Float32Array): unknown[];
  /** The elements that `out` needs room for. The default is `count`. */
  room?(count: number): number;
  /** Whether too small an `out` takes what fits, where it would otherwise throw. */
  readonly truncates?: boolean;
  /** Whether the GPU needs all the elements at once, so that a call on arrays is one piece however long it is. */
  readonly onePiece?: boolean;
}

const labels = /* @__PURE__ */ new WeakMap<Operation, readonly string[]>();

/** What errors call each parameter, and then `out`. They are kept, or small calls would spend their time on them. */
export function labelsOf(operation: Operation): readonly string[] {
  let known = labels.get(operation);
  if (!known) {
    known = [...operation.parameters, { name: 'out' }].map(({ name }) => `${operation.name}: ${name}`);
    labels.set(operation, known);
  }
  return known;
}
