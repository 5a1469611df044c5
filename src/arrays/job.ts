// Work that is done in pieces, between which other code runs.

import { describe } from '../core/describe.ts';
import type { ItemArray } from './packing.ts';

export interface JobOptions {
  /** Stops the work before its next piece, with the signal's reason. `out` may then be partly written. */
  readonly signal?: AbortSignal;
  /** Called after each piece with the share of the work that is done, which ends at 1. */
  readonly onProgress?: (fraction: number) => void;
}

interface Watched {
  readonly label: string;
  readonly data: ItemArray;
}

export class Job {
  private readonly options: JobOptions;
  private readonly arrays: readonly Watched[];
  private readonly lengths: readonly number[];

  /** Throws if the signal is already aborted. */
  constructor(operation: string, arrays: readonly Watched[], options: JobOptions = {}) {
    const { signal, onProgress } = options;
    if (signal !== undefined && typeof signal?.throwIfAborted !== 'function')
      throw new TypeError(`${operation}: signal is ${describe(signal)}; it must be an AbortSignal`);
    if (onProgress !== undefined && typeof onProgress !== 'function')
      throw new TypeError(`${operation}: onProgress is ${describe(onProgress)}; it must be a function`);
    this.options = { signal, onProgress };
    this.arrays = arrays;
    this.lengths = arrays.map(({ data }) => data.length);
    this.check();
  }

  /** Throws if the work is aborted, or if one of its arrays is gone. Call it after other code has run. */
  check(): void {
    this.options.signal?.throwIfAborted();
    const gone = this.arrays.find(({ data }, i) => data.length < this.lengths[i]);
    if (gone) throw new TypeError(`${gone.label} was detached or shrunk before the call finished`);
  }

  report(done: number, total: number): void {
    const { onProgress } = this.options;
    if (!onProgress) return;
    onProgress(done < total ? done / total : 1);
    if (done < total) this.check();
  }
}
