import { packingOf } from '../../src/arrays/packing.ts';
import type { Schema } from '../../src/layout/types.ts';
import { WordReader } from './batch.ts';
import type { Case } from './cases.ts';
import { POISON } from '../sides/side.ts';
import type { Verdict } from '../tolerances/tolerance.ts';

/** What one side made of a batch. */
export class Answers {
  private readonly reader: WordReader;
  private readonly type: Schema;
  private readonly width: number;

  constructor(type: Schema, words: Uint32Array) {
    this.reader = new WordReader(words);
    this.type = type;
    this.width = packingOf(type).width;
  }

  at(index: number): number[] {
    return this.reader.read(this.type, index * this.width);
  }

  /** Whether both sides gave the same bits, so that one verdict serves both. */
  matches(other: Answers, index: number): boolean {
    for (let k = index * this.width, end = k + this.width; k < end; k++)
      if (this.reader.words[k] !== other.reader.words[k]) return false;
    return true;
  }

  /** The first scalar that still holds poison, or −1. */
  unwritten(index: number, { sample }: Pick<Case, 'sample'>): number {
    for (let k = 0; k < this.width; k++)
      if (this.reader.words[index * this.width + k] === POISON && sample.expected[k] !== POISON) return k;
    return -1;
  }

  verdict(index: number, held: Pick<Case, 'sample' | 'judge'>): Verdict {
    const unwritten = this.unwritten(index, held);
    return unwritten < 0
      ? held.judge.check(this.at(index))
      : { accepted: false, error: NaN, bound: 0, index: unwritten };
  }
}
