import type { ArrayArgument } from '../../../arrays/pieces.ts';

/** The keys of a sort, and how they are compared. There is at least one. */
export interface Ordering {
  readonly keys: ArrayArgument;
  /** Whether they are in a Float64Array. Otherwise they have 32 bits, and their type says what those mean. */
  readonly areDoubles: boolean;
  /** The bits to invert, from `flipOf`. The lowest is set if the order is descending. */
  readonly flip: number;
  /** An unsigned key that is greater counts as this. */
  readonly ceiling: number;
}

/** Takes the part of the order that starts at place `first`. The array lasts until it returns. */
export type TakeOrder = (order: Uint32Array, first: number) => void;
