// How a structure's query takes the shape of an operation, so that the shared tests can run it.

import type { Sample } from '../../../../src/arrays/operation.ts';
import type { Compute } from '../../../../src/entries/compute.ts';

/**
 * The structure is already bound in, so the operation's parameters are only the data that is asked about. The shared
 * tests check no types, so the calls take anything.
 */
export interface QuerySample extends Sample {
  /** What the tests call it. It starts with the public function's name. */
  readonly title: string;
  /** The call in `twinmath/bulk`. It takes the operation's arguments, and then `out`. */
  readonly onCpu: (...args: never[]) => unknown;
  /** What stands in for a dispatcher. It has the operation's method under `encode`, and perhaps on arrays. */
  readonly onGpu?: (device: GPUDevice) => Pick<Compute, 'destroy'> & { readonly encode: object };
  /** A count that it cuts into several pieces, if it does so long before a piece is full. */
  readonly inPieces?: number;
  /** Whether that has no method on arrays. */
  readonly buffersOnly?: boolean;
  /** Whether the data becomes the structure, which keeps only f32. */
  readonly onlyF32?: boolean;
  /** Whether the data is copied before anything is written, so that `out` may overlap it. */
  readonly copiesFirst?: boolean;
  /** Whether the result is a list, for which `out` needs only as much room as it takes. */
  readonly isList?: boolean;
  /** Whether its `out` is something other than arrays, and so is left to the structure's own tests. */
  readonly ownOut?: boolean;
}

/** Something on the GPU that records a frame's work, and has no `out` of the usual kind. */
export interface Frames {
  readonly record: (encoder: GPUCommandEncoder) => void;
  readonly destroy: () => void;
}

/** Made at the first use, so that a test of one sample builds no other's structure. */
export function once<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}
