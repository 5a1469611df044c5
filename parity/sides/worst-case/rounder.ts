import { hashBit, type Format } from './formats.ts';
import type { SimulatedGpu, Direction, Liberty } from './gpus.ts';

/** Turns exact results into those of one GPU, at one place in the code. */
export class Rounder {
  readonly format: Format;
  private readonly rounding: Direction;
  private readonly error: Direction;
  /** Anything smaller is flushed to zero. */
  private readonly smallest: number;
  private readonly indeterminate: number | undefined;
  private readonly seed: number;

  constructor(format: Format, gpu: SimulatedGpu, takes: (liberty: Liberty) => boolean) {
    this.format = format;
    this.rounding = takes('rounding') ? gpu.rounding : 'nearest';
    this.error = takes('error') ? gpu.error : 'nearest';
    this.smallest = gpu.flush && takes('flush') ? format.smallestNormal : 0;
    this.indeterminate =
      gpu.indeterminate !== undefined && takes('indeterminate')
        ? Math.min(Math.max(gpu.indeterminate, -format.max), format.max)
        : undefined;
    this.seed = gpu.seed ?? 0;
  }

  /** "Differences from IEEE-754": any operand or result in the accuracy tables may be flushed to zero. The sign is kept. */
  flush(x: number): number {
    return Math.abs(x) < this.smallest && x !== 0 ? (x < 0 ? -0 : 0) : x;
  }

  /** "Floating Point Rounding and Overflow": an overflow, an infinity or a NaN may become any value. */
  finish(x: number): number {
    return Math.abs(x) <= this.format.max ? this.flush(x) : (this.indeterminate ?? x * Infinity);
  }

  /** "Floating Point Accuracy": a correctly rounded result is either neighbour of the exact one. */
  round(exact: number): number {
    const { format, rounding } = this;
    let rounded = exact;
    if (Number.isFinite(exact)) {
      if (rounding === 'nearest') rounded = format.nearest(exact);
      else rounded = format.neighbour(exact, this.goesUp(rounding, exact, exact));
    }
    return this.finish(rounded);
  }

  /** Whether an operation with an error bound gives too much. `key` stands for its operands. */
  errsUp(exact: number, key: number): boolean {
    return this.goesUp(this.error, exact, key);
  }

  /** The last float that is within `bound` of the exact result, in one direction. */
  stray(exact: number, bound: number, up: boolean): number {
    const { format } = this;
    if (!Number.isFinite(exact)) return this.finish(exact);
    if (this.error === 'nearest') return this.finish(format.nearest(exact));
    return this.finish(format.neighbour(up ? exact + bound : exact - bound, !up));
  }

  /** A bound of `count` ULP. Zero gets none, since a quotient of zero is exact in any arithmetic. */
  ulps(exact: number, count: number): number {
    return exact === 0 ? 0 : count * this.format.ulp(exact);
  }

  /** "Floating Point Accuracy": outside the range for which a bound is given, the accuracy is undefined. */
  unbounded(exact: number): number {
    return this.indeterminate ?? this.finish(Number.isFinite(exact) ? this.format.nearest(exact) : exact);
  }

  private goesUp(direction: Direction, exact: number, key: number): boolean {
    if (direction === 'mixed') return hashBit(key, this.seed);
    return (
      direction === 'up' || (direction === 'outward' && exact > 0) || (direction === 'inward' && exact < 0)
    );
  }
}
