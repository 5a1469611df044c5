import type { Batch } from '../runner/batch.ts';

/** What outputs hold beforehand: a NaN that no arithmetic makes, and an unlikely integer. */
export const POISON = 0x7fdead01;

/** A way to run one mirror, whose answers are held to the reference. */
export interface Side {
  /** Where its answers come from. A render pipeline gives two sets. */
  readonly names: readonly string[];
  /** For each name, the raw words of every case's result, each in field order. */
  run(batch: Batch): Promise<Uint32Array[]>;
}
