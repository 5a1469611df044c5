import type { WordArray } from '../../src/layout/packed/shape.ts';
import type { Mirror } from '../mirror.ts';

/** What outputs hold beforehand: a NaN that no arithmetic makes, and an unlikely integer. */
export const POISON = 0x7fdead01;

/** A way to run a mirror, whose answers are held to the reference. */
export interface Side {
  readonly name: string;
  /** Takes an array per argument. Gives the raw words of `count` results, each in field order. */
  run(mirror: Mirror, columns: readonly WordArray[], count: number): Promise<Uint32Array>;
}
