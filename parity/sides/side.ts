import type { Batch } from '../runner/batch.ts';

/** What outputs hold beforehand: a NaN that no arithmetic makes, and an unlikely integer. */
export const POISON = 0x7fdead01;

/** The name of the side that simulates GPUs, and so of each of its sets of answers. */
export const WORST_CASE = 'worst case';

/** A way to run one mirror, whose answers are held to the reference. */
export interface Side {
  /** Where its answers come from. A render pipeline gives two sets. */
  readonly names: readonly string[];
  /** For each name, the raw words of every case's result, each in field order. */
  run(batch: Batch): Promise<Uint32Array[]>;
  /** Why the set of answers with that index holds one that `fails`, for these inputs. */
  blame?(
    which: number,
    inputs: readonly (readonly number[])[],
    fails: (actual: readonly number[]) => boolean,
  ): string[];
}
