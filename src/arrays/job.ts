// Work that is done in pieces, between which other code runs.

import { mustBe } from '../core/describe.ts';
import { checkKeys } from '../core/options.ts';
import type { ArrayCall } from './call.ts';

/** Lets you cancel a long call, and follow its progress. */
export interface JobOptions {
  /**
   * Stops the work before its next piece, with the signal's reason. A call on the GPU first waits for the piece in
   * flight. `out` may then be partly written.
   */
  readonly signal?: AbortSignal;
  /** Called after each piece with the share of the work that is done, which ends at 1. */
  readonly onProgress?: (fraction: number) => void;
}

export class Job {
  private readonly call: ArrayCall;
  private readonly options: JobOptions;

  /** Throws if the signal is already aborted. `ownKeys` are the options that the operation reads itself. */
  constructor(call: ArrayCall, options: JobOptions = {}, ownKeys: readonly string[] = []) {
    checkKeys<object>(`${call.name}: options`, options, ['signal', 'onProgress', ...ownKeys]);
    const { signal, onProgress } = options;
    if (signal !== undefined && typeof signal?.throwIfAborted !== 'function')
      throw new TypeError(mustBe(`${call.name}: signal`, signal, 'an AbortSignal'));
    if (onProgress !== undefined && typeof onProgress !== 'function')
      throw new TypeError(mustBe(`${call.name}: onProgress`, onProgress, 'a function'));
    this.call = call;
    this.options = { signal, onProgress };
    this.check();
  }

  /** Throws if the work is aborted, or if one of its arrays is gone. Call it after other code has run. */
  check(): void {
    this.options.signal?.throwIfAborted();
    for (const { label, data, offset, stride, width, count } of this.call.streams) {
      if (count > 0 && data.length < offset + (count - 1) * stride + width)
        throw new TypeError(`${label} was detached or shrunk before the call finished`);
    }
  }

  report(fraction: number): void {
    this.options.onProgress?.(fraction);
    if (fraction < 1) this.check();
  }
}
